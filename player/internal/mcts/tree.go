// Package mcts is Monte Carlo tree search shaped for batches of games.
//
// Workers share one graph of positions, in which transpositions meet and forced
// moves have no node. In each round a worker makes several descents under
// virtual loss (descend.go), builds the nodes that they ask for, looking at all
// their children for ends of the game (grow.go), has an evaluator value the
// leaves, and backs up goals and proofs (backup.go, bounds.go). Where one role
// chooses, selection is by the policy that suits the evaluator (policy.go), and so
// it is for each where several do (mixed.go). Every role is taken to maximise its
// own goal, apart from chance, whose moves are visited evenly.
package mcts

import (
	"cmp"
	"context"
	"math"
	"runtime"
	"slices"
	"sync/atomic"
	"time"

	"throng/internal/engine"
	"throng/internal/host"
	"throng/internal/serial"
	"throng/player/internal/evaluator"
	"throng/player/internal/relevance"
	"throng/player/internal/rivalry"
)

// Options configures a Tree.
type Options struct {
	// Threads is the number of workers; 0 is one for each core.
	Threads int
	// Memory bounds the tree, in bytes; 0 is the default.
	Memory int64
	// Seed makes a search on one thread with a budget of leaves repeatable.
	Seed uint64
	// Evaluator values the leaves; nil is playouts.
	Evaluator evaluator.Evaluator
	// Exploration, if positive, replaces the usual weight of exploring.
	Exploration float32
	// Relevance, if set, saves the tree from analysing the game again.
	Relevance *relevance.Analysis
}

const (
	// minMemory is what each worker needs, whatever Options.Memory says.
	minMemory = 1 << 20
	// maxMemory is what a ref can address, with room to spare.
	maxMemory = 16 << 30
	// maxVisits ends a search before a counter can overflow.
	maxVisits = math.MaxInt32
)

// Tree searches one game. Only Snapshot and Faults may be called while another
// method is running.
type Tree struct {
	engine    engine.Engine
	options   Options
	roles     int
	players   []int               // the roles but chance
	teams     rivalry.Teams       // or nil
	chance    int                 // or -1
	top       []uint8             // each role's highest goal
	relevance *relevance.Analysis // nil until the first search
	shared    bool                // among several workers
	wary      bool                // see BeWary
	workers   []*worker
	traits    evaluator.Traits

	arena  *arena
	table  []atomic.Uint32
	budget int64
	limit  int64 // of the arena, at which to collect

	rootState engine.State
	root      ref
	rootMoved bool     // since the last collection
	regrets   *regrets // nil until the root has been searched

	// total is the sum of the two teams' goals at every end seen so far, or unseen, or uneven.
	total  atomic.Int32
	faults atomic.Uint32
	// broken says that a worker has panicked, perhaps with a lock held.
	broken atomic.Bool
	// assumed says that the moves left out are not known to be no better.
	assumed atomic.Bool
	halt    atomic.Bool

	leaves, playouts atomic.Int64
	spent            time.Duration // on this root, before the running Search
	began            time.Time
	view             atomic.Pointer[view]
}

const (
	unseen = -1
	uneven = -2
)

// New returns a tree at the game's initial state. It takes memory only as it grows.
func New(e engine.Engine, o Options) *Tree {
	o.Threads = cmp.Or(max(o.Threads, 0), runtime.GOMAXPROCS(0))
	t := &Tree{engine: e, options: o, roles: len(e.Roles()), players: engine.Players(e), teams: rivalry.TeamsOf(e), chance: e.Chance(), shared: o.Threads > 1, relevance: o.Relevance}
	t.SetEvaluator(cmp.Or[evaluator.Evaluator](o.Evaluator, evaluator.Playouts{}))
	t.budget = min(max(cmp.Or(o.Memory, host.DefaultMemory()), int64(o.Threads)*minMemory), maxMemory)
	t.top = slices.Repeat([]uint8{100}, t.roles)
	if network := e.Network(); network != nil {
		for role, r := range network.Roles {
			if last := len(r.Goals) - 1; last > 0 {
				t.top[role] = uint8(r.Goals[last].Value)
			}
		}
	}
	if t.chance >= 0 {
		t.top[t.chance] = 0
	}
	if t.total.Store(unseen); t.teams == nil {
		t.total.Store(uneven)
	}
	t.rootState = e.Initial()
	return t
}

// SetRoot moves to another position, keeping all that is known below it.
func (t *Tree) SetRoot(state engine.State) {
	if slices.Equal(state, t.rootState) {
		return
	}
	t.rootState, t.root, t.regrets = slices.Clone(state), 0, nil
	t.rootMoved = t.workers != nil
	t.leaves.Store(0)
	t.playouts.Store(0)
	t.spent = 0
	t.view.Store(nil)
}

// Solved reports whether there is no more to learn of the root.
func (t *Tree) Solved() bool { return t.workers != nil && t.hasRoot() && t.node(t.root).solved() }

// hasRoot looks the root up in the table, where an earlier search may have left it.
func (t *Tree) hasRoot() bool {
	if t.root == 0 {
		t.root = t.find(position{t.rootState, t.hashOf(t.rootState, false)}, false)
	}
	return t.root != 0
}

// Relevance says what the search leaves out.
func (t *Tree) Relevance() *relevance.Analysis {
	if t.relevance == nil {
		t.relevance = relevance.Of(t.engine)
	}
	return t.relevance
}

// Faults says in which ways the rules have proved broken so far.
func (t *Tree) Faults() engine.Fault { return engine.Fault(t.faults.Load()) }

// Search works until the context ends, the root is solved, or, if leaves is
// positive, about that many more have been seen. None of these is an error.
// After a serial.Panic the tree is empty, and may be searched again.
func (t *Tree) Search(ctx context.Context, leaves int) error {
	t.began = time.Now()
	target := int64(math.MaxInt64)
	if leaves > 0 {
		target = t.leaves.Load() + int64(leaves)
	}
	err := t.guard(func() error { return t.search(ctx, target) })
	t.spent += time.Since(t.began)
	if t.broken.Swap(false) {
		t.workers, t.root, t.regrets = nil, 0, nil
		return err
	}
	if ctx.Err() != nil {
		return nil
	}
	return err
}

func (t *Tree) search(ctx context.Context, target int64) error {
	if t.workers == nil {
		t.prepare()
	}
	for _, w := range t.workers {
		w.batch.Watch(ctx)
	}
	if err := t.workers[0].plant(); err != nil {
		return err
	}
	if t.regrets == nil {
		t.regrets = newRegrets(t.node(t.root))
	}
	for t.show(); !t.finished(ctx, target); t.show() {
		if t.full() {
			t.makeRoom()
		}
		if err := t.runWorkers(ctx, target); err != nil && (ctx.Err() == nil || t.broken.Load()) {
			return err
		}
	}
	return nil
}

// prepare makes the workers and an empty arena.
func (t *Tree) prepare() {
	if t.Relevance().Assumed {
		t.assumed.Store(true)
	}
	for i := range t.options.Threads {
		t.workers = append(t.workers, newWorker(t, uint64(i)))
	}
	// Half of each chunk may be wasted, and a round may overshoot by a chunk a lane.
	slots := int(2*t.budget/chunkBytes) + 4*len(t.workers)*(t.workers[0].lanes+16)
	t.arena = &arena{chunks: make([][]uint64, min(slots, maxChunks))}
	t.limit = min(firstLimit*int64(len(t.workers)), t.budget/2)
	t.resetTable()
}

// runWorkers returns when the search is finished or the arena is full.
func (t *Tree) runWorkers(ctx context.Context, target int64) error {
	t.halt.Store(false)
	return serial.Parallel(len(t.workers), func(i int) error {
		defer t.halt.Store(true)
		return t.guard(func() error { return t.workers[i].run(ctx, target, i == 0) })
	})
}

// guard turns a panic into an error, and marks the tree as broken.
func (t *Tree) guard(work func() error) error {
	err := serial.Catch(work)
	if _, panicked := err.(serial.Panic); panicked {
		t.broken.Store(true)
	}
	return err
}

func (t *Tree) full() bool { return t.arena.used.Load() > t.limit }

func (t *Tree) finished(ctx context.Context, target int64) bool {
	root := t.node(t.root)
	t.lock(root)
	visits := root.visits
	t.unlock(root)
	return ctx.Err() != nil || t.leaves.Load() >= target || root.solved() || visits >= maxVisits
}

// noteTotal records the sum of the teams' goals at an end of the game.
func (t *Tree) noteTotal(total int32) {
	if seen := t.total.Load(); seen != total && seen != uneven && !t.total.CompareAndSwap(unseen, total) && t.total.Load() != total {
		t.total.Store(uneven)
	}
}

// opposed reports whether the game has two teams, and has so far been zero-sum.
func (t *Tree) opposed() (total int, ok bool) {
	total = int(t.total.Load())
	return total, total >= 0
}

func (t *Tree) noteFaults(faults engine.Fault) {
	if faults&^t.Faults() != 0 {
		t.faults.Or(uint32(faults))
	}
}
