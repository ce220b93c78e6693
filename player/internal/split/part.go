package split

import (
	"context"
	"slices"

	"throng/internal/circuit"
	"throng/internal/engine"
	"throng/player/internal/sample"
	"throng/player/internal/ternary"
)

// A part is one board's share of the whole game's circuit.
type part struct {
	network *circuit.Network
	// own holds the facts that choices were seen to decide on this board, and clock those that
	// no move affects. The board keeps both, and any others that can change there.
	own, clock, kept factSet
	// start is where play on the board begins. The facts that are not kept are as in held, which is
	// a step later, when what is true only at first has gone. The goals read them from scoring instead.
	start, held, scoring engine.State
	// steps holds those of each sampled game from the first that changes the board to the last.
	steps []sample.Step
	// For each sampled game, lasts holds the state after the last change on this board, and ends
	// that a round later, by when the rules may have noted the result.
	lasts, ends []engine.State
	roles       []roleMoves
}

// newPart returns nil if no sampled game changes the board. Like all that makes a board, it
// stops short if the context ends, and its result is then of no use.
func newPart(ctx context.Context, p *Plan, own factSet) *part {
	b := &part{network: p.engine.Network(), own: own, clock: make(factSet, len(own))}
	earliest := sampledSteps
	for _, game := range p.games {
		first, last := slices.IndexFunc(game, func(s sample.Step) bool { return changes(s, own) }), len(game)-1
		for last > 0 && !changes(game[last], own) {
			last--
		}
		b.lasts, b.ends = append(b.lasts, game[last].To), append(b.ends, game[min(last+len(b.network.Roles), len(game)-1)].To)
		if first >= 0 {
			if b.steps = append(b.steps, game[first:last+1]...); first < earliest {
				earliest, b.start, b.held = first, game[first].From, game[first].To
			}
		}
	}
	if b.start == nil {
		return nil
	}
	b.keep(ctx, p.boards)
	b.mergeMoves(ctx, slices.Concat(p.games...))
	return b
}

// keep finds the facts that can change and the moves that can be legal while the other boards stand still.
func (b *part) keep(ctx context.Context, boards []factSet) {
	clock := b.network.Clock()
	for i, fact := range b.network.Facts {
		if clock[fact.Now.Node()] {
			add(b.clock, i)
		}
	}
	b.kept = splice(b.own, b.own, b.clock)
	for _, role := range b.network.Roles {
		b.roles = append(b.roles, roleMoves{live: make([]bool, len(role.Moves))})
	}
	for grown := true; grown && ctx.Err() == nil; {
		grown = false
		folded := b.fold(b.held)
		for i, fact := range b.network.Facts {
			changes := fact.Next.Through(folded) != fact.Now.Through(folded) || has(b.start, i) && !has(b.held, i)
			if changes && !has(b.kept, i) && !slices.ContainsFunc(boards, func(own factSet) bool { return has(own, i) }) {
				add(b.kept, i)
				grown = true
			}
		}
		for r, role := range b.network.Roles {
			for m, move := range role.Moves {
				if live := b.roles[r].live; !live[m] && move.Legal.Through(folded) != circuit.False {
					live[m], grown = true, true
				}
			}
		}
	}
}

// fold returns the wire or the constant that each node equals, if only the live
// moves are played and the facts that are not kept are as in a state.
func (b *part) fold(held engine.State) []circuit.Wire {
	folded := make([]circuit.Wire, len(b.network.Nodes))
	for i, fact := range b.network.Facts {
		if has(b.kept, i) {
			folded[fact.Now.Node()] = fact.Now
		} else if has(held, i) {
			folded[fact.Now.Node()] = circuit.True
		}
	}
	for r, role := range b.network.Roles {
		for m, move := range role.Moves {
			if b.roles[r].live[m] {
				folded[move.Does.Node()] = move.Does
			}
		}
	}
	ternary.Fold(b.network, folded)
	return folded
}
