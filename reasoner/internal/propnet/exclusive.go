package propnet

import (
	"slices"

	"throng/internal/circuit"
	"throng/internal/term"
)

// A goal may search every way to finish a board, though at the step that it names most
// squares are known to be empty. Below a gate that needs one fact, the facts that
// cannot hold beside it are taken to be false.

// exclusionCost is what asking about two facts counts as, in gates.
const exclusionCost = 100

type excluder struct {
	*Graph
	facts     []circuit.Fact
	exclusive func(a, b term.Term) bool
	// kept marks what the moves need too, where a second form would only add gates.
	kept []bool
	// images holds the new wire for a node, given a fact's wire or True.
	images    map[[2]Wire]Wire
	allowance int
}

// assumeExclusive simplifies the goals of a network whose gates are in the graph.
func (g *Graph) assumeExclusive(net *circuit.Network, exclusive func(a, b term.Term) bool) {
	var legal []Wire
	for _, role := range net.Roles {
		for _, move := range role.Moves {
			legal = append(legal, move.Legal)
		}
	}
	e := excluder{g, net.Facts, exclusive, circuit.Support(g.Nodes, legal), map[[2]Wire]Wire{}, 1_000_000}
	for _, role := range net.Roles {
		for i := range role.Goals {
			role.Goals[i].Holds = e.given(circuit.True, role.Goals[i].Holds)
		}
	}
}

func (e *excluder) isFact(w Wire) bool {
	return !w.Inverted() && w.Node() > 0 && w.Node() <= len(e.facts)
}

// given returns a wire that is equal to w wherever the fact holds.
func (e *excluder) given(fact, w Wire) Wire {
	if w.Inverted() {
		return e.given(fact, w.Not()).Not()
	}
	image, known := e.images[[2]Wire{fact, w}]
	if e.allowance--; known {
		return image
	}
	switch image = w; {
	case e.allowance < 0 || !e.Work(1):
		return w
	case e.isFact(w) && e.isFact(fact) && w != fact:
		if e.allowance -= exclusionCost; e.exclusive(e.facts[fact.Node()-1].Term, e.facts[w.Node()-1].Term) {
			image = circuit.False
		}
	case w.Node() >= e.inputs && !e.kept[w.Node()]:
		image = e.gateGiven(fact, slices.Clone(e.Nodes[w.Node()]))
	}
	e.images[[2]Wire{fact, w}] = image
	return image
}

func (e *excluder) gateGiven(fact Wire, inputs []Wire) Wire {
	if at := slices.IndexFunc(inputs, e.isFact); at >= 0 && fact == circuit.True {
		fact = inputs[at]
	}
	for i, w := range inputs {
		if inputs[i] = e.given(fact, w); inputs[i] == circuit.False {
			return circuit.False
		}
	}
	return e.And(inputs...)
}
