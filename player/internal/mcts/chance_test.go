package mcts

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"throng/player/internal/evaluator"
)

// ignorant values every position alike, as estimates.
type ignorant struct{}

func (ignorant) Traits() evaluator.Traits { return evaluator.Traits{Name: "ignorant", Opposed: true} }

func (ignorant) NewFunc() func(*evaluator.Leaves) {
	return func(l *evaluator.Leaves) {
		for range l.Count {
			l.Values = append(l.Values, 0.5, 0, 0.5)
		}
	}
}

// Two players walk a random graph in turn, and a die that falls with each move has a say in where it leads.
func TestAMoveMadeWithChanceHasItsExpectedValue(t *testing.T) {
	const places, turns = 6, 3
	for seed := range uint64(6) {
		random := rand.New(rand.NewPCG(seed, 0))
		rules := `(role a) (role random) (role b) (init (at 0)) (init (turn 0)) (succ 0 1) (succ 1 2) (succ 2 3) (moves a 0) (moves b 1) (moves a 2)
			(<= (legal ?r (go ?m)) (true (turn ?t)) (moves ?r ?t) (succ ?m ?n)) (<= (legal ?r wait) (true (turn ?t)) (moves ?r ?s) (not (moves ?r ?t)))
			(<= (legal random (roll ?d)) (succ ?d ?e)) (<= (next (turn ?u)) (true (turn ?t)) (succ ?t ?u)) (<= terminal (true (turn 3)))
			(<= (next (at ?q)) (true (at ?p)) (does ?r (go ?m)) (does random (roll ?d)) (leads ?p ?m ?d ?q))`
		var leads [places][3][3]int
		var goals [places]int
		for p := range places {
			goals[p] = random.IntN(101)
			rules += fmt.Sprintf("(<= (goal a %d) (true (at %d))) (<= (goal b %d) (true (at %[2]d)))", goals[p], p, 100-goals[p])
			for i := range 9 {
				leads[p][i/3][i%3] = random.IntN(places)
				rules += fmt.Sprintf("(leads %d %d %d %d)", p, i/3, i%3, leads[p][i/3][i%3])
			}
		}
		var expected func(at, turn int) float64
		expected = func(at, turn int) float64 {
			if turn == turns {
				return float64(goals[at])
			}
			sign, best := float64(1-turn%2*2), math.Inf(-1)
			for _, to := range leads[at] {
				best = max(best, sign*(expected(to[0], turn+1)+expected(to[1], turn+1)+expected(to[2], turn+1))/3)
			}
			return sign * best
		}
		for backend, leaves := range map[string]evaluator.Evaluator{"prover": evaluator.Playouts{}, "portable": ignorant{}} {
			tree := New(compile(t, rules, backend), Options{Threads: 1 + int(seed%2), Evaluator: leaves})
			search(t, tree, 20)
			tree.collect()
			search(t, tree, 100_000)
			s := tree.Snapshot(0)
			if want := expected(0, 0); !s.Proven || math.Abs(s.Values[0]-want) > 0.01 || len(s.Line) != turns || len(tree.Verdict(1).Moves) != 3 {
				t.Errorf("seed %d on %s: got %+v, want %g", seed, backend, s, want)
			}
		}
	}
}
