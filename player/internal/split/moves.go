package split

import (
	"context"
	"math/bits"
	"slices"

	"throng/internal/circuit"
	"throng/player/internal/sample"
	"throng/player/internal/ternary"
)

// An effect is a hash of what a move does on one board.
type effect uint64

// roleMoves sorts one role's moves by their effects on a board.
type roleMoves struct {
	effects []effect
	// live marks the moves that the board has. In the end that is one for each effect, which chosen holds.
	live   []bool
	chosen map[effect]int
	// passes marks the moves that leave the board's own facts alone.
	passes []bool
}

// mergeMoves lets one move stand for all that have its effect. The steps are those of all sampled games.
func (b *part) mergeMoves(ctx context.Context, steps []sample.Step) {
	for r := range b.roles {
		b.roles[r].effects = effects(ctx, b.network, r, b.own)
	}
	for r, isPass := range b.findPasses(steps) {
		// Passing may count towards the end, where waiting does not.
		role, fine := &b.roles[r], effects(ctx, b.network, r, b.kept)
		role.chosen, role.passes = map[effect]int{}, make([]bool, len(fine))
		for m := range fine {
			if isPass[role.effects[m]] {
				role.passes[m], role.effects[m] = true, ^fine[m]
			}
			_, known := role.chosen[role.effects[m]]
			if role.live[m] = role.live[m] && !known; role.live[m] {
				role.chosen[role.effects[m]] = m
			}
		}
	}
}

// findPasses marks, by role, the effects that have left the board alone and
// were played while it was in use, unless they have changed it with nothing else to blame.
func (b *part) findPasses(steps []sample.Step) (passes []map[effect]bool) {
	var quiet []map[effect]bool
	for range b.roles {
		quiet, passes = append(quiet, map[effect]bool{}), append(passes, map[effect]bool{})
	}
	for _, s := range steps {
		if !changes(s, b.own) {
			for r, move := range s.Joint {
				quiet[r][b.roles[r].effects[move]] = true
			}
		}
	}
	for _, s := range b.steps {
		blamed := changes(s, b.own)
		for r, move := range s.Joint {
			blamed = blamed && quiet[r][b.roles[r].effects[move]]
		}
		for r, move := range s.Joint {
			e := b.roles[r].effects[move]
			if is, known := passes[r][e]; is || !known {
				passes[r][e] = quiet[r][e] && !blamed
			}
		}
	}
	return passes
}

// effects returns those of a role's moves on some facts. It plays 64 moves at a time in three-valued
// logic. Two moves are alike if they agree wherever the role's moves meet the rest of the circuit.
func effects(ctx context.Context, network *circuit.Network, role int, facts factSet) []effect {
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

	found, may := make([]effect, len(moves)), ternary.New(network, moves...)
	for first := 0; first < len(moves) && ctx.Err() == nil; first += 64 {
		chunk := moves[first:min(first+64, len(moves))]
		for lane, move := range chunk {
			may.Fix(move.Does, 1<<lane)
		}
		may.Propagate(network, gates)
		for i, wire := range watched {
			for lanes := may[wire] & ternary.FirstLanes(len(chunk)); lanes != 0; lanes &= lanes - 1 {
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
