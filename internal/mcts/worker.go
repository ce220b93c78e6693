package mcts

import (
	"context"
	"math/rand/v2"
	"runtime"
	"slices"
	"time"

	"throng/internal/engine"
)

const (
	// mostParked ends the gathering for a round: the tree has no room for more
	// descents until some return.
	mostParked = 4
	// showEvery is how stale a Snapshot may be.
	showEvery = 10 * time.Millisecond
)

// worker is one thread's share of the search.
type worker struct {
	*Tree
	batch  engine.Batch
	lanes  int
	random *rand.Rand
	cursor cursor

	// fan is the most untried moves that one descent plays out.
	fan    int
	repeat int
	// spread is the recent standard deviation of each role's results. It scales exploration.
	spread  []float32
	centre  []float32 // their recent mean
	explore float32

	// Every descent under way is in one of these lists.
	growing  []*descent // needs a node built
	sampling []*descent // holds lanes in the coming playouts
	parked   []*descent // waits for lanes, or for the results of others
	idle     []*descent
	taken    int // lanes, by sampling
	// meanFan is the recent number of lanes that a descent took.
	meanFan float32
	seen    int // leaves in this round

	// Scratch space.
	resuming []*descent
	built    []*descent
	probes   []probe
	states   []engine.State
	joints   []engine.Move
	legal    []engine.Move
	counts   []int
	goals    engine.State
	results  []float32
	sums     []float64
	values   []float32
}

func newWorker(t *Tree, index uint64) *worker {
	random := rand.New(rand.NewPCG(t.options.Seed, index))
	batch := t.engine.NewBatch(random.Uint64())
	tune := t.options.Tune
	w := &worker{
		Tree: t, batch: batch, lanes: batch.Lanes(), random: random,
		fan:     min(int(tune.get("fan", 16)), batch.Lanes()),
		repeat:  int(tune.get("repeat", 1)),
		explore: float32(tune.get("c", 1.5)),
		spread:  slices.Repeat([]float32{0.5}, t.roles),
		centre:  slices.Repeat([]float32{0.5}, t.roles),
		counts:  make([]int, t.roles),
		goals:   make(engine.State, t.roles),
		sums:    make([]float64, t.roles),
		values:  make([]float32, t.roles),
	}
	w.meanFan = float32(w.fan)
	return w
}

// run works in rounds, and leaves no descent under way.
func (w *worker) run(ctx context.Context, target int64, shows bool) (err error) {
	shown := time.Now()
	for err == nil && !w.halt.Load() && !w.full() && !w.finished(ctx, target) {
		err = w.round()
		if shows && time.Since(shown) > showEvery {
			w.show()
			shown = time.Now()
		}
	}
	for _, list := range []*[]*descent{&w.growing, &w.sampling, &w.parked} {
		for _, d := range *list {
			w.abandon(d)
		}
		*list = (*list)[:0]
	}
	w.taken = 0
	return err
}

func (w *worker) round() error {
	w.seen = 0
	w.resuming, w.parked = w.parked, w.resuming[:0]
	for _, d := range w.resuming {
		w.descend(d)
	}
	// A second pass makes up for descents that met a proof or a forced move.
	for pass := 0; pass == 0 || pass < 3 && w.taken < w.lanes*3/4; pass++ {
		w.gather()
		if err := w.grow(); err != nil {
			return err
		}
	}
	if err := w.sample(); err != nil {
		return err
	}
	if w.seen == 0 {
		runtime.Gosched()
	}
	w.leaves.Add(int64(w.seen))
	return nil
}

// gather starts descents until they are likely to fill the lanes.
func (w *worker) gather() {
	root := w.node(w.root)
	for range w.lanes {
		expected := w.taken + int(float32(len(w.growing))*w.meanFan)
		if expected >= w.lanes || len(w.parked) >= mostParked || root.exact() {
			return
		}
		w.descend(w.newDescent(root))
	}
}
