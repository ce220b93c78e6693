package player

import (
	"context"
	"errors"
	"math"
	"testing"
	"testing/synctest"
	"time"

	"throng/reasoner"
)

func compiled(t *testing.T, name string) *reasoner.Game {
	t.Helper()
	game := must(Compile(t.Context(), load(t, name), time.Hour, Options{}))
	t.Cleanup(game.Close)
	return game
}

func analyze(t *testing.T, game *reasoner.Game, o Options) Analysis {
	t.Helper()
	return must(must(NewAnalyzer(game, o)).Analyze(t.Context(), game.Initial(), nil))
}

func TestAnAnalyzerThinksAsAMatchDoes(t *testing.T) {
	for name, method := range map[string]string{"tictactoe": "solver", "connectfour": "net", "eightpuzzle": "puzzle", "trio": "playouts"} {
		o := budgeted(12_000, 1)
		if method == "net" || method == "playouts" {
			o.Evaluator = method
		}
		got, want := analyze(t, compiled(t, name), o), start(t, MCTS(o), name, 0, time.Hour).Analysis()
		if got.Method != method || got.Leaves != want.Leaves || got.Moves[0][0] != want.Moves[0][0] {
			t.Errorf("%s: the analyzer has %+v, and the match %+v", name, got, want)
		}
	}
}

func TestOptionsChangeTheSearch(t *testing.T) {
	plain := Options{Threads: 1, Nodes: 2000, Seed: 1, NoSolver: true, NoLearning: true}
	game := compiled(t, "tictactoe")
	usual := analyze(t, game, plain)
	plain.Exploration = 5
	if wide := analyze(t, game, plain); usual.Method != "playouts" || wide.Moves[0][0].Visits >= usual.Moves[0][0].Visits {
		t.Errorf("got %+v, and with more exploration %+v", usual, wide)
	}
	if _, err := NewAnalyzer(game, Options{Evaluator: "oracle"}); err == nil {
		t.Error("an unknown evaluator was accepted")
	}
}

func TestAShareOfTheClockIsUsed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m := start(t, scriptedPlayer(Options{ClockShare: 0.25}, func(ctx context.Context, _ bool) { <-ctx.Done() }), "connectfour", 0, 8*time.Second)
		before := time.Now()
		if play(t, m); (time.Since(before) - 2*time.Second).Abs() > maxReserve {
			t.Errorf("a quarter of 8 s took %v", time.Since(before))
		}
	})
}

func TestAnIndifferentRoleIsNotCountedOn(t *testing.T) {
	for _, name := range []string{"kingmaker", "kingmaker_large"} {
		game := compiled(t, "testdata/"+name+".kif")
		for seed := range uint64(16) {
			o := budgeted(1000, seed)
			o.NoSolver = seed%2 == 0
			a := analyze(t, game, o)
			if best := a.Moves[0][0]; best.Move != "settle" || best.Value != 70 || a.Proven && a.Values[0] != 70 {
				t.Errorf("%s, seed %d: got %+v", name, seed, a)
			}
			for _, c := range a.Moves[0] {
				if c.Move == "ask" && (c.Proven || c.Floor != 0) {
					t.Errorf("%s, seed %d: got %+v", name, seed, c)
				}
			}
		}
	}
}

func TestChanceIsNoOpponent(t *testing.T) {
	const name = "testdata/chance_role.kif"
	for method, o := range map[string]Options{"equilibrium": {Nodes: 1000}, "playouts": {Nodes: 1000, NoSolver: true}} {
		a := analyze(t, compiled(t, name), o)
		if best := a.Moves[0][0]; a.Method != method || best.Move != "roll" || !a.Proven || math.Abs(a.Values[0]-83.333) > 0.01 || a.Values[1] != 0 {
			t.Errorf("got %+v", a)
		}
	}
	if move := play(t, start(t, UCT(Options{}), name, 0, time.Hour)); move != "roll" {
		t.Errorf("uct plays %s", move)
	}
}

func TestSolveKeepsToItsLimits(t *testing.T) {
	large, small := compiled(t, "connectfour"), compiled(t, "tictactoe")
	for _, o := range []SolveOptions{{Memory: 2 << 20}, {States: 10_000}, {States: 1_000_000, Quick: true}} {
		if _, err := Solve(t.Context(), large, large.Initial(), o); !errors.Is(err, ErrTooLarge) {
			t.Errorf("%+v: got %v", o, err)
		}
	}
	if _, err := Solve(t.Context(), small, large.Initial(), SolveOptions{}); err == nil {
		t.Error("a state of another game was solved")
	}
	solution := must(Solve(t.Context(), small, small.Initial(), SolveOptions{States: 10_000}))
	if outcome, ok := solution.At(small.Initial()); !ok || outcome.Low[0] != 50 || !outcome.Exact() || len(outcome.Line) != 9 {
		t.Errorf("got %+v", outcome)
	}
	small.Close()
	if _, ok := solution.At(small.Initial()); ok {
		t.Error("a closed game was asked")
	}
}
