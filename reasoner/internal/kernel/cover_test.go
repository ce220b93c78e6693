package kernel

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"throng/internal/circuit"
	"throng/reasoner/internal/propnet"
)

// randomTests are mostly parts of one line, cut from a few templates, so that they can share patterns.
func randomTests(random *rand.Rand, g *Grid, conditions int) (tests []test) {
	templates := make([][]int, 3)
	for i := range templates {
		for range g.lines() {
			templates[i] = append(templates[i], random.IntN(conditions+1)-1)
		}
	}
	for len(tests) < 40 {
		var made test
		line, template, stray := random.IntN(g.lines()), templates[random.IntN(3)], random.IntN(3)*len(g.rowOf)/2
		whole := random.IntN(8) == 0
		for move := range g.rowOf {
			condition := -1
			switch row, column := g.linesOf(move); {
			case random.IntN(1+stray*len(g.rowOf)) < stray:
				condition = random.IntN(conditions)
			case whole && (row == line || column == line):
				condition = always
			case row == line || column == line:
				condition = template[row+column-line]
			}
			if condition >= 0 {
				made = append(made, testedMove{move, condition})
			}
		}
		if made != nil {
			tests = append(tests, made)
		}
	}
	return tests
}

func TestCoverIsTrueForJustTheTestedMoves(t *testing.T) {
	const conditions = 3
	shared := 0
	for seed := range uint64(100) {
		random := rand.New(rand.NewPCG(seed, 0))
		g := randomGrid(random, 2+random.IntN(70))
		tests := randomTests(random, g, conditions)
		graph := propnet.NewGraph(ample, conditions+g.lines(), 0)
		c := newCover(ample.Meter(1), g, tests, math.MaxInt)
		wires := c.wires(lineWires{Graph: graph, first: conditions}, []circuit.Wire{always: circuit.True, circuit.WireOf(1), circuit.WireOf(2)})
		for _, p := range c.patterns {
			shared += len(p.users) - 1
		}
		for holding := 1; holding < 1<<conditions; holding += 2 {
			// The first move is that of a lane that stands still.
			for move := -1; move < len(g.rowOf); move++ {
				row, column := -1, -1
				if move >= 0 {
					row, column = g.linesOf(move)
				}
				input := func(node int) bool {
					if node < conditions {
						return holding>>node&1 == 1
					}
					return node-conditions == row || node-conditions == column
				}
				for i, w := range wires {
					want := slices.ContainsFunc(tests[i], func(m testedMove) bool { return m.move == move && holding>>m.condition&1 == 1 })
					if holds(graph, w, input) != want {
						t.Fatalf("seed %d: test %d is not %v for move %d under conditions %b", seed, i, want, move, holding)
					}
				}
			}
		}
	}
	if shared < 100 {
		t.Errorf("patterns were shared only %d times", shared)
	}
}
