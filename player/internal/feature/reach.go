package feature

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"throng/internal/circuit"
	"throng/internal/term"
)

const (
	// maxEnds is the most inputs for one kind of move.
	maxEnds = 400
	// maxGrowth bounds the gates that are added, as a multiple of the network's. Each kind may copy much of it.
	maxGrowth = 2
)

// reach has an input for each square that a player could move to with one kind of move, if it
// were the turn for that kind. So the net sees mobility, territory, attack and defence.
func (d *designer) reach(ctx context.Context) (families []family) {
	limit := len(d.nodes) + maxGrowth*len(d.network.Nodes)
	for _, role := range d.network.Roles {
		for _, moves := range byRelation(role.Moves, func(m circuit.Move) term.Term { return m.Term }) {
			if len(moves) < 2 || role.Chance || len(d.nodes) > limit || ctx.Err() != nil {
				continue
			}
			// Moves of one name may differ in length, and still end on the same squares.
			kind := fmt.Sprint("?reach", len(symbols(moves[0].Term))-1)
			from, to := d.destination(moves)
			inTurn, ends := d.supposing(d.turnFor(moves)), map[term.Term][]circuit.Wire{}
			for _, move := range moves {
				end := term.New(move.Term.Name(), symbols(move.Term)[from:to]...)
				ends[end] = append(ends[end], inTurn(move.Legal))
			}
			var f family
			for _, end := range slices.Sorted(maps.Keys(ends)) {
				f = append(f, input{term.New(kind, role.Name, end), d.or(ends[end]...), fmt.Sprint(kind, " ", role.Name, " ", end.Name())})
			}
			// That a square is empty is no news.
			costs := d.costs()
			if len(f) <= maxEnds && slices.ContainsFunc(f, func(in input) bool { return costs[in.wire] > 2 || costs[in.wire.Not()] > 1 }) {
				families = append(families, f)
			}
		}
	}
	return families
}

// destination returns the last run of symbols that names a square in nearly all these moves, or else all their arguments.
func (d *designer) destination(moves []circuit.Move) (from, to int) {
	count := len(symbols(moves[0].Term))
	for length := min(count-1, 4); length > 0; length-- {
		for to = count; to > length; to-- {
			named := 0
			for _, move := range moves {
				if d.squares[fmt.Sprint(symbols(move.Term)[to-length:to])] {
					named++
				}
			}
			if 10*named >= 9*len(moves) {
				return to - length, to
			}
		}
	}
	return 1, count
}

// turnFor returns the facts, or their inverses, that hold whenever one of these moves is legal, and otherwise often do not.
func (d *designer) turnFor(moves []circuit.Move) (turn []circuit.Wire) {
	possible := d.of(d.or(legality(moves)...)).and(beforeSteps)
	for _, fact := range d.facts {
		for _, w := range []circuit.Wire{fact.wire, fact.wire.Not()} {
			if fails := d.of(w.Not()); fails.count() > pairs/4 && fails.and(possible) == (column{}) {
				turn = append(turn, w)
			}
		}
	}
	return turn
}
