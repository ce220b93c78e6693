package feature

import (
	"context"
	"fmt"

	"throng/internal/circuit"
	"throng/internal/term"
)

// minTelling is the share of samples in which it must depend on the move whether the turn is kept.
const minTelling = 0.1

// extraTurns has an input for each move that would keep the turn, as one that closes a box does, if it were the turn for that move.
func (d *designer) extraTurns(ctx context.Context) (families []family) {
	if !d.canPlayInGates() {
		return nil
	}
	limit := len(d.nodes) + d.spare
	for _, role := range d.network.Roles {
		for _, moves := range kindsOfMove(role) {
			var f family
			var keeps, passes column
			first, turn := len(d.nodes), d.turnFor(moves)
			now, inTurn := d.supposing(turn), d.and(turn...)
			for _, move := range moves {
				if len(d.nodes) > limit || ctx.Err() != nil {
					return nil
				}
				legal := now(move.Legal)
				again := d.and(legal, d.playing(move, now)(inTurn))
				keeps, passes = keeps.or(d.of(again)), passes.or(d.of(legal).and(d.of(again).not()))
				if again != circuit.False {
					f = append(f, input{term.New("?again", role.Name, move.Term), again, fmt.Sprint("?again ", role.Name)})
				}
			}
			if float64(keeps.and(passes).and(beforeSteps).count()) < minTelling*pairs {
				d.forget(first)
			} else {
				families = append(families, f)
			}
		}
	}
	return families
}
