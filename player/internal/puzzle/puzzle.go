// Package puzzle searches games of one role.
//
// No one method suits every puzzle, so several share the time equally: beam
// searches that differ in what they keep, a depth-first search by subgoals, and
// one that solves the goal's rule as a set of constraints.
// Every game that any of them finishes is offered to one record, the best line
// ever seen, and each skips the states that provably cannot beat it.
package puzzle

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"throng/internal/engine"
	"throng/internal/host"
	"throng/internal/serial"
)

const (
	// A method's turn ends after turnTime, or turnNodes under a node budget.
	turnTime  = 2 * time.Millisecond
	turnNodes = 2000
)

// Options configure a search.
type Options struct {
	// Memory is the budget in bytes; 0 is the default.
	Memory int64
	// Threads is how many goroutines search; 0 means 1.
	Threads int
	Seed    uint64
}

// Search looks for the best line of a puzzle, and is kept from move to move.
// Only Best and Nodes may be called during Run.
type Search struct {
	engine  engine.Engine
	options Options
	batch   engine.Batch
	root    engine.State
	record  record
	nodes   atomic.Int64

	// analysis is nil on the prover.
	analysis *analysis
	mutex    sync.Mutex
	methods  []*task
}

// method is one way to search.
type method interface {
	// step does about a batch of work and counts the states it visited. A step
	// that the batch abandons changes nothing. It reports false once the method
	// has nothing more to try from this root.
	step() (nodes int, more bool)
	// restart begins again from the search's new root.
	restart()
}

// task is a method with its share of the work.
type task struct {
	method
	batch         engine.Batch
	spent         int64
	busy, retired bool
}

// New returns a search from root. It does no work yet.
func New(e engine.Engine, root engine.State, options Options) *Search {
	options.Memory = cmp.Or(options.Memory, host.DefaultMemory())
	options.Threads = max(options.Threads, 1)
	s := &Search{engine: e, options: options, batch: e.NewBatch(options.Seed), root: slices.Clone(root)}
	s.record.tooLong = math.MaxInt
	s.record.reset()
	return s
}

// Best returns the best line ever seen from the current root.
func (s *Search) Best() Line { return s.record.line() }

// Shorten forgets the best line, and from now on takes only shorter ones. What is then proven holds only for those.
func (s *Search) Shorten() {
	s.record.tooLong = len(s.record.moves)
	s.record.reset()
}

// Nodes counts the states visited so far.
func (s *Search) Nodes() int64 { return s.nodes.Load() }

// Run searches until the context ends or the best line is proven. If nodes is
// positive it also stops after about that many states, and is then repeatable
// and uses one thread. Another call carries on where this one stopped. Its only
// error is a panic, after which only Best may be used.
func (s *Search) Run(ctx context.Context, nodes int) error {
	threads, limit := s.options.Threads, int64(0)
	if nodes > 0 {
		threads, limit = 1, s.Nodes()+int64(nodes)
	}
	if !s.prepare(ctx) {
		return nil
	}
	return serial.Parallel(threads, func(int) error {
		s.work(ctx, limit)
		return nil
	})
}

// prepare finds some line to play before it spends time on the rules.
func (s *Search) prepare(ctx context.Context) (ready bool) {
	if !s.record.found() {
		s.playRandomly(ctx)
	}
	if s.record.proven() {
		return false
	}
	if network := s.engine.Network(); network != nil {
		if s.analysis == nil {
			s.analysis = analyse(network)
		}
		if !s.analysis.findLatches(ctx) {
			return false
		}
		s.record.limit(newGoalReader(s.analysis).ceiling(s.root))
	}
	if s.methods == nil {
		s.enterMethods()
	}
	return true
}

func (s *Search) playRandomly(ctx context.Context) {
	s.batch.Watch(ctx)
	s.batch.Load(slices.Repeat([]engine.State{s.root}, s.batch.Lanes()))
	over, tally := s.batch.Terminal(0), s.batch.Playout(engine.Run{Lines: true})
	for lane := 0; lane < s.batch.Lanes() && s.batch.Err() == nil; lane++ {
		s.record.offer(playoutScore(s.batch, lane), s.batch.Line(lane, nil))
	}
	if over && s.record.found() {
		s.record.limit(s.record.score())
	}
	s.nodes.Add(tally.Steps)
}

// playoutScore gives nothing for a game that was cut off, since it may never end.
func playoutScore(batch engine.Batch, lane int) int {
	if batch.Faults(lane)&engine.CutOff != 0 {
		return 0
	}
	return batch.Score(lane, 0)
}

// enterMethods enters every method, as many times as it takes to occupy the threads.
func (s *Search) enterMethods() {
	guides := guidesFor(s.analysis)
	sets := (s.options.Threads + len(guides) - 1) / len(guides)
	random := rand.New(rand.NewPCG(s.options.Seed, 0))
	enter := func(build func(*explorer) method) {
		x := newExplorer(s, random.Uint64())
		m := build(x)
		m.restart()
		s.methods = append(s.methods, &task{method: m, batch: x.batch})
	}
	// Half the budget is left for the solver of constraints and the garbage of abandoned beams.
	memory := s.options.Memory / int64(2*sets*len(guides))
	for range sets {
		for _, guide := range guides {
			enter(func(x *explorer) method { return newBeam(x, guide, memory) })
		}
		if s.analysis != nil {
			enter(func(x *explorer) method { return &subgoalSearch{explorer: x} })
		}
	}
	if s.analysis != nil {
		enter(func(x *explorer) method { return &constraintSearch{explorer: x, memory: memory} })
	}
}

// work gives turns to the methods. A limit of 0 means that time is the measure.
func (s *Search) work(ctx context.Context, limit int64) {
	for ctx.Err() == nil && !s.record.proven() && (limit == 0 || s.Nodes() < limit) {
		e := s.claim()
		if e == nil {
			return
		}
		e.batch.Watch(ctx)
		start, nodes, more, cost := time.Now(), 0, true, int64(0)
		for over := false; more && !over && ctx.Err() == nil; {
			var visited int
			visited, more = e.step()
			nodes += max(visited, 1)
			if limit > 0 {
				cost, over = int64(nodes), nodes >= turnNodes
			} else {
				cost = int64(time.Since(start))
				over = cost >= int64(turnTime)
			}
			// Rules that exhaust the prover would do so on every try.
			more = more && (e.batch.Err() == nil || ctx.Err() != nil)
		}
		s.nodes.Add(int64(nodes))
		s.release(e, cost, !more)
	}
}

// claim takes the idle method that has had least so far.
func (s *Search) claim() (next *task) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for _, e := range s.methods {
		if !e.busy && !e.retired && (next == nil || e.spent < next.spent) {
			next = e
		}
	}
	if next != nil {
		next.busy = true
	}
	return next
}

func (s *Search) release(e *task, cost int64, retired bool) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	e.spent, e.busy, e.retired = e.spent+cost, false, retired
}

// Advance plays a legal move at the root. The best line is kept if it starts with that move.
func (s *Search) Advance(move engine.Move) {
	s.batch.Watch(context.Background())
	s.batch.Load([]engine.State{s.root})
	s.batch.Apply([]engine.Move{move})
	s.root = s.batch.State(0, nil)
	s.record.advance(move)
	for _, e := range s.methods {
		e.restart()
		e.spent, e.retired = 0, false
	}
}

// Offer replays a line from the root, and keeps it if it ends the game legally
// and beats the best so far.
func (s *Search) Offer(moves []engine.Move) {
	s.batch.Watch(context.Background())
	s.batch.Load([]engine.State{s.root})
	for i := range moves {
		if s.batch.Terminal(0) || !slices.Contains(s.batch.Legal(0, 0, nil), moves[i]) {
			return
		}
		s.batch.Apply(moves[i : i+1])
	}
	if ended, score := s.batch.Terminal(0), s.batch.Goal(0, 0); ended && s.batch.Err() == nil {
		s.record.offer(score, slices.Clone(moves))
	}
}
