package strategy

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"throng/internal/engine"
	"throng/internal/testkit/enginetest"
	"throng/player/internal/evaluator"
	"throng/player/internal/neural"
	"throng/player/internal/relevance"
)

func trained(t *testing.T, e engine.Engine, steps int) *neural.Net {
	t.Helper()
	trainer, err := neural.NewTrainer(t.Context(), e, relevance.Of(e), neural.Options{Threads: 1, Memory: 1 << 30, Seed: 1})
	if err == nil {
		err = trainer.Train(t.Context(), e.Initial(), steps)
	}
	if err != nil {
		t.Fatal(err)
	}
	return trainer.Net()
}

// harvest is 40 turns of taking a number of points or giving them away. A sum of
// facts values it exactly, while a playout drowns one move in 39 random ones.
func harvest() string {
	rules := `(role a) (role b) (other a b) (other b a) (sign a 1) (sign b -1)
		(init (turn a)) (init (step 0)) (init (lead 0))
		(<= (legal ?r (take ?n)) (true (turn ?r)) (points ?n))
		(<= (legal ?r wait) (true (turn ?s)) (other ?s ?r))
		(<= (next (turn ?s)) (true (turn ?r)) (other ?r ?s))
		(<= (next (step ?t)) (true (step ?s)) (sum ?s 1 1 ?t))
		(<= (next (lead ?y)) (true (lead ?x)) (does ?r (take ?n)) (sign ?r ?s) (sum ?x ?s ?n ?y))
		(<= (next (took ?t ?n)) (true (step ?t)) (does ?r (take ?n)))
		(<= (next (took ?t ?n)) (true (took ?t ?n)))
		(<= terminal (true (step 40)))
		(<= (goal a ?g) (true (lead ?x)) (worth ?x ?g ?h))
		(<= (goal b ?h) (true (lead ?x)) (worth ?x ?g ?h))`
	for n := range 8 {
		rules += fmt.Sprintf("(points %d)", n)
		for x := -50; x <= 50; x++ {
			rules += fmt.Sprintf("(sum %d 1 %d %d) (sum %[1]d -1 %[2]d %[4]d) (worth %[1]d %[5]d %[6]d)", x, n, min(x+n, 50), max(x-n, -50), 50+x, 50-x)
		}
	}
	return rules
}

// doubles is harvest for two teams of two, who take turns round the table.
func doubles() string {
	return strings.NewReplacer("(other b a)", "(role c) (role d) (other b c) (other c d) (other d a) (sign c 1) (sign d -1)",
		"(true (turn ?s)) (other ?s ?r)", "(role ?r) (not (true (turn ?r)))").Replace(harvest()) +
		"(<= (goal c ?g) (true (lead ?x)) (worth ?x ?g ?h)) (<= (goal d ?h) (true (lead ?x)) (worth ?x ?g ?h))"
}

// The portable back end has the same lanes everywhere, so the trials hardly depend on the machine.
func TestATrialIsPassedOnlyByAGoodNet(t *testing.T) {
	for _, c := range []struct {
		e             engine.Engine
		steps, leaves int
		passed        bool
	}{
		{enginetest.Compile(t, harvest(), "portable"), 300_000, 10_000, true},
		{enginetest.Compile(t, doubles(), "portable"), 300_000, 10_000, true},
		{enginetest.Load(t, "nineboard", "portable"), 0, 80_000, false},
	} {
		trial := trial{
			Options: Options{Threads: 1, Memory: 1 << 30, Seed: 1, Nodes: c.leaves},
			engine:  c.e, relevance: relevance.Of(c.e), root: c.e.Initial(), challenger: trained(t, c.e, c.steps), length: 40,
		}
		if err := trial.run(t.Context()); err != nil || !trial.decided() || trial.passed() != c.passed || trial.firstLeaves < int64(trial.leaves) {
			t.Errorf("got %d to %d at %d leaves and %v, want passed = %t", trial.wins, trial.losses, trial.firstLeaves, err, c.passed)
		}
	}
}

func TestAVerdictNeedsALeadThatGrowsWithTheGames(t *testing.T) {
	for _, c := range []struct {
		wins, losses      int
		promising, passed bool
	}{{0, 0, false, false}, {1, 0, true, false}, {2, 2, false, false}, {2, 1, true, false}, {3, 1, true, true}, {17, 15, true, false}, {19, 13, true, true}, {160, 140, true, false}} {
		trial := trial{wins: c.wins, losses: c.losses, sum: 100 * float64(c.wins-c.losses), squares: 10_000 * float64(c.wins+c.losses)}
		if trial.promising() != c.promising || trial.passed() != c.passed {
			t.Errorf("%d to %d is promising: %t, and passes: %t", c.wins, c.losses, trial.promising(), trial.passed())
		}
	}
}

func TestATimedTrialFitsItsEffortToTheClock(t *testing.T) {
	e := enginetest.Compile(t, harvest(), "portable")
	for _, c := range []struct {
		length      int
		least, most time.Duration
	}{{450_000, time.Millisecond / 2, time.Millisecond}, {40, maxTrialMove, maxTrialMove}} {
		// It only plans, since the context has been ended long before its deadline.
		ctx, cancel := context.WithTimeout(t.Context(), time.Hour)
		cancel()
		trial := trial{Options: Options{Threads: 1, Memory: 1 << 30}, engine: e, root: e.Initial(), challenger: evaluator.Playouts{}, length: c.length}
		if err := trial.run(ctx); err != nil || trial.perMove < c.least || trial.perMove > c.most {
			t.Errorf("games of %d steps get %v a move, or: %v", c.length, trial.perMove, err)
		}
	}
}
