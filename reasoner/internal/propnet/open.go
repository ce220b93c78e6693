package propnet

import (
	"maps"
	"slices"

	"throng/internal/circuit"
)

// A move along a ray needs every square on the way to be open, and the rules share those stretches among
// all the moves. Where only sums of moves are wanted, it is cheaper to forget that and follow each ray once.

const (
	// minOpened is how many terms a sum needs for its products to be opened.
	minOpened = 8
	// A sum of over maxMixed terms, such as all of a role's moves, is first split by the facts that they need.
	maxMixed = 256
	// maxConditions bounds what is looked at in opening a product.
	maxConditions = 128
)

// maxRefactored is the size of a graph above which trying both forms takes too long.
const maxRefactored = 50_000

// Refactor is Optimise for a graph of questions about a state. It also tries its wide sums with their products opened.
func (g *Graph) Refactor() *Graph {
	best := g.Optimise()
	if best.Err() != nil || g.Size() > maxRefactored {
		return best
	}
	best, opened := best.Finish(), g.run(pass{"open", open}).Optimise().Finish()
	if opened.Err() == nil && opened.Size() < best.Size() {
		return opened
	}
	return best
}

// open factors each wide sum afresh, from all the conditions of its products.
func open(g *Graph) *Graph {
	r := g.Rewrite(0)
	return r.Run(func(node int) Wire {
		if len(g.Nodes[node]) < minOpened {
			return r.Copy(node)
		}
		groups := map[Wire][][]Wire{}
		for _, w := range g.Nodes[node] {
			product, fact := circuit.Conjuncts(r.Nodes, r.Of(w).Not(), maxConditions), circuit.False
			slices.Sort(product)
			if at := slices.IndexFunc(product, func(w Wire) bool { return !w.Inverted() && w.Node() < g.inputs }); at >= 0 && len(g.Nodes[node]) > maxMixed {
				fact = product[at]
			}
			groups[fact] = append(groups[fact], product)
		}
		var sum []Wire
		for _, fact := range slices.Sorted(maps.Keys(groups)) {
			sum = append(sum, r.SumOfProducts(groups[fact]))
		}
		return r.Or(sum...).Not()
	})
}
