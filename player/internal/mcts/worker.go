package mcts

import (
	"context"
	"math/rand/v2"
	"runtime"
	"slices"
	"time"

	"throng/internal/engine"
	"throng/player/internal/evaluator"
)

const (
	// maxFan is the most untried moves that one descent has valued, and the size of a sample of joint moves.
	maxFan = 32
	// maxParked ends the gathering for a round: the tree has no room for more
	// descents until some return.
	maxParked = 4
	// showEvery is how often the view is replaced, unless making it is slow.
	showEvery = 10 * time.Millisecond
	// yieldEvery lets timers and replies run while workers hold every core.
	yieldEvery = time.Millisecond
)

// worker is one thread's share of the search.
type worker struct {
	*Tree
	batch  engine.Batch
	lanes  int
	random *rand.Rand
	cursor cursor

	// fan is the most lanes that one descent takes.
	fan int
	// spread is the recent standard deviation of each role's results. It scales exploration.
	spread []float32
	centre []float32 // their recent mean

	valueLeaves func(*evaluator.Leaves)
	pending     evaluator.Leaves
	// policy is one of these two. Each keeps what it has measured while the other is in use.
	policy    policy
	averaging averaging
	minimax   minimax
	relay     relay

	// Every descent under way is in one of these lists, or in the relay.
	growing   []*descent // needs a node built
	sampling  []*descent // holds lanes in the coming sample
	parked    []*descent // waits for lanes, or for the results of others
	lingering []*descent // goes on from where its backup stopped
	idle      []*descent
	taken     int // lanes, by sampling
	// meanFan is the recent number of lanes that a descent took.
	meanFan float32
	seen    int // leaves in this round

	// Scratch space.
	resuming []*descent
	built    []*descent
	fresh    []*node                 // built, and not yet probed
	outcomes map[*node][]engine.Move // see buildBeforeChance
	endings  []ending
	places   []int // of the joint moves listed for mixed nodes
	states   []engine.State
	joints   []engine.Move
	legal    []engine.Move
	counts   []int
	firsts   []engine.Move
	goals    engine.State
	ends     []int
	rows     []row
	sums     []float64
	values   []float32
}

func newWorker(t *Tree, index uint64) *worker {
	random := rand.New(rand.NewPCG(t.options.Seed, index))
	batch := t.engine.NewBatch(random.Uint64())
	w := &worker{
		Tree: t, batch: batch, lanes: batch.Lanes(), random: random,
		fan:      min(maxFan, batch.Lanes()),
		spread:   slices.Repeat([]float32{0.5}, t.roles),
		centre:   slices.Repeat([]float32{0.5}, t.roles),
		outcomes: map[*node][]engine.Move{},
		counts:   make([]int, t.roles),
		firsts:   make([]engine.Move, t.roles),
		goals:    make(engine.State, t.roles),
		sums:     make([]float64, t.roles),
		values:   make([]float32, t.roles),
	}
	w.meanFan = float32(min(w.fan, 16))
	w.averaging, w.minimax = averaging{w}, minimax{worker: w, meanError: firstError}
	w.bind()
	return w
}

// run works in rounds, and leaves no descent under way.
func (w *worker) run(ctx context.Context, target int64, shows bool) (err error) {
	yielded, showAt := time.Now(), time.Now().Add(showEvery)
	for err == nil && !w.halt.Load() && !w.full() && !w.finished(ctx, target) {
		err = w.round()
		now := time.Now()
		if shows && now.After(showAt) {
			w.show()
			showAt = now.Add(max(showEvery, min(50*time.Since(now), 10*showEvery)))
		}
		if now.Sub(yielded) > yieldEvery || w.seen == 0 {
			runtime.Gosched()
			yielded = now
		}
	}
	for _, list := range []*[]*descent{&w.growing, &w.sampling, &w.parked, &w.lingering} {
		for _, d := range *list {
			w.abandon(d)
		}
		*list = (*list)[:0]
	}
	w.taken = 0
	return w.endRelay(err)
}

func (w *worker) round() error {
	w.seen = 0
	w.resuming, w.parked = w.parked, w.resuming[:0]
	for _, d := range w.resuming {
		w.descend(d)
	}
	if err := w.policy.fill(); err != nil {
		return err
	}
	if err := w.sample(); err != nil {
		return err
	}
	w.leaves.Add(int64(w.seen))
	return nil
}

// gather starts descents until they are likely to fill the lanes.
func (w *worker) gather() {
	root := w.node(w.root)
	for range w.lanes {
		expected := w.taken + int(float32(len(w.growing))*w.meanFan)
		if expected >= w.room() || len(w.parked) >= maxParked || root.solved() {
			return
		}
		w.descend(w.nextDescent(root))
	}
}
