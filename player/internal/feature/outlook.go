package feature

import (
	"context"
	"fmt"
	"slices"

	"throng/internal/circuit"
	"throng/internal/term"
)

const (
	// maxUsualExtra is how many more facts a usual case may need than the dearest move does at the least.
	maxUsualExtra = 2
	// A mode is one of this many facts.
	minModes, maxModes = 3, 16
)

// A mode is a fact that each move sets anew and that limits the next, such as the board to play on.
type mode struct {
	name term.Term
	// wires has the fact, and the inverses of the others.
	wires []circuit.Wire
}

// outlooks says how a role would stand if it were its turn, in each mode: whether it could win at once, whether it would have
// no safe move or only one, and whether one would make a threat. A move is safe if nobody else can then win at once.
func (d *designer) outlooks(ctx context.Context) (families []family) {
	if len(d.winning) == 0 || !d.canPlayInGates() {
		return nil
	}
	limit, clock := len(d.nodes)+d.spare, d.network.Clock()
	roles, wins := d.usualRoles(), make([]circuit.Wire, len(d.network.Roles))
	for r, role := range roles {
		for _, move := range role.Moves {
			wins[r] = d.or(wins[r], d.and(move.Legal, d.winning[move.Does]))
		}
	}
	for r, role := range roles {
		danger := d.or(slices.Concat(wins[:r], wins[r+1:])...)
		for _, moves := range kindsOfMove(role) {
			var f family
			turn := d.turnFor(moves)
			for _, m := range d.modes(moves, turn, clock) {
				if len(d.nodes) > limit || ctx.Err() != nil {
					return nil
				}
				for i, w := range d.outlook(moves, slices.Concat(turn, m.wires), wins[r], danger) {
					kind := fmt.Sprint([]string{"?can", "?lost", "?forced", "?attacks"}[i], len(symbols(moves[0].Term))-1)
					if relation := term.Term(moves[0].Term.Name()); w.Node() != 0 {
						f = append(f, input{term.New(kind, role.Name, relation, m.name), w, fmt.Sprint(kind, " ", role.Name, " ", relation)})
					}
				}
			}
			families = append(families, f)
		}
	}
	return families
}

// usualRoles leaves out of the moves' legality the rare cases that read much of the board, such as a free choice when one part is full.
func (d *designer) usualRoles() []circuit.Role {
	costs, rare, roles := d.costs(), map[circuit.Wire]circuit.Wire{}, slices.Clone(d.network.Roles)
	var dearest int32
	for _, w := range d.allLegality() {
		dearest = max(dearest, costs[w])
	}
	for w, cost := range costs {
		if cost > dearest+maxUsualExtra {
			rare[circuit.Wire(w)] = circuit.False
		}
	}
	usual := d.relaxing(rare)
	for r := range roles {
		roles[r].Moves = withLegality(roles[r].Moves, usual)
	}
	return roles
}

// outlook plays each of some moves in gates, supposing that some wires are true.
func (d *designer) outlook(moves []circuit.Move, supposed []circuit.Wire, wins, danger circuit.Wire) [4]circuit.Wire {
	now, safe, attacks := d.supposing(supposed), tally{}, circuit.False
	can := now(wins)
	for _, move := range moves {
		legal := now(move.Legal)
		if legal == circuit.False {
			continue
		}
		after := d.playing(move, now)
		isSafe := d.and(legal, after(danger).Not())
		safe, attacks = d.count(safe, isSafe), d.or(attacks, d.and(isSafe, after(can)))
	}
	return [4]circuit.Wire{can, d.and(can.Not(), safe.one.Not()), d.and(can.Not(), safe.two.Not()), d.and(can.Not(), attacks)}
}

// modes returns those that some moves' legality reads, or else one that supposes nothing.
func (d *designer) modes(moves []circuit.Move, turn []circuit.Wire, clock []bool) (modes []mode) {
	read := circuit.Support(d.nodes, legality(moves))
	for _, relation := range byRelation(d.facts, func(in input) term.Term { return in.name }) {
		if len(relation) < minModes || len(relation) > maxModes || !d.alternate(relation, clock) ||
			slices.ContainsFunc(relation, func(fact input) bool { return !read[fact.wire.Node()] || slices.Contains(turn, fact.wire) }) {
			continue
		}
		for i, fact := range relation {
			m := mode{name: fact.name}
			for _, other := range relation {
				m.wires = append(m.wires, other.wire.Not())
			}
			m.wires[i] = fact.wire
			modes = append(modes, m)
		}
	}
	if modes == nil {
		return []mode{{name: "?"}}
	}
	return modes
}

// alternate reports whether no two of some facts hold at once, and the moves often change which does.
func (d *designer) alternate(facts []input, clock []bool) bool {
	held, changes := tally{}, 0
	for _, fact := range facts {
		if held = d.count(held, fact.wire); !clock[fact.wire.Node()] {
			changes += d.of(fact.wire).changes()
		}
	}
	return d.of(held.two).count() == 0 && changes >= pairs/2
}
