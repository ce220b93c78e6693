package kernel

import (
	"throng/internal/circuit"
	"throng/reasoner/internal/budget"
	"throng/reasoner/internal/lanes"
	"throng/reasoner/internal/propnet"
)

// lower returns a kernel, and a function that gives a graph's outputs in it one after
// another. Facts are read from one run of planes, and the graph's last inputs from End on.
func (g *Game) lower(limits budget.Limits, graph *propnet.Graph, facts lanes.Plane, lastInputs int) (*lanes.Kernel, func() lanes.Bit, error) {
	if graph = graph.Share(); graph.Err() != nil {
		return nil, nil, graph.Err()
	}
	k, done := lanes.NewKernel(limits, g.Random), 0
	l := newLowering(k, graph, func(node int) lanes.Bit {
		if node <= len(g.Net.Facts) {
			return k.Read(facts + lanes.Plane(node-1))
		}
		return k.Read(g.End + lanes.Plane(node-graph.Inputs()+lastInputs))
	})
	return k, func() lanes.Bit { done++; return l.bit(graph.Outputs[done-1]) }, nil
}

// write returns a kernel that writes a graph's outputs, for the facts in State, to these planes.
func (g *Game) write(limits budget.Limits, graph *propnet.Graph, lastInputs int, planes ...lanes.Plane) (*lanes.Kernel, error) {
	k, next, err := g.lower(limits, graph, g.State, lastInputs)
	if err != nil {
		return nil, err
	}
	for _, plane := range planes {
		k.Write(plane, next())
	}
	return k, nil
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
	return g.write(limits, propnet.Extract(limits, g.Net, nil, []circuit.Wire{g.Net.Terminal}).Optimise(), 0, g.Terminal)
}

// Wires writes some wires of an extension of the network to the planes from End on.
func (g *Game) Wires(limits budget.Limits, nodes [][]circuit.Wire, wires []circuit.Wire) (*lanes.Kernel, error) {
	extended := *g.Net
	extended.Nodes = nodes
	return g.write(limits, propnet.Extract(limits, &extended, nil, wires), 0, planesFrom(g.End, len(wires))...)
}

// Score writes Goal and GoalFaults for the facts in Work.
func (g *Game) Score(limits budget.Limits) (*lanes.Kernel, error) {
	k, next, err := g.lower(limits, propnet.Extract(limits, g.Net, nil, g.goalWires()), g.Work, 0)
	if err != nil {
		return nil, err
	}
	var none, several, bad lanes.Bit
	for i, role := range g.Net.Roles {
		layout := g.Roles[i]
		digits, lower := make([]lanes.Bit, len(layout.Worth)), lanes.False
		for _, goal := range role.Goals {
			holds := next()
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
	return k, nil
}

// Restart copies State to Work in the lanes that are Starting, and sets them Running.
func (g *Game) Restart(limits budget.Limits) (*lanes.Kernel, error) {
	k := lanes.NewKernel(limits, g.Random)
	starting := k.Read(g.Starting)
	for i, fact := range g.Net.Facts {
		if g.relevant[fact.Now.Node()] {
			work := g.Work + lanes.Plane(i)
			k.Write(work, k.Mux(starting, k.Read(g.State+lanes.Plane(i)), k.Read(work)))
		}
	}
	k.Write(g.Running, k.Or(k.Read(g.Running), starting))
	return k, k.Err()
}
