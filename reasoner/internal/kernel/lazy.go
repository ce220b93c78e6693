package kernel

import (
	"slices"

	"throng/internal/circuit"
	"throng/reasoner/internal/lanes"
	"throng/reasoner/internal/propnet"
)

// A game may end when neither role can move. Whether the mover can is known anyway, and it
// nearly always can. So the rest of such a test is a block, which is skipped unless some lane needs it.

// minLazy is how many gates repay passing the moves' wires through memory.
const minLazy = 256

// triedEndings bounds the search, which passes over the graph for each.
const triedEndings = 16

// lazyEnding is a way to end the game, as a conjunction of two parts.
type lazyEnding struct {
	node, facts int
	// The choosers need the wires of the guard too.
	guard, rest []circuit.Wire
	// shared lists the gates that the rest has in common with other outputs.
	shared []int
}

// findLazyEnding returns nil if no ending has so many gates to skip. The first nodes after the constant are facts.
func findLazyEnding(graph *propnet.Graph, wires *stepWires, facts, minGates int) *lazyEnding {
	endings := []circuit.Wire{wires.terminal.Not()}
	if wires.terminal.Inverted() {
		endings = graph.Nodes[wires.terminal.Node()]
	}
	var roots []circuit.Wire
	for i := range wires.censuses {
		wires.censuses[i].eachWire(func(w *circuit.Wire) { roots = append(roots, *w) })
	}
	counted, uses := circuit.Support(graph.Nodes, roots), graph.Uses()
	for _, going := range endings[:min(len(endings), triedEndings)] {
		e := &lazyEnding{node: going.Node(), facts: facts}
		for _, w := range graph.Nodes[e.node] {
			if counted[w.Node()] && w.Node() >= graph.Inputs() {
				e.guard = append(e.guard, w)
			} else {
				e.rest = append(e.rest, w)
			}
		}
		if !going.Inverted() || uses[e.node] > 1 || uses[wires.terminal.Node()] > 1 || e.guard == nil {
			continue
		}
		// A guard that asks much less than the rest is likely to hold in some lane.
		if gates := e.measure(graph, uses); gates >= minGates && countWires(graph.Nodes, circuit.Support(graph.Nodes, e.guard)) >= gates {
			return e
		}
	}
	return nil
}

// measure sets shared, and counts the gates that only the rest needs. It gives 0 if the ending has to wait for a chooser.
func (e *lazyEnding) measure(graph *propnet.Graph, uses []int32) (gates int) {
	if slices.Contains(circuit.Support(graph.Nodes, []circuit.Wire{circuit.WireOf(e.node)})[1+e.facts:graph.Inputs()], true) {
		return 0
	}
	inside := make([]int32, len(uses))
	for _, w := range e.rest {
		inside[w.Node()]++
	}
	for n := e.node - 1; n >= graph.Inputs(); n-- {
		switch {
		case inside[n] == 0:
		case inside[n] < uses[n]:
			e.shared = append(e.shared, n)
		default:
			gates += len(graph.Nodes[n]) - 1
			for _, w := range graph.Nodes[n] {
				inside[w.Node()]++
			}
		}
	}
	return gates
}

// write leaves a lowering in a new kernel, in which the ending is known for the running lanes. It takes planes from end on.
func (e *lazyEnding) write(l *lowering, facts, running lanes.Plane, end *lanes.Plane) {
	w := (&guards{factCount: e.facts}).newWriter(l, facts, end)
	guard, ended := w.keep(w.And(w.conjunction(e.guard), w.Read(running))), w.keep(lanes.False)
	for _, n := range e.shared {
		w.bit(circuit.WireOf(n))
	}
	w.then(guard)
	w.Write(ended, w.And(w.conjunction(e.rest), w.Read(guard)))
	w.then(lanes.Ones)
	w.earlier[e.node] = &carried{plane: ended}
}
