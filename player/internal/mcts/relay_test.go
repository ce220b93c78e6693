package mcts

import (
	"context"
	"fmt"
	"math"
	"testing"

	"throng/internal/term"
)

// In wander each role's first move fixes its goal. Then the roles make marks, for longer
// the higher the goals, until a mark is made that is already there.
func wander(simultaneous bool) string {
	sheet := `(role a) (role b) (other a b) (other b a) (init (turn a)) (worth 20) (worth 50) (worth 80)
		(<= (next (turn ?s)) (true (turn ?r)) (other ?r ?s))
		(<= (chosen ?r) (true (chose ?r ?w)))
		(<= (legal ?r (choose ?w)) (moves ?r) (not (chosen ?r)) (worth ?w))
		(<= (legal ?r (mark ?n)) (moves ?r) (true (chose ?r ?w)) (within ?w ?n))
		(<= (legal ?r wait) (role ?r) (not (moves ?r)))
		(<= (next (chose ?r ?w)) (does ?r (choose ?w))) (<= (next (chose ?r ?w)) (true (chose ?r ?w)))
		(<= (next (marked ?r ?n)) (does ?r (mark ?n))) (<= (next (marked ?r ?n)) (true (marked ?r ?n)))
		(<= (next (again ?r)) (does ?r (mark ?n)) (true (marked ?r ?n))) (<= (next (again ?r)) (true (again ?r)))
		(<= terminal (true (again a)) (true (again b))) (<= (goal ?r ?w) (true (chose ?r ?w)))
		(<= (moves ?r) (true (turn ?r)))`
	if simultaneous {
		sheet += "(<= (moves ?r) (role ?r))"
	}
	for _, worth := range []int{20, 50, 80} {
		for n := range worth / 2 {
			sheet += fmt.Sprintf("(within %d %d)", worth, n)
		}
	}
	return sheet
}

func TestARelayGivesEachLeafItsOwnResult(t *testing.T) {
	for _, simultaneous := range []bool{false, true} {
		tree := New(compile(t, wander(simultaneous), "portable"), Options{Threads: 1, Seed: 1, Exploration: 50})
		search(t, tree, 60_000)
		if len(tree.workers[0].relay.idle) == 0 {
			t.Fatal("there was no relay")
		}
		// Every node below a's choice must have a's goal as its mean.
		for n := range tree.nodes {
			if n.mover == ended || n.visits == 0 {
				continue
			}
			for _, fact := range tree.engine.Facts(n.state()) {
				if want := fmt.Sprintf("(chose a %v)", math.Round(1e4*float64(n.mean(0)))/100); fact.Name() == "chose" && fact.Args()[0] == "a" && fact != term.Term(want) {
					t.Fatalf("a node with %s has the mean %v", fact, n.mean(0))
				}
			}
		}
	}
}

// fickle is cancelled after some looks at it, which may be in the middle of a round.
type fickle struct {
	context.Context
	cancel func()
	looks  int
}

func (f *fickle) Err() error {
	if f.looks--; f.looks < 0 {
		f.cancel()
	}
	return f.Context.Err()
}

func TestAnInterruptedRelayLeavesTheTreeInOrder(t *testing.T) {
	tree := New(compile(t, wander(false), "portable"), Options{Threads: 1, Seed: 1})
	search(t, tree, 20_000)
	for looks := 8; looks < 12; looks++ {
		ctx, cancel := context.WithCancel(t.Context())
		if err := tree.Search(&fickle{ctx, cancel, looks}, 0); err != nil {
			t.Fatal(err)
		}
		cancel()
		search(t, tree, 1)
	}
}
