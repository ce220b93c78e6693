package feature

import "throng/internal/circuit"

// These bound a game whose moves are each played in gates.
const maxPlayedMoves, maxPlayedNodes = 200, 5000

func (d *designer) canPlayInGates() bool {
	return len(d.allLegality()) <= maxPlayedMoves && len(d.network.Nodes) <= maxPlayedNodes
}

// playing returns a function that gives a wire as it would be after a move and no other, if each fact were as now gives it.
func (d *designer) playing(move circuit.Move, now func(circuit.Wire) circuit.Wire) func(circuit.Wire) circuit.Wire {
	firstFact := d.network.Facts[0].Now.Node()
	played := d.replacing(func(leaf circuit.Wire) circuit.Wire {
		switch {
		case leaf == move.Does:
			return circuit.True
		case leaf.Node() >= firstFact+len(d.network.Facts):
			return circuit.False
		}
		return now(leaf)
	})
	return d.replacing(func(fact circuit.Wire) circuit.Wire { return played(d.network.Facts[fact.Node()-firstFact].Next) })
}
