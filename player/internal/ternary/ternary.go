// Package ternary evaluates a circuit of which only some inputs are known.
package ternary

import (
	"slices"

	"throng/internal/circuit"
)

// Possibilities holds, for each wire, those of 64 cases in which it may be true.
type Possibilities []uint64

// New starts with none of some moves played, and all else unknown.
func New(network *circuit.Network, unplayed ...circuit.Move) Possibilities {
	may := Possibilities(slices.Repeat([]uint64{^uint64(0)}, 2*len(network.Nodes)))
	may[circuit.False] = 0
	for _, move := range unplayed {
		may.Fix(move.Does, 0)
	}
	return may
}

// FirstLanes returns a set of from 1 to 64 lanes.
func FirstLanes(count int) uint64 { return ^uint64(0) >> (64 - count) }

// Fix makes a wire true in some lanes and false in the rest.
func (may Possibilities) Fix(wire circuit.Wire, lanes uint64) {
	may[wire], may[wire.Not()] = lanes, ^lanes
}

// Propagate evaluates gates in order, and counts the wires it read.
func (may Possibilities) Propagate(network *circuit.Network, gates []int) (work int) {
	for _, gate := range gates {
		mayHold, mayFail := ^uint64(0), uint64(0)
		for _, input := range network.Nodes[gate] {
			mayHold &= may[input]
			mayFail |= may[input.Not()]
		}
		wire := circuit.WireOf(gate)
		may[wire], may[wire.Not()] = mayHold, mayFail
		work += len(network.Nodes[gate])
	}
	return work
}

// Fold fills in the constant or the wire that each gate equals, given those of the facts and the moves.
func Fold(network *circuit.Network, folded []circuit.Wire) {
	for n, inputs := range network.Nodes {
		if len(inputs) > 0 {
			folded[n] = circuit.True
		}
		for _, input := range inputs {
			switch w := input.Through(folded); {
			case w == circuit.True || w == folded[n] || folded[n] == circuit.False:
			case w == circuit.False || folded[n] == circuit.True:
				folded[n] = w
			default:
				folded[n] = circuit.WireOf(n)
			}
		}
	}
}
