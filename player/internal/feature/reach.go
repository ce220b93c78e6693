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
// Where the game is one for room to move, it also has those that two such moves could reach.
func (d *designer) reach(ctx context.Context) (families []family) {
	growth, forRoom := maxGrowth*min(len(d.network.Nodes), maxNodes), len(d.network.Nodes) <= maxNodes && d.endsWithoutMoves()
	limit := len(d.nodes) + growth
	if forRoom {
		limit += growth
	}
	for _, role := range d.network.Roles {
		for _, moves := range kindsOfMove(role) {
			if len(d.nodes) > limit || ctx.Err() != nil {
				continue
			}
			inTurn := d.supposing(d.turnFor(moves))
			moves = withLegality(moves, inTurn)
			near, costs := d.ends("?reach", role.Name, moves), d.costs()
			// That a square is empty is no news.
			if len(near) > maxEnds || !slices.ContainsFunc(near, func(in input) bool { return costs[in.wire] > 2 || costs[in.wire.Not()] > 1 }) {
				continue
			}
			if families = append(families, near); forRoom {
				far := d.ends("?far", role.Name, d.afterAny(moves, inTurn))
				if !slices.EqualFunc(near, far, func(a, b input) bool { return d.of(a.wire) == d.of(b.wire) }) {
					families = append(families, far)
				}
			}
		}
	}
	return families
}

// kindsOfMove groups a player's moves by their relation, less those that are the only one of theirs.
func kindsOfMove(role circuit.Role) [][]circuit.Move {
	return slices.DeleteFunc(byRelation(role.Moves, func(m circuit.Move) term.Term { return m.Term }), func(moves []circuit.Move) bool {
		return len(moves) < 2 || role.Chance
	})
}

// ends has an input for each square, which is true if one of the moves to it is legal.
func (d *designer) ends(kind string, role term.Term, moves []circuit.Move) (f family) {
	// Moves of one name may differ in length, and still end on the same squares.
	kind += fmt.Sprint(len(symbols(moves[0].Term)) - 1)
	from, to := d.destination(moves)
	ends := map[term.Term][]circuit.Wire{}
	for _, move := range moves {
		end := term.New(move.Term.Name(), symbols(move.Term)[from:to]...)
		ends[end] = append(ends[end], move.Legal)
	}
	for _, end := range slices.Sorted(maps.Keys(ends)) {
		f = append(f, input{term.New(kind, role, end), d.or(ends[end]...), fmt.Sprint(kind, " ", role, " ", end.Name())})
	}
	return f
}

// afterAny makes moves legal as if every piece stood both on its square and on all that these moves could take it to.
func (d *designer) afterAny(moves []circuit.Move, inTurn func(circuit.Wire) circuit.Wire) []circuit.Move {
	played, pieces := map[circuit.Wire]circuit.Wire{}, map[circuit.Wire]circuit.Wire{}
	for _, role := range d.network.Roles {
		for _, move := range role.Moves {
			played[move.Does], played[move.Does.Not()] = circuit.False, circuit.True
		}
	}
	for _, move := range moves {
		played[move.Does] = move.Legal
	}
	after := d.relaxing(played)
	for _, fact := range d.network.Facts {
		if d.rivals[fact.Now] != nil {
			pieces[fact.Now] = d.or(fact.Now, inTurn(after(fact.Next)))
		}
	}
	return withLegality(moves, d.relaxing(pieces))
}

// withLegality returns copies of the moves, each legal when the image of its wire holds.
func withLegality(moves []circuit.Move, image func(circuit.Wire) circuit.Wire) []circuit.Move {
	moves = slices.Clone(moves)
	for i := range moves {
		moves[i].Legal = image(moves[i].Legal)
	}
	return moves
}

// endsWithoutMoves reports whether most sampled games ended with a role that had no move.
func (d *designer) endsWithoutMoves() bool {
	var stuck column
	for _, role := range d.network.Roles {
		stuck = stuck.or(d.of(d.or(legality(role.Moves)...)).not())
	}
	ends := d.of(d.network.Terminal)
	return 2*stuck.and(ends).count() > ends.count()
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
