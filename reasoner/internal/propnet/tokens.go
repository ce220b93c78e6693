package propnet

import (
	"slices"

	"throng/internal/circuit"
	"throng/reasoner/internal/budget"
)

// A token is a relation of which at most one fact holds at a time, such as the place of a
// ship. Grounding takes a move that is legal in one place to be legal in all, and so lets
// the ship sail off the board. Following it from place to place finds where it can get to.

// Only large relations repay the search, and only among few joint moves.
const minPlaces, maxJointMoves = 256, 1024

// confineTokens makes the facts that no token reaches false for good.
func confineTokens(meter *budget.Meter, net *circuit.Network) {
	relations := map[string][]*circuit.Fact{}
	for i, fact := range net.Facts {
		name := fact.Term.Name()
		relations[name] = append(relations[name], &net.Facts[i])
	}
	var unreached []*circuit.Fact
	for _, places := range relations {
		if len(places) >= minPlaces {
			unreached = append(unreached, unreachedOf(meter, net, places)...)
		}
	}
	for _, fact := range unreached {
		fact.Next = circuit.False
	}
}

// unreachedOf returns nothing unless it proves that the facts are a token's places.
func unreachedOf(meter *budget.Meter, net *circuit.Network, places []*circuit.Fact) []*circuit.Fact {
	// The token may also be nowhere.
	reached, found := []*circuit.Fact{nil}, map[*circuit.Fact]bool{}
	var wires []Wire
	for _, place := range places {
		if wires = append(wires, place.Next); place.Initial {
			reached, found[place] = append(reached, place), true
		}
	}
	if len(found) > 1 {
		return nil
	}
	read, joints := circuit.Support(net.Nodes, wires), 1
	var movers [][]circuit.Move
	for _, role := range net.Roles {
		if slices.ContainsFunc(role.Moves, func(m circuit.Move) bool { return read[m.Does.Node()] }) {
			if movers, joints = append(movers, role.Moves), joints*len(role.Moves); joints > maxJointMoves {
				return nil
			}
		}
	}
	moves := slices.Concat(movers...)
	for _, move := range moves {
		wires = append(wires, move.Legal)
	}

	// Each case is a place that has been reached, and a joint move.
	c := newCases(net.Nodes, wires)
	for first, work := 0, 0; first < joints*len(reached); {
		if work += c.cost; work > maxCaseWork || !meter.Work(c.cost) {
			return nil
		}
		c.reset()
		for _, place := range places {
			c.deny(place.Now)
		}
		for _, move := range moves {
			c.deny(move.Does)
		}
		count := min(64, joints*len(reached)-first)
		for i := range count {
			number := first + i
			for _, choices := range movers {
				c.choose(choices[number%len(choices)].Does, 1<<i)
				number /= len(choices)
			}
			if place := reached[number]; place != nil {
				c.choose(place.Now, 1<<i)
			}
		}
		c.evaluate()
		legal, placed := uint64(1)<<count-1, uint64(0)
		for _, move := range moves {
			legal &= c.can[move.Does.Not()] | c.can[move.Legal]
		}
		for _, place := range places {
			arriving := c.can[place.Next] & legal
			if arriving&placed != 0 {
				return nil
			}
			if placed |= arriving; arriving != 0 && !found[place] {
				reached, found[place] = append(reached, place), true
			}
		}
		first += count
	}
	return slices.DeleteFunc(places, func(place *circuit.Fact) bool { return found[place] })
}
