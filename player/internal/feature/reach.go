package feature

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"throng/internal/circuit"
	"throng/internal/term"
)

const (
	// maxEnds is the most inputs for one kind of move.
	maxEnds = 400
	// maxGrowth bounds the gates that are added, as a multiple of the network's. Each kind may copy much of it.
	maxGrowth = 2
)

// A kind is a role's moves of one relation, each legal as if it were the turn for them.
type kind struct {
	role   int
	moves  []circuit.Move
	inTurn func(circuit.Wire) circuit.Wire
}

// reach has an input for each square that a player could move to with one kind of move, if it
// were the turn for that kind. So the net sees mobility, territory, attack and defence.
// Where the game is one for room to move, it also has those that two such moves could reach.
func (d *designer) reach(ctx context.Context) (families []family) {
	growth := maxGrowth * min(len(d.network.Nodes), maxNodes)
	limit := len(d.nodes) + growth
	var kinds []kind
	for r, role := range d.network.Roles {
		for _, moves := range kindsOfMove(role) {
			if len(d.nodes) <= limit && ctx.Err() == nil {
				inTurn := d.supposing(d.turnFor(moves))
				kinds = append(kinds, kind{r, withLegality(moves, inTurn), inTurn})
			}
		}
	}
	d.forRoom, limit = d.endsForWantOfRoom(kinds), limit+growth
	for _, k := range kinds {
		var after []circuit.Move
		for i, place := range d.destinations(k.moves) {
			// Moves of one name may differ in length, and still end on the same squares. Each earlier square of a move adds a 0.
			name := fmt.Sprint(len(symbols(k.moves[0].Term))-1, strings.Repeat("0", i))
			near, costs := d.ends("?reach"+name, k.role, k.moves, place), d.costs()
			// That a square is empty is no news.
			if len(near) > maxEnds || !slices.ContainsFunc(near, func(in input) bool { return costs[in.wire] > 2 || costs[in.wire.Not()] > 1 }) {
				continue
			}
			families = append(families, near)
			if after == nil && d.forRoom && len(d.network.Nodes) <= maxNodes && len(d.nodes) <= limit && ctx.Err() == nil {
				after = d.afterAny(k)
			}
			if far := d.ends("?far"+name, k.role, after, place); !slices.EqualFunc(near, far, func(a, b input) bool { return d.of(a.wire) == d.of(b.wire) }) {
				families = append(families, far)
			}
			if d.isWorthwhile(near) {
				break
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
func (d *designer) ends(name string, role int, moves []circuit.Move, place run) (f family) {
	roleName := d.network.Roles[role].Name
	ends := map[term.Term][]circuit.Wire{}
	for _, move := range moves {
		end := term.New(move.Term.Name(), symbols(move.Term)[place.from:place.to]...)
		ends[end] = append(ends[end], move.Legal)
	}
	for _, end := range slices.Sorted(maps.Keys(ends)) {
		f = append(f, input{term.New(name, roleName, end), d.or(ends[end]...), fmt.Sprint(name, " ", roleName, " ", end.Name())})
	}
	return f
}

// afterAny makes moves legal as if every piece stood both on its square and on all that these moves could take it to.
func (d *designer) afterAny(k kind) []circuit.Move {
	played, pieces := map[circuit.Wire]circuit.Wire{}, map[circuit.Wire]circuit.Wire{}
	for _, role := range d.network.Roles {
		for _, move := range role.Moves {
			played[move.Does], played[move.Does.Not()] = circuit.False, circuit.True
		}
	}
	for _, move := range k.moves {
		played[move.Does] = move.Legal
	}
	after := d.relaxing(played)
	for _, fact := range d.network.Facts {
		if d.rivals[fact.Now] != nil {
			pieces[fact.Now] = d.or(fact.Now, k.inTurn(after(fact.Next)))
		}
	}
	return withLegality(k.moves, d.relaxing(pieces))
}

// withLegality returns copies of the moves, each legal when the image of its wire holds.
func withLegality(moves []circuit.Move, image func(circuit.Wire) circuit.Wire) []circuit.Move {
	moves = slices.Clone(moves)
	for i := range moves {
		moves[i].Legal = image(moves[i].Legal)
	}
	return moves
}

// endsForWantOfRoom reports whether most sampled games ended where one role could have moved, and another could not.
func (d *designer) endsForWantOfRoom(kinds []kind) bool {
	room := make([]column, len(d.network.Roles))
	for _, k := range kinds {
		room[k.role] = room[k.role].or(d.of(d.or(legality(k.moves)...)))
	}
	var free, stuck column
	for r, role := range d.network.Roles {
		// A role that is waiting counts only if no game went on without its room.
		if free = free.or(room[r]); room[r].not().and(beforeSteps) != (column{}) {
			room[r] = d.of(d.or(legality(role.Moves)...))
		}
		stuck = stuck.or(room[r].not())
	}
	ends := d.of(d.network.Terminal)
	return 2*free.and(stuck).and(ends).count() > ends.count()
}

// A run is some of a move's symbols.
type run struct{ from, to int }

// destinations returns the runs that name a square in nearly all these moves, last first, or else all their arguments.
// The first of several squares is left out, as the one that a piece comes from.
func (d *designer) destinations(moves []circuit.Move) (runs []run) {
	count := len(symbols(moves[0].Term))
	for length := min(count-1, 4); length > 0; length-- {
		for to := count; to > length; to-- {
			named := 0
			for _, move := range moves {
				if d.squares[fmt.Sprint(symbols(move.Term)[to-length:to])] {
					named++
				}
			}
			if 10*named >= 9*len(moves) {
				runs, to = append(runs, run{to - length, to}), to-length+1
			}
		}
		if runs != nil {
			return runs[:max(len(runs)-1, 1)]
		}
	}
	return []run{{1, count}}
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
