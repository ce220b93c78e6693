package rivalry

import (
	"fmt"
	"slices"
	"testing"

	"throng/internal/engine"
	"throng/internal/term"
	"throng/internal/testkit/enginetest"
)

// ending returns a game in which the first role picks one of some pairs of goals.
func ending(t *testing.T, goals ...[2]int) engine.Engine {
	sheet := `(role a) (role b) (<= (legal a (pick ?n)) (pays ?n ?x ?y)) (legal b wait)
		(<= (next (picked ?n)) (does a (pick ?n))) (<= terminal (true (picked ?n)))
		(<= (goal a ?x) (true (picked ?n)) (pays ?n ?x ?y)) (<= (goal b ?y) (true (picked ?n)) (pays ?n ?x ?y))`
	for n, pair := range goals {
		sheet += fmt.Sprintf(" (pays %d %d %d)", n, pair[0], pair[1])
	}
	return enginetest.Compile(t, sheet, "portable")
}

func TestOnlyRivalsHaveAContest(t *testing.T) {
	for name, c := range map[string]struct {
		goals           [][2]int
		opposed, rivals bool
	}{
		"win or lose":        {[][2]int{{100, 0}, {0, 100}, {50, 50}}, true, false},
		"nothing for a draw": {[][2]int{{100, 0}, {0, 100}, {0, 0}}, false, true},
		"apart":              {[][2]int{{100, 0}, {0, 100}, {0, 0}, {100, 100}}, false, true},
		"partners":           {[][2]int{{100, 100}, {0, 10}, {40, 30}}, false, false},
		"one does not care":  {[][2]int{{100, 100}, {0, 100}}, false, false},
		"no full marks":      {[][2]int{{60, 0}, {0, 60}, {0, 0}}, false, false},
	} {
		if e := ending(t, c.goals...); (Opposed(e) != nil) != c.opposed || (Of(e) != nil) != c.rivals {
			t.Errorf("%s: opposed is %v, and the contest %v", name, Opposed(e), Of(e))
		}
	}
}

func TestAContestPaysTheLead(t *testing.T) {
	goals, want := [][2]int{{100, 0}, {0, 100}, {0, 0}, {91, 92}, {31, 30}, {20, 60}}, []int{100, 0, 50, 49, 51, 30}
	contest := Of(ending(t, goals...))
	if Opposed(contest) == nil {
		t.Fatal("the players of a contest are not opposed")
	}
	batch := contest.NewBatch(0)
	for n := range goals {
		state, err := contest.State([]term.Term{term.New("picked", term.Term(fmt.Sprint(n)))})
		if err != nil {
			t.Fatal(err)
		}
		batch.Load([]engine.State{state})
		if got := []int{batch.Goal(0, 0), batch.Goal(0, 1)}; !slices.Equal(got, []int{want[n], 100 - want[n]}) {
			t.Errorf("goals of %v pay %v", goals[n], got)
		}
		batch.Playout(engine.Run{Repeat: 4})
		if first, lead := batch.Score(0, 0), goals[n][0]-goals[n][1]; first != 200+2*lead || batch.Score(0, 1) != 400-first {
			t.Errorf("four playouts to goals of %v pay %d and %d", goals[n], first, batch.Score(0, 1))
		}
	}
}

func TestAGoalThatRandomGamesNeverReachStillMakesARival(t *testing.T) {
	sheet := `(role a) (role b) (init (step 0)) (<= (legal ?r left) (role ?r)) (<= (legal ?r right) (role ?r))
		(<= (next (step ?n)) (true (step ?m)) (after ?m ?n)) (<= terminal (true (step 30)))
		(<= (next strayed) (true strayed)) (<= (next strayed) (does a left)) (<= (next lucky) (does b left))
		(<= (goal a 0) (true strayed)) (<= (goal a 100) (not (true strayed))) (<= (goal b 100) (true lucky)) (<= (goal b 0) (not (true lucky)))`
	for step := range 30 {
		sheet += fmt.Sprintf(" (after %d %d)", step, step+1)
	}
	if Of(enginetest.Compile(t, sheet, "portable")) == nil {
		t.Error("there is no contest")
	}
}
