package reasoner_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"throng/internal/engine"
	"throng/internal/term"
)

// A fuse burns down in turns, and its length at the start is the goal. A fuse of 100 never does.
func fuse() string {
	sheet := `(role p) (role q) (init (turn p)) (init unlit) (other p q) (other q p)
		(<= (legal p (light ?n)) (true unlit) (succ ?m ?n))
		(<= (legal p wait) (not (true unlit))) (legal q wait)
		(<= (next (turn ?s)) (true (turn ?r)) (other ?r ?s))
		(<= (next (left ?n)) (does p (light ?n))) (<= (next (was ?n)) (does p (light ?n))) (<= (next (was ?n)) (true (was ?n)))
		(<= (next (left ?m)) (true (left ?n)) (succ ?m ?n) (distinct ?n 100)) (<= (next (left 100)) (true (left 100)))
		(<= terminal (true (left 0))) (<= (goal p ?n) (true (was ?n))) (goal q 0)`
	for n := range 100 {
		sheet += fmt.Sprintf("(succ %d %d)", n, n+1)
	}
	return sheet
}

func TestARelayFinishesEveryPlayoutOnce(t *testing.T) {
	eachLaneEngine(t, parseText(t, "fuse", fuse()), func(t *testing.T, e engine.Engine, batch engine.Batch) {
		b, random := batch.(engine.Relay), rand.New(rand.NewPCG(1, 2))
		playing, steps, wantSteps, carried := map[int]int{}, 0, 0, 0
		for round := range 20 {
			var states []engine.State
			var starting []int
			for lane := range b.Lanes() {
				length := 1 + random.IntN(99)
				if round%8 == 3 && lane%50 == 0 {
					length = 100
				}
				burnt := min(random.IntN(2), 100-length)
				states = append(states, must(e.State([]term.Term{
					term.Term(fmt.Sprintf("(turn %c)", "qp"[burnt])), term.Term(fmt.Sprintf("(was %d)", length)), term.Term(fmt.Sprintf("(left %d)", length-burnt)),
				}))(t))
				if playing[lane] == 0 && round < 19 && random.IntN(8) > 0 {
					starting, playing[lane] = append(starting, lane), length
					if wantSteps += length - burnt; length == 100 {
						wantSteps += engine.MaxSteps - length
					}
				}
			}
			// A question about other states must not disturb the playouts.
			b.Load(states)
			if goal := b.Goal(7, 0); !slices.Contains(e.Facts(states[7]), term.Term(fmt.Sprintf("(was %d)", goal))) {
				t.Fatalf("round %d: %v has the goal %d", round, e.Facts(states[7]), goal)
			}
			ended, tally := b.Relay(false, starting, nil)
			for _, lane := range ended {
				if got := b.Score(lane, 0); got != playing[lane] || (got == 100) != (b.Faults(lane) == engine.CutOff) {
					t.Fatalf("round %d: lane %d scored %d with faults %b, want %d", round, lane, got, b.Faults(lane), playing[lane])
				}
				delete(playing, lane)
			}
			if steps, carried = steps+int(tally.Steps), carried+len(playing); int(tally.Playouts) != len(ended) {
				t.Fatalf("round %d: counted %d playouts of %d", round, tally.Playouts, len(ended))
			}
		}
		if len(playing) > 0 || steps != wantSteps || carried < b.Lanes() {
			t.Errorf("%d playouts are left and %d ran on, in %d steps of %d", len(playing), carried, steps, wantSteps)
		}
	})
}
