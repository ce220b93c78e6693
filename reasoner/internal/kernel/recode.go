package kernel

import (
	"maps"
	"slices"

	"throng/internal/circuit"
	"throng/reasoner/internal/propnet"
)

// Between the steps of a playout, Work holds some facts in the code of an alphabet. A step is planned
// for the facts, and turned over to the code last. Facts that goals read stay as they are.

// code has the alphabet of each fact's node that is in one.
type code map[int]*alphabet

// meaning returns the set for which a fact's wire holds.
func (a *alphabet) meaning(w circuit.Wire) letters {
	set := letters(1) << slices.Index(a.facts, w.Node()-1)
	if w.Inverted() {
		return a.all() &^ set
	}
	return set
}

// wires turns wires of the planes' numbers into those of their facts.
func (a *alphabet) wires(planes []circuit.Wire) (wires []circuit.Wire) {
	for _, w := range planes {
		wires = append(wires, circuit.WireOf(1+a.facts[w.Node()])^w&1)
	}
	return wires
}

// findCode takes as alphabets the rivals that a legal rule denies together, the fewest first.
func (g *Game) findCode(read []bool) code {
	var denied [][]int
	for n, inputs := range g.Net.Nodes {
		var nodes []int
		for i := 0; read[n] && i < len(inputs) && len(nodes) <= maxLetters; i++ {
			if w := inputs[i]; w.Inverted() && g.Rivals[w.Node()] != nil {
				nodes = append(nodes, w.Node())
			}
		}
		if len(nodes) > 1 && len(nodes) <= maxLetters {
			denied = append(denied, nodes)
		}
	}
	slices.SortStableFunc(denied, func(a, b []int) int { return len(a) - len(b) })
	c, asked := code{}, map[*alphabet][]letters{}
	for _, nodes := range denied {
		if !slices.ContainsFunc(nodes, func(n int) bool { return c[n] != nil || !g.mayJoin(n, nodes) }) {
			a := &alphabet{}
			for _, n := range nodes {
				a.facts, c[n] = append(a.facts, n-1), a
			}
		}
	}
	for a, sets := range c.alike(g.Net, read) {
		// Every role's moves are likely to ask for the whole.
		asked[a] = append(sets, a.all()&^noLetter, a.all()&^noLetter)
	}
	known := map[string][]letters{}
	for a, sets := range asked {
		var fixed letters
		for i, fact := range a.facts {
			if g.scored[1+fact] {
				fixed |= 1 << i
			}
		}
		key := keyOf(append(sets, fixed))
		if _, ok := known[key]; !ok {
			known[key] = chooseSets(len(a.facts), fixed, sets)
		}
		a.planes = known[key]
	}
	maps.DeleteFunc(c, func(_ int, a *alphabet) bool { return a.planes == nil })
	return c
}

// mayJoin reports whether a fact is a rival of the others, and is kept up by every step.
func (g *Game) mayJoin(node int, others []int) bool {
	fact := circuit.WireOf(node)
	return !slices.ContainsFunc(others, func(n int) bool { return n != node && !propnet.Contains(g.Rivals[n], fact) }) && g.keptUp(fact)
}

// alike returns the sets of facts that the marked gates ask for beside the same other inputs.
func (c code) alike(net *circuit.Network, read []bool) map[*alphabet][]letters {
	type use struct {
		*alphabet
		others string
	}
	uses, sets := map[use]letters{}, map[*alphabet][]letters{}
	for n, inputs := range net.Nodes {
		if at := slices.IndexFunc(inputs, func(w circuit.Wire) bool { return !w.Inverted() && c[w.Node()] != nil }); read[n] && at >= 0 {
			a := c[inputs[at].Node()]
			uses[use{a, keyOf(inputs[:at]) + keyOf(inputs[at+1:])}] |= a.meaning(inputs[at])
		}
	}
	for u, set := range uses {
		if at, has := slices.BinarySearch(sets[u.alphabet], set); !has {
			sets[u.alphabet] = slices.Insert(sets[u.alphabet], at, set)
		}
	}
	return sets
}

// held lists the facts whose union a fact's plane of Work holds.
func (c code) held(fact int) (facts []int) {
	a := c[1+fact]
	if a == nil {
		return []int{fact}
	}
	for i, other := range a.facts {
		if a.planes[slices.Index(a.facts, fact)]>>i&1 == 1 {
			facts = append(facts, other)
		}
	}
	return facts
}

// encode turns the updates of facts into those of planes.
func (c code) encode(graph *propnet.Graph, updates []update) (coded []update) {
	next := map[int]circuit.Wire{}
	for _, u := range updates {
		next[u.fact] = u.next
	}
	for _, u := range updates {
		switch held := c.held(u.fact); len(held) {
		case 0:
		case 1:
			coded = append(coded, u)
		default:
			// The facts' frame rules are alike, and become one.
			var products [][]circuit.Wire
			for _, fact := range held {
				for _, unmet := range inputsOf(graph, next[fact].Not()) {
					products = append(products, inputsOf(graph, unmet.Not()))
				}
			}
			coded = append(coded, update{u.fact, graph.SumOfProducts(products)})
		}
	}
	return coded
}

// inputsOf opens one gate and no more, so that what the frame rules share stays whole. Any other wire stands for itself.
func inputsOf(graph *propnet.Graph, w circuit.Wire) []circuit.Wire {
	if w.Inverted() || w.Node() < graph.Inputs() {
		return []circuit.Wire{w}
	}
	return graph.Nodes[w.Node()]
}

// decode rewrites a graph that reads facts to read the planes that hold them.
func (c code) decode(graph *propnet.Graph) *propnet.Graph {
	if len(c) == 0 || graph.Err() != nil {
		return graph
	}
	// A meaning is that of a wire which rests on one alphabet alone.
	type meaning struct {
		*alphabet
		set letters
	}
	r, meanings := graph.Rewrite(0), make([]meaning, len(graph.Nodes))
	spelt := func(m meaning) []circuit.Wire {
		sum, _ := m.spell(m.set)
		if len(sum) == 1 {
			return m.wires(sum[0])
		}
		var terms []circuit.Wire
		for _, product := range sum {
			terms = append(terms, r.And(m.wires(product)...))
		}
		return []circuit.Wire{r.Or(terms...)}
	}
	for _, n := range slices.Sorted(maps.Keys(c)) {
		meanings[n] = meaning{c[n], c[n].meaning(circuit.WireOf(n))}
		r.Set(circuit.WireOf(n), r.And(spelt(meanings[n])...))
	}
	return r.Run(func(node int) circuit.Wire {
		var inputs []circuit.Wire
		var parts []meaning
		places := map[*alphabet]int{}
		for _, w := range graph.Nodes[node] {
			m := meanings[w.Node()]
			if m.alphabet == nil {
				inputs = append(inputs, r.Of(w))
				continue
			}
			if w.Inverted() {
				m.set ^= m.all()
			}
			if at, seen := places[m.alphabet]; seen {
				parts[at].set &= m.set
			} else {
				places[m.alphabet], parts = len(parts), append(parts, m)
			}
		}
		if len(parts) == 1 && inputs == nil {
			meanings[node] = parts[0]
		}
		for _, m := range parts {
			inputs = append(inputs, spelt(m)...)
		}
		return r.And(inputs...)
	})
}

// Recoded reports whether Work holds anything but a plane for each fact.
func (g *Game) Recoded() bool { return len(g.code) > 0 }

// contrary returns products of planes of which one holds just if some of these facts, plain or inverted, does not.
func (c code) contrary(facts []circuit.Wire) (sum [][]circuit.Wire) {
	for _, w := range facts {
		a := c[w.Node()]
		if a == nil {
			sum = append(sum, []circuit.Wire{w.Not()})
			continue
		}
		products, _ := a.spell(a.meaning(w.Not()))
		for _, product := range products {
			sum = append(sum, a.wires(product))
		}
	}
	return sum
}
