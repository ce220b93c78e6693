package kernel

import (
	"slices"

	"throng/internal/circuit"
	"throng/reasoner/internal/budget"
	"throng/reasoner/internal/lanes"
	"throng/reasoner/internal/propnet"
)

// Apply writes Sees for the joint moves that are played, and moves State on by them. It leaves the planes from end on free.
func (g *Game) Apply(limits budget.Limits) (k *lanes.Kernel, played Played, end lanes.Plane, err error) {
	var wires []circuit.Wire
	var sees []lanes.Plane
	for i, role := range g.Net.Roles {
		for p, percept := range role.Percepts {
			wires, sees = append(wires, percept.Sees), append(sees, g.Roles[i].Sees+lanes.Plane(p))
		}
	}
	for _, fact := range g.Net.Facts {
		wires = append(wires, fact.Next)
	}
	graph, sets := readSets(propnet.Extract(limits, g.Net, nil, wires))
	l, err := g.lower(limits, g.exposeGuards(graph), g.State)
	if err != nil {
		return nil, played, 0, err
	}
	played, places := g.encode(sets)
	readFact := l.input
	l.input = func(node int) lanes.Bit {
		if set := node - l.graph.Inputs() + len(places); set >= 0 {
			return decode(l.Kernel, places[set])
		}
		return readFact(node)
	}
	for i, plane := range sees {
		l.Write(plane, l.bit(l.graph.Outputs[i]))
	}
	var updates []update
	for fact, next := range l.graph.Outputs[len(sees):] {
		updates = append(updates, update{fact, next})
	}
	write := func(updates []update, _ lanes.Bit) {
		for _, u := range updates {
			l.Write(g.State+lanes.Plane(u.fact), l.bit(u.next))
		}
	}
	k, end = l.Kernel, played.End
	if plan := g.planGuards(l, updates); plan != nil {
		end = plan.writeBlocks(l, g.State, end, lanes.True, write)
	} else {
		write(updates, lanes.True)
	}
	return k, played, end, nil
}

// maxSets keeps a move that many gates read, such as a pass, from needing a field for each.
const maxSets = 16

// readSets rewrites a graph to read new inputs in place of moves. Where a role has many, a gate
// such as "no move from this square" gets one input. Any other move is a set by itself.
func readSets(graph *propnet.Graph) (*propnet.Graph, []moveSet) {
	var sets []moveSet
	inputs := map[string]circuit.Wire{}
	inputFor := func(role int, moves ...circuit.Wire) circuit.Wire {
		key := keyOf(moves)
		if inputs[key] == circuit.False {
			inputs[key] = circuit.WireOf(graph.Inputs() + len(sets))
			set := moveSet{role: role}
			for _, w := range moves {
				set.moves = append(set.moves, w.Node()-graph.Choices[role][0].Node())
			}
			sets = append(sets, set)
		}
		return inputs[key]
	}

	// rest and unplayed split the inputs of each gate into old wires and new ones.
	rest, unplayed := slices.Clone(graph.Nodes), map[int][]circuit.Wire{}
	uses, inSets, alone := graph.Uses(), make([]int32, graph.Inputs()), map[circuit.Wire]circuit.Wire{}
	for role, moves := range graph.Choices {
		joins := func(w circuit.Wire) bool {
			return w.Inverted() && moves[0] <= w.Not() && w.Not() <= moves[len(moves)-1] && uses[w.Node()] <= maxSets
		}
		for n := graph.Inputs(); n < len(rest) && len(moves) >= manyMoves && graph.Work(1); n++ {
			var set []circuit.Wire
			for _, w := range rest[n] {
				if uses[n] > 0 && joins(w) {
					set = append(set, w.Not())
					inSets[w.Node()]++
				}
			}
			if set != nil {
				rest[n], unplayed[n] = slices.DeleteFunc(slices.Clone(rest[n]), joins), append(unplayed[n], inputFor(role, set...).Not())
			}
		}
		for _, w := range moves {
			if uses[w.Node()] > inSets[w.Node()] {
				alone[w] = inputFor(role, w)
			}
		}
	}
	r := graph.Rewrite(len(inputs))
	for move, input := range alone {
		r.Set(move, input)
	}
	return r.Run(func(n int) circuit.Wire { return r.And(append(r.OfAll(rest[n]), unplayed[n]...)...) }), sets
}
