package propnet

import (
	"math/rand/v2"
	"slices"
	"testing"

	"throng/internal/circuit"
)

func TestOpeningSumsKeepsTheOutputs(t *testing.T) {
	const inputs = 24
	for seed := range uint64(40) {
		g, random := NewGraph(ample, 1+inputs, 0), rand.New(rand.NewPCG(seed, 2))
		var facts, stretches []Wire
		for n := range inputs {
			facts = append(facts, circuit.WireOf(1+n))
		}
		for stretches = append(stretches, circuit.True); len(stretches) < 60; {
			stretches = append(stretches, g.And(stretches[random.IntN(len(stretches))], facts[random.IntN(inputs)].Not()))
		}
		for _, width := range []int{minOpened, 30, 2 * maxMixed} {
			var sum []Wire
			for range width {
				sum = append(sum, g.And(facts[random.IntN(inputs)], facts[random.IntN(inputs)], stretches[random.IntN(len(stretches))]))
			}
			g.Outputs = append(g.Outputs, g.Or(sum...))
		}
		for _, after := range []*Graph{open(g), g.Refactor()} {
			for range 100 {
				on := subset(facts, random.Int()&random.Int()&random.Int())
				want, got := evaluate(g.Nodes, on...), evaluate(after.Nodes, on...)
				if !slices.EqualFunc(g.Outputs, after.Outputs, func(a, b Wire) bool { return want(a) == got(b) }) {
					t.Fatalf("seed %d: the outputs differ where %v are true", seed, on)
				}
			}
		}
	}
}
