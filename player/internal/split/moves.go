package split

import (
	"math/bits"
	"slices"

	"throng/internal/circuit"
	"throng/player/internal/ternary"
)

// An effect is a hash of what a move does on one board.
type effect uint64

// effects returns those of a role's moves on some facts. It plays 64 moves at a time in three-valued
// logic. Two moves are alike if they agree wherever the role's moves meet the rest of the circuit.
func effects(network *circuit.Network, role int, facts factSet) []effect {
	const byMoves, byOthers = 1, 2
	moves := network.Roles[role].Moves
	needed, sources := make([]bool, len(network.Nodes)), slices.Repeat([]uint8{byOthers}, len(network.Nodes))
	var gates []int
	var watched []circuit.Wire
	for i, fact := range network.Facts {
		if has(facts, i) {
			needed[fact.Next.Node()], watched = true, append(watched, fact.Next)
		}
	}
	for gate, inputs := range slices.Backward(network.Nodes) {
		for _, input := range inputs {
			needed[input.Node()] = needed[input.Node()] || needed[gate]
		}
	}
	for _, move := range moves {
		sources[move.Does.Node()] = byMoves
	}
	for gate, inputs := range network.Nodes {
		if !needed[gate] || len(inputs) == 0 {
			continue
		}
		sources[gate] = 0
		for _, input := range inputs {
			sources[gate] |= sources[input.Node()]
		}
		if sources[gate] != byOthers {
			gates = append(gates, gate)
		}
		if sources[gate] == byMoves|byOthers {
			watched = append(watched, circuit.WireOf(gate))
		}
	}

	found, may := make([]effect, len(moves)), ternary.New(network, role)
	for first := 0; first < len(moves); first += 64 {
		chunk := moves[first:min(first+64, len(moves))]
		for lane, move := range chunk {
			may.Fix(move.Does, 1<<lane)
		}
		may.Propagate(network, gates)
		for i, wire := range watched {
			for lanes := may[wire] << (64 - len(chunk)) >> (64 - len(chunk)); lanes != 0; lanes &= lanes - 1 {
				hash := &found[first+bits.TrailingZeros64(lanes)]
				*hash = (*hash ^ *hash>>29 + effect(i+1)) * 0x9e3779b97f4a7c15
			}
		}
		for _, move := range chunk {
			may.Fix(move.Does, 0)
		}
	}
	return found
}
