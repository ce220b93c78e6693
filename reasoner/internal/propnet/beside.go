package propnet

import (
	"slices"

	"throng/internal/circuit"
)

// A rule may ask for a red disc on a square, and then for something that holds of a disc of
// either colour there. Beside a fact, its rivals are false and those cases fall away.

// besideDepth is how far below a gate its fact is put to use.
const besideDepth = 3

// AssumeRivals returns a graph whose outputs are the same wherever no two rivals hold. It is this one unless it is smaller.
func (g *Graph) AssumeRivals(rivals map[int][]Wire) *Graph {
	if len(rivals) == 0 || g.Err() != nil {
		return g
	}
	r := g.Rewrite(0)
	r.Run(func(node int) Wire {
		inputs := r.OfAll(g.Nodes[node])
		at := slices.IndexFunc(inputs, func(w Wire) bool { return !w.Inverted() && rivals[w.Node()] != nil })
		for i := 0; at >= 0 && i < len(inputs); i++ {
			if i == at {
				continue
			}
			// The new gates must be repaid by this reader's share of the old one.
			old, first, gates := g.Nodes[node][i].Node(), len(r.Nodes), 0
			w := r.beside(inputs[at], rivals[inputs[at].Node()], inputs[i])
			for _, made := range r.Nodes[first:] {
				gates += len(made) - 1
			}
			if gates == 0 || gates*int(r.uses[old]) < len(g.Nodes[old]) {
				inputs[i] = w
			}
		}
		return r.And(inputs...)
	})
	if r.Err() == nil && r.Size() >= g.Size() {
		return g
	}
	return r.Optimise()
}

// beside returns a wire that equals w where a fact holds and its rivals do not.
func (g *Graph) beside(fact Wire, rivals []Wire, w Wire) Wire {
	return g.replace(w, besideDepth, maxPeek, func(upright Wire) Wire {
		switch {
		case upright == fact:
			return circuit.True
		case upright.Node() < g.inputs && Contains(rivals, upright):
			return circuit.False
		}
		return upright
	})
}
