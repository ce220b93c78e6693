package propnet

import (
	"slices"

	"throng/internal/circuit"
)

// replace rebuilds a wire with the images of nodes that lie up to some depth below it. A node that is its own image is
// looked into if it is narrow. The first may be as wide as widest.
func (g *Graph) replace(w Wire, depth, widest int, image func(upright Wire) Wire) Wire {
	upright, inputs := circuit.WireOf(w.Node()), g.Nodes[w.Node()]
	if other := image(upright); other != upright {
		return other ^ w&1
	}
	if len(inputs) == 0 || depth == 0 || len(inputs) > widest || !g.Work(1) {
		return w
	}
	reduced := make([]Wire, 0, maxPeek)
	for _, input := range inputs {
		reduced = append(reduced, g.replace(input, depth-1, maxPeek, image))
	}
	if slices.Equal(reduced, inputs) {
		return w
	}
	return g.And(reduced...) ^ w&1
}
