package feature

import (
	"context"

	"throng/internal/circuit"
	"throng/internal/term"
)

// statuses has an input for the legality of each move that is alone in its relation, such as a pass. That often says
// that a player is out of the game, which may take a pair of facts for every square to see.
func (d *designer) statuses(context.Context) (families []family) {
	var all []input
	costs := d.costs()
	for _, role := range d.network.Roles {
		for _, moves := range byRelation(role.Moves, func(m circuit.Move) term.Term { return m.Term }) {
			if len(moves) == 1 && !role.Chance && costs[moves[0].Legal] > 1 {
				all = append(all, input{term.New("?status", role.Name, moves[0].Term), moves[0].Legal, ""})
			}
		}
	}
	for _, f := range byRelation(all, func(in input) term.Term { return in.name.Args()[1] }) {
		// A move that comes and goes only tells whose turn it is.
		if d.changes(f) < len(f)*pairs/4 {
			families = append(families, f)
		}
	}
	return families
}
