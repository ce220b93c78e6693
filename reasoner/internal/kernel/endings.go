package kernel

import (
	"slices"

	"throng/internal/circuit"
	"throng/reasoner/internal/budget"
	"throng/reasoner/internal/propnet"
)

// endings returns wires of which one is true exactly when the game is over in
// this phase. A way to end that rests only on facts which the step before left
// alone, such as a line of the role that did not move, would have ended the
// game then, and is left out.
func (g *Game) endings(limits budget.Limits, phase int) []circuit.Wire {
	if len(g.Phases) == 1 || phase == 0 && g.overAtStart() {
		return []circuit.Wire{g.Net.Terminal}
	}
	var nexts []circuit.Wire
	var facts []circuit.Fact
	ending := circuit.Support(g.Net.Nodes, []circuit.Wire{g.Net.Terminal})
	for _, fact := range g.Net.Facts {
		if ending[fact.Now.Node()] {
			facts, nexts = append(facts, fact), append(nexts, fact.Next)
		}
	}
	before := propnet.Extract(limits, g.Net, g.Phases[(phase+len(g.Phases)-1)%len(g.Phases)], nexts)
	changed := make([]bool, len(g.Net.Nodes))
	for i, fact := range facts {
		changed[fact.Now.Node()] = before.Err() != nil || before.Outputs[i] != fact.Now
	}
	for n, inputs := range g.Net.Nodes {
		changed[n] = changed[n] || slices.ContainsFunc(inputs, func(w circuit.Wire) bool { return changed[w.Node()] })
	}

	// sift splits a disjunction only as far as that finds something to leave out.
	sifted := map[circuit.Wire]bool{}
	var sift func(w circuit.Wire, into []circuit.Wire) (kept []circuit.Wire, whole bool)
	sift = func(w circuit.Wire, into []circuit.Wire) ([]circuit.Wire, bool) {
		if !changed[w.Node()] && w != circuit.True {
			return into, false
		}
		start, whole := len(into), true
		if w.Inverted() && !sifted[w] {
			sifted[w] = true
			for _, part := range g.Net.Nodes[w.Node()] {
				var intact bool
				into, intact = sift(part.Not(), into)
				whole = whole && intact
			}
		}
		if whole {
			return append(into[:start], w), true
		}
		return into, false
	}
	kept, _ := sift(g.Net.Terminal, nil)
	return kept
}

func (g *Game) overAtStart() bool {
	holds := make([]bool, len(g.Net.Nodes))
	for _, fact := range g.Net.Facts {
		holds[fact.Now.Node()] = fact.Initial
	}
	fails := func(w circuit.Wire) bool { return holds[w.Node()] == w.Inverted() }
	for n, inputs := range g.Net.Nodes {
		holds[n] = holds[n] || len(inputs) > 0 && !slices.ContainsFunc(inputs, fails)
	}
	return !fails(g.Net.Terminal)
}
