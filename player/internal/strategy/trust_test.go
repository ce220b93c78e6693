package strategy

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"throng/internal/engine"
	"throng/internal/term"
	"throng/internal/testkit/enginetest"
)

// grabbing is a race in which a role may rest, or grab one of two prizes. It gets that unless the other grabs the same.
func grabbing(steps, needed int) string {
	sheet := fmt.Sprintf(`(role a) (role b) (init (step 0)) (<= (init (has ?r 0)) (role ?r))
		(<= (legal ?r rest) (role ?r)) (<= (legal ?r (grab 1)) (role ?r)) (<= (legal ?r (grab 2)) (role ?r))
		(<= (gets ?r) (does ?r (grab ?p)) (role ?o) (distinct ?r ?o) (not (does ?o (grab ?p))))
		(<= (next (has ?r ?n)) (true (has ?r ?m)) (gets ?r) (succ ?m ?n)) (<= (next (has ?r ?n)) (true (has ?r ?n)) (not (gets ?r)))
		(<= (next (step ?n)) (true (step ?m)) (succ ?m ?n)) (<= terminal (true (step %d))) (<= terminal (true (has ?r %d)))
		(<= (goal ?r ?g) (true (has ?r ?n)) (pays ?n ?g))`, steps, needed)
	for n := range steps {
		sheet += fmt.Sprintf(" (succ %d %d) (pays %d %d)", n, n+1, n, min(100*n/needed, 100))
	}
	return sheet
}

func TestAPlayerDoesNotCountOnAgreeingLater(t *testing.T) {
	e := enginetest.Compile(t, grabbing(12, 8), "portable")
	for seed := range uint64(3) {
		batch, random := e.NewBatch(0), rand.New(rand.NewPCG(seed, 0))
		thinker := New(e, e.Initial(), Options{Roles: []int{0}, Threads: 1, Memory: 64 << 20, Nodes: 30_000, Seed: seed, NoLearning: true})
		batch.Load([]engine.State{e.Initial()})
		for step := range 9 {
			s := think(t, thinker)
			if s.Proven || s.Method == bySolver || s.Moves[0].Move == "rest" {
				t.Fatalf("seed %d, step %d: got %+v", seed, step, s)
			}
			own, _ := e.Move(0, s.Moves[0].Move)
			other, _ := e.Move(1, term.New("grab", term.Term(fmt.Sprint(1+random.IntN(2)))))
			batch.Apply([]engine.Move{own, other})
			thinker.Advance(batch.State(0, nil), nil)
		}
	}
}

// In each of five steps a role may rest, or grab one of two prizes. It gets that unless the other grabs the same, and needs two.
const shortGrabbing = `(role a) (role b) (init (step 0)) (<= (init (has ?r 0)) (role ?r)) (succ 0 1) (succ 1 2) (succ 2 3) (succ 3 4) (succ 4 5)
(<= (legal ?r rest) (role ?r)) (<= (legal ?r (grab 1)) (role ?r)) (<= (legal ?r (grab 2)) (role ?r))
(<= (gets ?r) (does ?r (grab ?p)) (role ?o) (distinct ?r ?o) (not (does ?o (grab ?p))))
(<= (next (has ?r ?n)) (true (has ?r ?m)) (gets ?r) (succ ?m ?n)) (<= (next (has ?r ?n)) (true (has ?r ?n)) (not (gets ?r)))
(<= (next (step ?n)) (true (step ?m)) (succ ?m ?n)) (<= terminal (true (step 5))) (<= terminal (true (has a 2)) (true (has b 2)))
(<= (goal ?r 0) (true (has ?r 0))) (<= (goal ?r 50) (true (has ?r 1))) (<= (goal ?r 100) (true (has ?r ?n)) (succ ?m ?n) (distinct ?m 0))`

func TestATableThatNeedsTrustLeavesTheMoveToTheTree(t *testing.T) {
	e := enginetest.Compile(t, shortGrabbing, "portable")
	s := think(t, New(e, e.Initial(), Options{Roles: []int{0}, Threads: 1, Memory: 64 << 20, Nodes: 1000, Seed: 1}))
	if s.Proven || s.Method == bySolver || s.Moves[0].Move == "rest" {
		t.Errorf("got %+v", s)
	}
}
