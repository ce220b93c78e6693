package mcts

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"throng/games"
	"throng/internal/engine"
	"throng/internal/term"
	"throng/player/internal/evaluator"
	"throng/player/internal/neural"
	"throng/player/internal/relevance"
)

// spell turns "12 34" into (name 1 2) (name 3 4).
func spell(name, text string) (moves []term.Term) {
	for word := range strings.FieldsSeq(text) {
		moves = append(moves, term.Term(fmt.Sprintf("(%s %s)", name, strings.Join(strings.Split(word, ""), " "))))
	}
	return moves
}

// In each position only the moves given win, or where none wins, only they do not lose.
var tactics = []struct {
	name, game, verb, moves, best string
	wins                          bool
}{
	{"open three", "connectfour", "drop", "4 4 5 5", "3 6", true},
	{"prevent an open three", "connectfour", "drop", "4 4 5", "3 6", false},
	{"block", "connectfour", "drop", "1 4 1 4 1", "1", false},
	{"long win", "connectfour", "drop", "4 6 2 1 1 5 4 2 6 4 2 5 4 6", "5", true},
	{"late win", "connectfour", "drop", "5 4 5 5 3 5 5 4 4 7 7 7 6 7 7 4 6 4 1 2 2 4", "2", true},
	{"long win", "nineboard", "mark", `3231 3113 1323 2311 1122 2231 3111 1123 2332 3222 2233 3333 3312 1212 1213
		1321 2122 2213 1312 1223 2331 3122 2222 2212 1211 1133 3313 1331 3131 3112`, "1221", true},
	{"longer win", "nineboard", "mark", `3322 2231 3131 3122 2232 3213 1313 1311 1111 1121 2123 2321 2122 2211
		1112 1212 1211 1122 2233 3313 1333 3323 2332 3212 1221 2121 2131`, "3132", true},
	{"take the invader", "breakthrough", "move", "4243 1716 4344 1615 4445 1514 4546 2726 4657", "4857 6857", false},
}

func learnt(t *testing.T, e engine.Engine, steps int) *neural.Net {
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

var playouts evaluator.Evaluator = evaluator.Playouts{}

func TestTactics(t *testing.T) {
	for _, c := range tactics {
		e := compile(t, c.game, "portable") // which plays alike on every machine
		for seed, guide := range []evaluator.Evaluator{playouts, playouts, learnt(t, e, 20_000)} {
			tree := New(e, Options{Threads: 1, Seed: uint64(seed)})
			tree.SetEvaluator(guide)
			tree.SetRoot(after(t, e, spell(c.verb, c.moves)...))
			if guide != playouts && c.wins && len(c.moves) > 20 {
				continue // so rough a guide need not find a long win
			}
			search(t, tree, 100_000)
			if best := tree.Verdict(-1).Moves[0]; !slices.Contains(spell(c.verb, c.best), best.Move) || c.wins != (best.Floor == 100) {
				t.Errorf("%s, %s, seed %d: got %+v", c.game, c.name, seed, best)
			}
		}
	}
}

func TestGuidedProofsAgreeWithTheSolver(t *testing.T) {
	e := compile(t, "tictactoe", "")
	tree := New(e, Options{Threads: 2})
	tree.SetEvaluator(learnt(t, e, 20_000))
	search(t, tree, 1_000_000)
	checkBounds(t, tree)
	if s := tree.Verdict(0); !s.Proven || s.Playouts != 0 {
		t.Errorf("got %+v, want a proof without playouts", s)
	}
}

func TestANewEvaluatorEmptiesTheTree(t *testing.T) {
	e := compile(t, "tictactoe", "")
	tree := New(e, Options{Threads: 1})
	for _, guide := range []evaluator.Evaluator{playouts, learnt(t, e, 1000), playouts} {
		if tree.SetEvaluator(guide); tree.Solved() {
			t.Fatal("the last search's proof is still there")
		}
		if search(t, tree, 1_000_000); !tree.Solved() {
			t.Fatal("the game is not proven")
		}
	}
}

// gestures lets the role that waits in Connect Four choose between two gestures, which end no game but count if it is drawn.
func gestures(t *testing.T) string {
	_, text, err := games.Read(t.Context(), "connectfour")
	if err != nil {
		t.Fatal(err)
	}
	return string(text) + `(<= (legal ?r wave) (legal ?r noop)) (<= (next (waved ?r)) (does ?r wave))
		(<= (goal ?r 49) (true (waved ?r)) (true (cell 1 6 ?a)) (true (cell 2 6 ?b)) (true (cell 6 6 ?c)) (true (cell 7 6 ?d)))`
}

func TestATacticIsFoundAsSoonAmongSimultaneousMoves(t *testing.T) {
	e := compile(t, gestures(t), "portable")
	for _, leaves := range []evaluator.Evaluator{playouts, learnt(t, e, 20_000)} {
		for _, c := range tactics[:5] {
			tree := New(e, Options{Threads: 1, Evaluator: leaves})
			tree.SetRoot(after(t, e, spell(c.verb, c.moves)...))
			if leaves != playouts && c.wins && len(c.moves) > 20 {
				continue
			}
			search(t, tree, 100_000)
			s := tree.Verdict(len(strings.Fields(c.moves)) % 2)
			if !s.Mixed || !slices.Contains(spell(c.verb, c.best), s.Moves[0].Move) {
				t.Errorf("%s, by %s: got %+v", c.name, s.Method, s)
			}
		}
	}
}
