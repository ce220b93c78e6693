package reasoner_test

import (
	"context"
	"errors"
	"slices"
	"testing"
	"time"

	"throng/games"
	"throng/internal/engine"
	"throng/reasoner"
)

func eachLaneEngine(t *testing.T, rules *reasoner.Rules, test func(t *testing.T, e engine.Engine, b engine.Batch)) {
	for _, backend := range laneBackends() {
		t.Run(backend, func(t *testing.T) {
			e := engine.Of(compile(t, rules, backend))
			b := e.NewBatch(1)
			b.Load(slices.Repeat([]engine.State{e.Initial()}, b.Lanes()))
			test(t, e, b)
		})
	}
}

// The first move either ends the game or starts a loop in which nothing does.
const mayNeverEnd = `(role p) (init start)
	(<= (legal p (go ?x)) (true start) (way ?x)) (way 1) (way 2) (way 3) (<= (legal p stay) (true loop))
	(<= (next loop) (does p (go 1))) (<= (next loop) (true loop)) (<= (next (at ?x)) (does p (go ?x)))
	(<= terminal (true (at 2))) (<= terminal (true (at 3)))
	(<= (goal p 7) (true loop)) (<= (goal p 0) (true (at 2))) (<= (goal p 100) (true (at 3)))`

func TestEveryPlayoutIsCutOffAtItsOwnAge(t *testing.T) {
	rules := must(reasoner.Parse("loop.kif", []byte(mayNeverEnd)))(t)
	eachLaneEngine(t, rules, func(t *testing.T, _ engine.Engine, b engine.Batch) {
		const repeat = 5
		tally, loops, total := b.Playout(engine.Run{Repeat: repeat}), 0, 0
		for lane := range b.Lanes() {
			score := b.Score(lane, 0)
			if looped := score%100 != 0; looped != (b.Faults(lane) == engine.CutOff) {
				t.Fatalf("lane %d scored %d with faults %b", lane, score, b.Faults(lane))
			}
			loops, total = loops+score%100/7, total+score
		}
		playouts := repeat * b.Lanes()
		steps := loops*engine.MaxSteps + playouts - loops
		if loops == 0 || tally.Playouts != int64(playouts) || tally.Steps != int64(steps) || tally.Goals[0] != int64(total) {
			t.Errorf("got %+v, want %d playouts, %d steps and %d points", tally, playouts, steps, total)
		}
	})
}

func TestPlayoutsAllocateNothing(t *testing.T) {
	eachLaneEngine(t, must(games.Load(t.Context(), "connectfour"))(t), func(t *testing.T, _ engine.Engine, b engine.Batch) {
		b.Playout(engine.Run{Repeat: 200})
		if allocations := testing.AllocsPerRun(5, func() { b.Playout(engine.Run{Repeat: 20}) }); allocations != 0 {
			t.Errorf("%v allocations a call", allocations)
		}
	})
}

func TestSampleStopsWhenItsContextEnds(t *testing.T) {
	eachLaneEngine(t, must(games.Load(t.Context(), "tictactoe"))(t), func(t *testing.T, _ engine.Engine, b engine.Batch) {
		ctx, cancel := context.WithTimeout(t.Context(), 10*time.Millisecond)
		defer cancel()
		b.Watch(ctx)
		if b.Sample(time.Hour); !errors.Is(b.Err(), context.DeadlineExceeded) {
			t.Errorf("got %v", b.Err())
		}
	})
}

func TestWholeBatchAnswersAgreeWithSingleLanes(t *testing.T) {
	eachLaneEngine(t, must(games.Load(t.Context(), "nineboard"))(t), func(t *testing.T, e engine.Engine, b engine.Batch) {
		b.Playout(engine.Run{Lines: true})
		// Lanes stop at every step of a game, the last included.
		replay, line := e.NewBatch(0), b.Line(0, nil)
		replay.Load([]engine.State{e.Initial()})
		var states []engine.State
		for joint := range slices.Chunk(line, 2) {
			replay.Apply(joint)
			states = append(states, replay.State(0, nil))
		}
		steps := len(states)
		for _, used := range []int{b.Lanes(), b.Lanes() - 1, 65, 1} {
			loaded, ended := slices.Repeat(states, b.Lanes())[:min(used, b.Lanes())], []int{}
			for lane := steps - 1; lane < len(loaded); lane += steps {
				ended = append(ended, lane)
			}
			b.Load(loaded)
			if got := b.States([]uint64{7}); !slices.Equal(got, append([]uint64{7}, slices.Concat(loaded...)...)) {
				t.Errorf("the states of %d lanes differ from those loaded", used)
			}
			if got := b.Ended(nil); !slices.Equal(got, ended) {
				t.Errorf("of %d lanes %v have ended, want %v", used, got, ended)
			}
		}
	})
}
