package mcts

import (
	"math"
	"slices"
	"testing"

	"throng/player/internal/evaluator"
)

func TestLingeringDescentsRepayAllThatTheyOwe(t *testing.T) {
	e := compile(t, doors, "portable")
	for _, threads := range []int{1, 2} {
		tree := New(e, Options{Threads: threads, Exploration: 20, Evaluator: table{e, evaluator.Traits{}, 3}})
		for range 5 {
			search(t, tree, 4000)
		}
		if !slices.ContainsFunc(tree.workers, func(w *worker) bool { return cap(w.lingering) > 0 }) {
			t.Fatal("no descent lingered")
		}
		// Without transpositions, a node has its own first value and all that its children have.
		for n := range tree.nodes {
			visits, sums := n.visits, []float64{n.seats()[0].sum, n.seats()[1].sum}
			for _, e := range tree.edges(n) {
				for role := 0; e.child != 0 && role < len(sums); role++ {
					sums[role] -= tree.node(e.child).seats()[role].sum
				}
				visits -= e.visits - 1
			}
			isFirst := func(sum float64) bool { return min(math.Abs(sum-0.4), math.Abs(sum-0.9)) < 1e-3 }
			if visits != 1 || !isFirst(sums[0]) || !isFirst(sums[1]) {
				t.Fatalf("a node of %d visits has %d more than its moves, worth %v", n.visits, visits, sums)
			}
		}
	}
}

func TestADescentThatClosesACycleReturns(t *testing.T) {
	e := compile(t, `(role a) (role b) (other a b) (other b a) (init (turn a)) (init (at a 1)) (init (at b 1))
		(corner 1) (corner 2) (corner 3) (<= (next (turn ?s)) (true (turn ?r)) (other ?r ?s))
		(<= (legal ?r (go ?c)) (true (turn ?r)) (corner ?c) (not (true (at ?r ?c)))) (<= (legal ?r quit) (true (turn ?r)))
		(<= (legal ?r wait) (true (turn ?s)) (other ?r ?s))
		(<= (next (at ?r ?c)) (does ?r (go ?c))) (<= (next (at ?r ?c)) (does ?r wait) (true (at ?r ?c)))
		(<= (next (left ?r)) (does ?r quit)) (<= terminal (true (left ?r)))
		(<= (goal ?r 0) (true (left ?r))) (<= (goal ?r 100) (true (left ?s)) (other ?r ?s))`, "portable")
	tree := New(e, Options{Threads: 1, Evaluator: table{e, evaluator.Traits{Opposed: true}, 0}})
	search(t, tree, 130)
	for _, d := range tree.workers[0].idle {
		if cap(d.path) > 512 {
			t.Fatalf("a path had room for %d steps, among 18 positions", cap(d.path))
		}
	}
}
