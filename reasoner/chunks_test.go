package reasoner_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"throng/internal/engine"
)

// In chains each move joins the stones beside it into a group, which is named after its step.
func chains() string {
	sheet := `(role a) (role b) (other a b) (other b a) (init (turn a)) (init (step 1))
		(<= (taken ?c) (true (stone ?c))) (<= (near ?c ?d) (succ ?c ?d)) (<= (near ?c ?d) (succ ?d ?c))
		(<= (legal ?r (put ?c)) (true (turn ?r)) (succ ?c ?d) (not (taken ?c))) (<= (legal ?r wait) (true (turn ?s)) (other ?s ?r))
		(<= (next (turn ?s)) (true (turn ?r)) (other ?r ?s)) (<= (next (step ?n)) (true (step ?m)) (succ ?m ?n))
		(<= (next (stone ?c)) (does ?r (put ?c))) (<= (next (stone ?c)) (true (stone ?c)))
		(<= (next (owner ?k ?r)) (true (step ?k)) (true (turn ?r))) (<= (next (owner ?k ?r)) (true (owner ?k ?r)))
		(<= (joins ?k) (does ?r (put ?c)) (true (owner ?k ?r)) (true (in ?k ?d)) (near ?c ?d))
		(<= (next (in ?k ?c)) (does ?r (put ?c)) (true (step ?k))) (<= (next (in ?k ?c)) (true (in ?k ?c)) (not (joins ?k)))
		(<= (next (in ?k ?c)) (joins ?j) (true (in ?j ?c)) (true (step ?k)))
		(<= linked (true (in ?k 2)) (true (in ?k 3))) (<= terminal linked) (<= terminal (true (step 40)))
		(<= (goal ?r 100) (role ?r) linked) (<= (goal ?r 0) (role ?r) (not linked))`
	for n := 1; n <= 70; n++ {
		sheet += fmt.Sprintf("(succ %d %d)", n, n+1)
	}
	return sheet
}

// A batch skips the facts of steps that no lane has reached. It must forget none
// of what earlier loads have left, nor let the lanes of one phase disturb those that wait for theirs.
func TestABatchThatIsUsedAgainAnswersLikeANewOne(t *testing.T) {
	eachLaneEngine(t, parseText(t, "chains", chains()), func(t *testing.T, e engine.Engine, b engine.Batch) {
		random := rand.New(rand.NewPCG(1, 2))
		b.Playout(engine.Run{Lines: true})
		joints, replay := slices.Collect(slices.Chunk(b.Line(0, nil), 2)), e.NewBatch(0)
		states := []engine.State{e.Initial()}
		for replay.Load(states); len(states) <= len(joints); states = append(states, replay.State(0, nil)) {
			replay.Apply(joints[len(states)-1])
		}
		for range 12 {
			first := random.IntN(len(joints) - 1)
			b.Load(states[first : first+2])
			b.Apply(slices.Concat(joints[first : first+2]...))
			if got := b.States(nil); !slices.Equal(got, slices.Concat(states[first+1:first+3]...)) {
				t.Fatalf("the moves from step %d on lead astray", first)
			}
			b.Playout(engine.Run{Lines: true})
			for lane := range 2 {
				replay = e.NewBatch(0)
				replay.Load(states[first+1+lane:][:1])
				for joint := range slices.Chunk(b.Line(lane, nil), 2) {
					if replay.ApplyChecked(joint) >= 0 {
						t.Fatalf("a playout from step %d has an illegal move", first+1+lane)
					}
				}
				if got := fmt.Sprint(true, b.Score(lane, 0)); got != fmt.Sprint(replay.Terminal(0), replay.Goal(0, 0)) {
					t.Fatalf("a playout from step %d does not end as it says", first+1+lane)
				}
			}
		}
	})
}
