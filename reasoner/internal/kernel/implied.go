package kernel

import (
	"slices"

	"throng/internal/circuit"
	"throng/reasoner/internal/propnet"
)

// A guard may be hidden. Each term of a sum may ask, deep down, for one of the same two
// facts, such as that one role or the other owns a group. The sum then needs that too.

// either lists up to two late facts of which a wire needs one. It is all False if there are none.
type either [2]circuit.Wire

// exposeGuards makes each large sum that needs one of two late facts say so.
func (g *Game) exposeGuards(graph *propnet.Graph) *propnet.Graph {
	if g.opening == nil || graph.Err() != nil {
		return graph
	}
	needs, uses, found := make([]either, 2*len(graph.Nodes)), graph.Uses(), false
	for _, fact := range g.Net.Facts {
		if !g.opening.Can(fact.Now) && uses[fact.Now.Node()] >= minBlock/2 {
			needs[fact.Now][0] = fact.Now
		}
	}
	exposes := func(n int) bool {
		return len(graph.Nodes[n]) >= minBlock/2 && needs[circuit.WireOf(n).Not()] != either{}
	}
	for n := graph.Inputs(); n < len(graph.Nodes); n++ {
		w := circuit.WireOf(n)
		if at := slices.IndexFunc(graph.Nodes[n], func(in circuit.Wire) bool { return needs[in] != either{} }); at >= 0 {
			needs[w] = needs[graph.Nodes[n][at]]
		}
		needs[w.Not()] = neededBySum(graph.Nodes[n], needs)
		found = found || exposes(n)
	}
	if !found {
		return graph
	}
	r := graph.Rewrite(0)
	return r.Run(func(n int) circuit.Wire {
		if facts := needs[circuit.WireOf(n).Not()]; exposes(n) {
			return r.And(r.Or(facts[:]...), r.Copy(n).Not()).Not()
		}
		return r.Copy(n)
	})
}

// neededBySum is given the inverses of a sum's terms.
func neededBySum(inputs []circuit.Wire, needs []either) either {
	var facts []circuit.Wire
	for _, in := range inputs {
		if needs[in.Not()] == (either{}) {
			return either{}
		}
		for _, fact := range needs[in.Not()] {
			if fact != circuit.False && !slices.Contains(facts, fact) {
				facts = append(facts, fact)
			}
		}
		if len(facts) > len(either{}) {
			return either{}
		}
	}
	return either(append(facts, circuit.False, circuit.False))
}
