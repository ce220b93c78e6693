package kernel

import (
	"slices"

	"throng/internal/circuit"
	"throng/reasoner/internal/budget"
	"throng/reasoner/internal/lanes"
	"throng/reasoner/internal/propnet"
)

// lower starts a kernel for a graph, whose facts are read from a run of planes.
func (g *Game) lower(limits budget.Limits, graph *propnet.Graph, facts lanes.Plane) (*lowering, error) {
	if graph = graph.Share(); graph.Err() != nil {
		return nil, graph.Err()
	}
	l := newLowering(lanes.NewKernel(limits, g.Random), graph, nil)
	l.input = func(node int) lanes.Bit { return l.Read(facts + lanes.Plane(node-1)) }
	return l, nil
}

// write returns a kernel that writes a graph's outputs, for the facts in State, to these planes.
func (g *Game) write(limits budget.Limits, graph *propnet.Graph, planes ...lanes.Plane) (*lanes.Kernel, error) {
	l, err := g.lower(limits, graph, g.State)
	if err != nil {
		return nil, err
	}
	for i, plane := range planes {
		l.Write(plane, l.bit(l.graph.Outputs[i]))
	}
	return l.Kernel, nil
}

// planesFrom lists a run of planes.
func planesFrom(first lanes.Plane, count int) []lanes.Plane {
	planes := make([]lanes.Plane, count)
	for i := range planes {
		planes[i] = first + lanes.Plane(i)
	}
	return planes
}

// Ended writes Terminal. Where that asks whether any move is legal, it has no need
// of a wire for each, and the optimiser factors them.
func (g *Game) Ended(limits budget.Limits) (*lanes.Kernel, error) {
	return g.write(limits, propnet.Extract(limits, g.Net, nil, []circuit.Wire{g.Net.Terminal}).Refactor(), g.Terminal)
}

// Wires writes some wires of an extension of the network to the planes from End on.
func (g *Game) Wires(limits budget.Limits, nodes [][]circuit.Wire, wires []circuit.Wire) (*lanes.Kernel, error) {
	extended := *g.Net
	extended.Nodes = nodes
	return g.write(limits, propnet.Extract(limits, &extended, nil, wires).Refactor(), planesFrom(g.End, len(wires))...)
}

// Score writes Goal and GoalFaults for the facts in Work. Where that is cheap, it also ends the
// Running games that are over, which a step would notice only at the cost of a turn.
func (g *Game) Score(limits budget.Limits) (*lanes.Kernel, error) {
	k, err := g.lower(limits, propnet.Extract(limits, g.Net, nil, append(g.goalWires(), g.scoredEnding())), g.Work)
	if err != nil {
		return nil, err
	}
	outputs := k.graph.Outputs
	var none, several, bad lanes.Bit
	for i, role := range g.Net.Roles {
		layout := g.Roles[i]
		digits, lower := make([]lanes.Bit, len(layout.Worth)), lanes.False
		for _, goal := range role.Goals {
			holds := k.bit(outputs[0])
			outputs = outputs[1:]
			for d, worth := range layout.Worth {
				if worth == goal.Value || layout.binary && worth&goal.Value != 0 {
					digits[d] = k.Or(digits[d], k.And(holds, lower.Not()))
				}
			}
			if goal.Bad {
				bad = k.Or(bad, holds)
			}
			several, lower = k.Or(several, k.And(holds, lower)), k.Or(lower, holds)
		}
		if !role.Chance {
			none = k.Or(none, lower.Not())
		}
		for d, digit := range digits {
			k.Write(layout.Goal+lanes.Plane(d), digit)
		}
	}
	for i, fault := range []lanes.Bit{none, several, bad} {
		k.Write(g.GoalFaults+lanes.Plane(i), fault)
	}
	k.Write(g.AnyGoalFault, k.Or(none, k.Or(several, bad)))
	k.Write(g.Running, k.And(k.Read(g.Running), k.bit(outputs[0]).Not()))
	return k.Kernel, nil
}

// maxExtraEnding is how many wires the end may add to those of the goals.
const maxExtraEnding = 300

// scoredEnding returns the terminal wire if the goals need nearly all of it anyway, and otherwise False.
func (g *Game) scoredEnding() circuit.Wire {
	extra := circuit.Support(g.Net.Nodes, []circuit.Wire{g.Net.Terminal})
	for n, scored := range g.scored {
		extra[n] = extra[n] && !scored
	}
	// Steps do not keep up a fact that some phase is certain of, and may recode any other, unless it is scored.
	stale := func(f circuit.Fact) bool {
		return extra[f.Now.Node()] && (g.code[f.Now.Node()] != nil || !g.keptUp(f.Now))
	}
	if countWires(g.Net.Nodes, extra) > maxExtraEnding || slices.ContainsFunc(g.Net.Facts, stale) {
		return circuit.False
	}
	return g.Net.Terminal
}

// Restart copies State to Work in the lanes that are Starting, and sets them Running.
func (g *Game) Restart(limits budget.Limits) (*lanes.Kernel, error) {
	k := lanes.NewKernel(limits, g.Random)
	starting := k.Read(g.Starting)
	for i, fact := range g.Net.Facts {
		if held := g.code.held(i); g.relevant[fact.Now.Node()] && held != nil {
			work, loaded := g.Work+lanes.Plane(i), lanes.False
			for _, other := range held {
				loaded = k.Or(loaded, k.Read(g.State+lanes.Plane(other)))
			}
			k.Write(work, k.Mux(starting, loaded, k.Read(work)))
		}
	}
	k.Write(g.Running, k.Or(k.Read(g.Running), starting))
	return k, k.Err()
}
