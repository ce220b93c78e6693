package kernel

import (
	"slices"

	"throng/internal/circuit"
	"throng/reasoner/internal/propnet"
)

// Rivals say more of a move's conditions than the circuit does. A square that holds one of
// the opponent's pieces is not empty, and holds none of the mover's.

// denialDepth is how far below a condition its facts are looked for, and maxDenialWidth in how wide a gate.
const denialDepth, maxDenialWidth = 4, 16

// denials answers from a graph and the rivals of its facts.
type denials struct {
	graph  *propnet.Graph
	rivals map[int][]circuit.Wire
}

// denies reports whether a fact is false wherever a wire holds.
func (d denials) denies(w, fact circuit.Wire, depth int) bool {
	parts := d.graph.Nodes[w.Node()]
	switch {
	case len(parts) == 0:
		return w == fact.Not() || !w.Inverted() && propnet.Contains(d.rivals[w.Node()], fact)
	case depth == 0 || len(parts) > maxDenialWidth:
		return false
	case w.Inverted():
		return !slices.ContainsFunc(parts, func(part circuit.Wire) bool { return !d.denies(part.Not(), fact, depth-1) })
	}
	return slices.ContainsFunc(parts, func(part circuit.Wire) bool { return d.denies(part, fact, depth-1) })
}

// alternatives returns the facts of which a wire says that one holds, if that is all it says and each has rivals.
func (d denials) alternatives(w circuit.Wire) (facts []circuit.Wire) {
	if w.Inverted() {
		for _, part := range d.graph.Nodes[w.Node()] {
			facts = append(facts, part.Not())
		}
	} else {
		facts = append(facts, w)
	}
	if slices.ContainsFunc(facts, func(f circuit.Wire) bool { return f.Inverted() || d.rivals[f.Node()] == nil }) {
		return nil
	}
	return facts
}

// contraries returns a function that is given wires in turn, and returns some that cannot hold with each.
func (d denials) contraries() func(circuit.Wire) []circuit.Wire {
	// The earlier wires are filed under their first alternative.
	earlier := map[circuit.Wire][]circuit.Wire{}
	return func(w circuit.Wire) []circuit.Wire {
		contrary, facts := []circuit.Wire{w.Not()}, d.alternatives(w)
		if facts == nil || len(facts) > maxDenialWidth {
			return contrary
		}
		for _, rival := range d.rivals[facts[0].Node()] {
			for _, other := range earlier[rival] {
				if !slices.ContainsFunc(facts, func(f circuit.Wire) bool { return !d.denies(other, f, 1) }) {
					contrary = append(contrary, other)
				}
			}
		}
		earlier[facts[0]] = append(earlier[facts[0]], w)
		return contrary
	}
}

// dropUnchanged spares the facts that are cleared only by moves which are not legal beside them.
func (g *Game) dropUnchanged(graph *propnet.Graph, wires *stepWires) {
	d, legal := denials{graph, g.Rivals}, map[circuit.Wire]circuit.Wire{}
	for role, moves := range graph.Choices {
		for i, move := range moves {
			legal[move] = wires.legal[role][i]
		}
	}
	var keeps func(w, fact circuit.Wire, depth int) bool
	keeps = func(w, fact circuit.Wire, depth int) bool {
		if condition, isMove := legal[w.Not()]; isMove || w == fact {
			return w == fact || d.denies(condition, fact, denialDepth)
		}
		parts := graph.Nodes[w.Node()]
		return depth > 0 && !w.Inverted() && len(parts) > 0 && graph.Work(len(parts)) &&
			!slices.ContainsFunc(parts, func(part circuit.Wire) bool { return !keeps(part, fact, depth-1) })
	}
	for i, u := range wires.updates {
		if fact := g.Net.Facts[u.fact].Now; propnet.Contains(graph.Nodes[u.next.Node()], fact) && keeps(u.next, fact, denialDepth) {
			wires.updates[i].next = fact
		}
	}
}

// guard returns the atoms that hold wherever one of these products does: those that all
// have, and those that most have and the others imply.
func (p *products) guard(all [][]int) (guard []int) {
	atoms := slices.Sorted(slices.Values(slices.Concat(all...)))
	for len(atoms) > 0 {
		a := atoms[0]
		count, _ := slices.BinarySearch(atoms, a+1)
		atoms = atoms[count:]
		if count == len(all) || 2*count > len(all) && !slices.ContainsFunc(all, func(product []int) bool { return !p.implies(product, a) }) {
			guard = append(guard, a)
		}
	}
	return guard
}

// implies reports whether a product has an atom, or denies all the facts that the atom does.
func (p *products) implies(product []int, a int) bool {
	follows := func(w circuit.Wire) bool {
		return w.Inverted() && slices.ContainsFunc(product, func(b int) bool {
			return slices.ContainsFunc(p.atoms[b].conditions, func(c circuit.Wire) bool { return p.denies(c, w.Not(), denialDepth) })
		})
	}
	conditions := p.atoms[a].conditions
	return propnet.Contains(product, a) || conditions != nil && !slices.ContainsFunc(conditions, func(w circuit.Wire) bool { return !follows(w) })
}
