// Package mcts is Monte Carlo tree search shaped for batches of games.
//
// Workers share one graph of positions, in which transpositions meet and forced
// moves have no node. In each round a worker makes several descents under
// virtual loss (descend.go), builds the nodes that they ask for, looking at all
// their children for ends of the game (grow.go), gives each descent a run of
// lanes to play out untried moves (sample.go), and backs up goals and proofs
// (backup.go, bounds.go). Where one role chooses, selection is by upper
// confidence bounds; where several do, by regret matching (mixed.go). Every
// role is taken to maximise its own goal. A learnt function may stand in for the
// playouts (guess.go), if it proves to be the better (trial.go).
package mcts

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"runtime"
	"runtime/debug"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"throng/internal/engine"
	"throng/internal/neural"
	"throng/internal/relevance"
)

// Options configures a Tree.
type Options struct {
	// Threads is the number of workers; 0 is one for each core.
	Threads int
	// Memory bounds the tree, in bytes; 0 is DefaultMemory.
	Memory int64
	// Seed makes a search on one thread with a budget of leaves repeatable.
	Seed uint64
}

const (
	// leastMemory is what each worker needs, whatever Options.Memory says.
	leastMemory = 1 << 20
	// mostMemory is what a ref can address, with room to spare.
	mostMemory = 16 << 30
	// mostVisits ends a search before a counter can overflow.
	mostVisits = math.MaxInt32
)

// Tree searches one game. Only Snapshot and Faults may be called while another
// method is running.
type Tree struct {
	engine    engine.Engine
	options   Options
	roles     int
	top       []uint8             // each role's highest goal
	relevance *relevance.Analysis // nil until the first search
	shared    bool                // among several workers
	workers   []*worker
	guide     *neural.Net // nil where leaves are played out

	arena  *arena
	table  []atomic.Uint32
	budget int64
	limit  int64 // of the arena, at which to collect

	rootState engine.State
	root      ref

	// total is the sum of the goals at every end seen so far, or unseen, or uneven.
	total  atomic.Int32
	faults atomic.Uint32
	broken atomic.Pointer[Panic]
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

// Panic is the error of a search that panicked. The tree has been emptied, and
// may be searched again.
type Panic struct {
	Value any
	Stack []byte
}

func (p *Panic) Error() string { return fmt.Sprintf("the search panicked: %v", p.Value) }

// New returns a tree at the game's initial state. It takes memory only as it grows.
func New(e engine.Engine, o Options) *Tree {
	o.Threads = cmp.Or(max(o.Threads, 0), runtime.GOMAXPROCS(0))
	t := &Tree{engine: e, options: o, roles: len(e.Roles()), shared: o.Threads > 1}
	t.budget = min(max(cmp.Or(o.Memory, DefaultMemory()), int64(o.Threads)*leastMemory), mostMemory)
	t.top = slices.Repeat([]uint8{100}, t.roles)
	if network := e.Network(); network != nil {
		for role, r := range network.Roles {
			if last := len(r.Goals) - 1; last > 0 {
				t.top[role] = uint8(r.Goals[last].Value)
			}
		}
	}
	t.total.Store(unseen)
	t.rootState = e.Initial()
	return t
}

// SetRoot moves to another position, keeping all that is known below it.
func (t *Tree) SetRoot(state engine.State) {
	if slices.Equal(state, t.rootState) {
		return
	}
	t.rootState, t.root = slices.Clone(state), 0
	t.leaves.Store(0)
	t.playouts.Store(0)
	t.spent = 0
	t.view.Store(nil)
}

// Proven reports whether the root's result is known.
func (t *Tree) Proven() bool { return t.workers != nil && t.hasRoot() && t.node(t.root).exact() }

// hasRoot looks the root up in the table, where an earlier search may have left it.
func (t *Tree) hasRoot() bool {
	if t.root == 0 {
		t.root = t.find(t.rootState, false)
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

// Search works until the context ends, the root is proven, or, if leaves is
// positive, about that many more have been seen. None of these is an error.
func (t *Tree) Search(ctx context.Context, leaves int) error {
	t.began = time.Now()
	target := int64(math.MaxInt64)
	if leaves > 0 {
		target = t.leaves.Load() + int64(leaves)
	}
	err := t.guard(func() error { return t.search(ctx, target) })
	t.spent += time.Since(t.began)
	if p := t.broken.Swap(nil); p != nil {
		t.workers, t.root = nil, 0
		return p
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
		if t.guide != nil {
			w.judge.Focus(t.guide, t.rootState)
		}
	}
	if err := t.workers[0].plant(); err != nil {
		return err
	}
	for t.show(); !t.finished(ctx, target); t.show() {
		if t.full() {
			t.collect()
		}
		if err := t.runWorkers(ctx, target); err != nil {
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
	errs := make([]error, len(t.workers))
	var group sync.WaitGroup
	for i, w := range t.workers {
		group.Go(func() {
			errs[i] = t.guard(func() error { return w.run(ctx, target, i == 0) })
			t.halt.Store(true)
		})
	}
	group.Wait()
	if err := errors.Join(errs...); err != nil && (ctx.Err() == nil || t.broken.Load() != nil) {
		return err
	}
	return nil
}

// guard turns a panic into an error, and marks the tree as broken.
func (t *Tree) guard(work func() error) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if value := recover(); value != nil {
			t.broken.CompareAndSwap(nil, &Panic{value, debug.Stack()})
			err = t.broken.Load()
		}
	}()
	return work()
}

func (t *Tree) full() bool { return t.arena.used.Load() > t.limit }

func (t *Tree) finished(ctx context.Context, target int64) bool {
	root := t.node(t.root)
	t.lock(root)
	visits := root.visits
	t.unlock(root)
	return ctx.Err() != nil || t.leaves.Load() >= target || root.exact() || visits >= mostVisits
}

// noteTotal records the sum of the goals at an end of the game.
func (t *Tree) noteTotal(total int32) {
	if seen := t.total.Load(); seen != total && seen != uneven && !t.total.CompareAndSwap(unseen, total) && t.total.Load() != total {
		t.total.Store(uneven)
	}
}

// opposed reports whether the game has two roles, and has so far been zero-sum.
func (t *Tree) opposed() (total int, ok bool) {
	total = int(t.total.Load())
	return total, t.roles == 2 && total >= 0
}

func (t *Tree) noteFaults(faults engine.Fault) {
	if faults&^t.Faults() != 0 {
		t.faults.Or(uint32(faults))
	}
}
