package propnet

import (
	"cmp"
	"slices"

	"throng/internal/circuit"
	"throng/internal/engine"
	"throng/reasoner/internal/budget"
	"throng/reasoner/internal/ground"
)

// Build returns the circuit of a ground game.
func Build(limits budget.Limits, p *ground.Program) (*circuit.Network, error) {
	net, err := translate(limits, p)
	if err != nil {
		return nil, err
	}
	depths := make([]int32, len(net.Nodes))
	for n, inputs := range net.Nodes {
		for _, w := range inputs {
			depths[n] = max(depths[n], depths[w.Node()]+1)
		}
	}
	if slices.Max(depths) > maxDepth {
		return nil, errTooDeep
	}
	confineTokens(limits.Meter(1), net)
	return dropConstants(limits, net)
}

// Optimise returns a smaller network in place of the one given.
func Optimise(limits budget.Limits, net *circuit.Network) (*circuit.Network, error) {
	whole := view(limits, net, outputsOf(net).List())
	whole.Choices = choicesOf(net, nil)
	net, err := replaceGates(net, assumeLegal(whole, net).Optimise())
	if err != nil {
		return nil, err
	}
	return dropConstants(limits, net)
}

func translate(limits budget.Limits, p *ground.Program) (*circuit.Network, error) {
	inputs := 1 + len(p.Facts)
	for _, role := range p.Roles {
		inputs += len(role.Moves)
	}
	t := newTranslator(NewGraph(limits, inputs, len(p.Heads)/2), p)
	net := &circuit.Network{Roles: make([]circuit.Role, len(p.Roles))}
	inputs = 0
	input := func(a ground.Atom) Wire {
		inputs++
		t.settle(a, circuit.WireOf(inputs))
		return circuit.WireOf(inputs)
	}
	for _, fact := range p.Facts {
		net.Facts = append(net.Facts, circuit.Fact{Term: fact.Term, Initial: fact.Initial, Now: input(fact.True)})
	}
	for i, from := range p.Roles {
		role := &net.Roles[i]
		role.Name, role.Chance = from.Name, from.Chance
		for _, move := range from.Moves {
			role.Moves = append(role.Moves, circuit.Move{Term: move.Term, Does: input(move.Does), Legal: t.wire(move.Legal)})
		}
		for _, goal := range from.Goals {
			value, sound := engine.GoalValue(goal.Term)
			role.Goals = append(role.Goals, circuit.Goal{Value: value, Bad: !sound, Holds: t.wire(goal.Holds)})
		}
		slices.SortStableFunc(role.Goals, func(a, b circuit.Goal) int { return cmp.Compare(a.Value, b.Value) })
	}
	if p.Exclusive != nil {
		t.assumeExclusive(net, p.Exclusive)
	}
	net.Terminal = t.wire(p.Terminal)
	// What rests on the joint move comes last, once every move has its input.
	for i, fact := range p.Facts {
		net.Facts[i].Next = t.wire(fact.Next)
	}
	for i, from := range p.Roles {
		for _, percept := range from.Percepts {
			net.Roles[i].Percepts = append(net.Roles[i].Percepts, circuit.Percept{Term: percept.Term, Sees: t.wire(percept.Holds)})
		}
	}
	net.Nodes = t.Nodes
	return net, t.Err()
}

// replaceGates gives a network the gates of a graph made for its outputs.
func replaceGates(net *circuit.Network, g *Graph) (*circuit.Network, error) {
	if g.Err() != nil {
		return nil, g.Err()
	}
	net.Nodes = outputsOf(net).Follow(g).Nodes
	return net, nil
}

// Size counts the two-input gates of a whole network.
func Size(net *circuit.Network) int { return view(budget.Limits{}, net, outputsOf(net).List()).Size() }

func view(limits budget.Limits, net *circuit.Network, outputs []Wire) *Graph {
	return &Graph{Meter: limits.Meter(graphParts), Nodes: net.Nodes, Outputs: outputs, limits: limits, inputs: firstGate(net)}
}

func firstGate(net *circuit.Network) int {
	inputs := 1 + len(net.Facts)
	for _, role := range net.Roles {
		inputs += len(role.Moves)
	}
	return inputs
}

// Extract returns the part of a network that computes these wires, simplified
// by what is known in a phase if one is given. Inputs keep their numbers.
func Extract(limits budget.Limits, net *circuit.Network, phase *Phase, outputs []Wire) *Graph {
	r := view(limits, net, outputs).Rewrite(0)
	if r.Choices = choicesOf(net, phase); phase == nil {
		return r.Run(r.Copy)
	}
	for n := range r.inputs {
		r.image[n] = phase.Simplify(circuit.WireOf(n))
	}
	return r.Run(func(node int) Wire {
		if w := phase.Simplify(circuit.WireOf(node)); w.Node() == 0 {
			return w
		}
		return r.Copy(node)
	})
}

func choicesOf(net *circuit.Network, phase *Phase) [][]Wire {
	choices := make([][]Wire, len(net.Roles))
	for i, role := range net.Roles {
		for _, move := range role.Moves {
			if phase == nil || phase.Can(move.Does) {
				choices[i] = append(choices[i], move.Does)
			}
		}
	}
	return choices
}

// dropConstants removes the facts that never change, and the moves, goals and percepts that never occur.
func dropConstants(limits budget.Limits, net *circuit.Network) (*circuit.Network, error) {
	meter := limits.Meter(1)
	phase := analyse(meter, net, 1)[0]
	if meter.Err() != nil {
		return nil, meter.Err()
	}
	kept := &circuit.Network{Always: net.Always, Terminal: net.Terminal}
	var inputs []Wire
	keep := func(old Wire) Wire {
		inputs = append(inputs, old)
		return circuit.WireOf(len(inputs))
	}
	for _, fact := range net.Facts {
		if now := phase.Simplify(fact.Now); now == circuit.True {
			kept.Always = append(kept.Always, fact.Term)
		} else if now != circuit.False {
			fact.Now = keep(fact.Now)
			kept.Facts = append(kept.Facts, fact)
		}
	}
	for _, role := range net.Roles {
		var moves []circuit.Move
		for _, move := range role.Moves {
			if phase.Can(move.Does) {
				move.Does = keep(move.Does)
				moves = append(moves, move)
			}
		}
		role.Moves = moves
		role.Goals = slices.DeleteFunc(role.Goals, func(goal circuit.Goal) bool { return !phase.Can(goal.Holds) })
		role.Percepts = slices.DeleteFunc(role.Percepts, func(percept circuit.Percept) bool { return !phase.Can(percept.Sees) })
		kept.Roles = append(kept.Roles, role)
	}
	old := view(limits, net, outputsOf(kept).List())
	r := old.rewrite(1 + len(inputs))
	for n := range old.inputs {
		r.image[n] = phase.Simplify(circuit.WireOf(n))
	}
	for i, w := range inputs {
		r.Set(w, circuit.WireOf(i+1))
	}
	return replaceGates(kept, r.Run(r.Copy))
}
