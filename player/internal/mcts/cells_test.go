package mcts

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"throng/internal/engine"
	"throng/player/internal/evaluator"
)

// naming has two roles name one of so many numbers at once, for nine rounds. The state keeps all that they named.
func naming(numbers int) string {
	rules := `(role a) (role b) (init (round 0)) (<= terminal (true (round 9))) (<= (legal ?r (name ?n)) (role ?r) (number ?n))
		(<= (next (round ?n)) (true (round ?m)) (succ ?m ?n))
		(<= (next (named ?m ?r ?n)) (does ?r (name ?n)) (true (round ?m))) (<= (next (named ?m ?r ?n)) (true (named ?m ?r ?n)))
		(<= same (true (named ?m a ?n)) (true (named ?m b ?n))) (<= (goal a 100) same) (<= (goal b 0) same)
		(<= (goal a 0) (not same)) (<= (goal b 100) (not same))`
	for n := range max(numbers, 9) {
		if rules += fmt.Sprintf("(succ %d %d)", n, n+1); n < numbers {
			rules += fmt.Sprintf("(number %d)", n)
		}
	}
	return rules
}

// history values a position of naming for role a, from the pairs of numbers named so far.
type history struct {
	engine engine.Engine
	value  func(rounds [][2]int) float32
}

func (history) Traits() evaluator.Traits { return evaluator.Traits{Name: "history", Opposed: true} }

func (e history) NewFunc() func(*evaluator.Leaves) {
	return func(l *evaluator.Leaves) {
		for leaf := range l.Count {
			facts := e.engine.Facts(l.State(leaf))
			rounds := make([][2]int, len(facts)/2)
			for _, fact := range facts {
				var round, number int
				var role rune
				if _, err := fmt.Sscanf(string(fact), "(named %d %c %d)", &round, &role, &number); err == nil {
					rounds[round][role-'a'] = number
				}
			}
			value := e.value(rounds)
			l.Values = append(l.Values, value, 1-value)
		}
	}
}

func TestTheRootMixesByWhatItsChildrensMatricesAreWorth(t *testing.T) {
	// The first round looks alike whatever is named. It sets the stake of matching pennies in the second, which is worth half of that.
	stakes := [][]float32{{0.8, 0.2}, {0.4, 0.6}}
	e := compile(t, naming(2), "portable")
	for _, threads := range []int{1, 2} {
		tree := New(e, Options{Threads: threads, Evaluator: history{e, func(rounds [][2]int) float32 {
			if len(rounds) < 2 || rounds[1][0] != rounds[1][1] {
				return 0.1
			}
			return 0.1 + stakes[rounds[0][0]][rounds[0][1]]
		}}})
		search(t, tree, 600)
		tree.collect()
		search(t, tree, 600)
		if got := tree.node(tree.root).guess.share(); math.Abs(float64(got)-0.35) > 0.001 {
			t.Errorf("the root is worth %g, want 0.35", got)
		}
		for role, want := range []float64{0.25, 0.5} {
			for _, m := range tree.Verdict(role).Moves {
				if m.Move == "(name 0)" && math.Abs(m.Probability-want) > 0.03 {
					t.Errorf("role %d names 0 with probability %.3f, want %g", role, m.Probability, want)
				}
			}
		}
	}
}

func TestAWideNodeIsNotValuedAsIfPlayedAtRandom(t *testing.T) {
	// After naming 7 first, a does well, but only if it names 7 from then on.
	e := compile(t, naming(33), "portable")
	tree := New(e, Options{Threads: 1, Evaluator: history{e, func(rounds [][2]int) float32 {
		switch {
		case len(rounds) == 0 || rounds[0][0] != 7:
			return 0.5
		case slices.ContainsFunc(rounds, func(named [2]int) bool { return named[0] != 7 }):
			return 0
		}
		return 0.7
	}}})
	search(t, tree, 1000)
	if s := tree.Verdict(0); !strings.Contains(string(s.Moves[0].Move), " 7") || tree.node(tree.root).hasCells() {
		t.Errorf("got %+v", s.Moves[:3])
	}
}

type even struct{}

func (even) Traits() evaluator.Traits { return evaluator.Traits{Opposed: true} }

func (even) NewFunc() func(*evaluator.Leaves) {
	return func(l *evaluator.Leaves) { l.Values = append(l.Values, slices.Repeat([]float32{0.5}, 2*l.Count)...) }
}

func TestALostPlayerLeavesRoomForAnError(t *testing.T) {
	e := compile(t, matrixGame([][]int{{0, 0, 0}, {0, 100, 0}, {0, 0, 0}}), "portable")
	for seed := range uint64(8) {
		tree := New(e, Options{Threads: 1, Seed: seed, Evaluator: even{}})
		search(t, tree, 100)
		if s := tree.Verdict(0); !s.Proven || s.Values[0] != 0 || s.Moves[0].Move != "1" {
			t.Errorf("got %+v", s)
		}
	}
}

func TestAMatrixOfEndsIsProvenWithItsEquilibrium(t *testing.T) {
	tree := New(compile(t, matrixGame([][]int{{50, 25, 100}, {75, 50, 45}, {0, 55, 50}}), "portable"), Options{Threads: 1, Evaluator: even{}})
	search(t, tree, 100)
	for role := range 2 {
		if s := tree.Verdict(role); !s.Proven || s.Values[role] != 50 || s.Moves[0].Move != "1" || math.Abs(s.Moves[0].Probability-10./16) > 0.001 {
			t.Errorf("got %+v", s)
		}
	}
}
