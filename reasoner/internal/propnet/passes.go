package propnet

var passes = []func(*Graph) *Graph{
	flatten,
	mergeMoves, // before factor, which would scatter a set of moves
	flatten,
	factor,
	flatten,
	mergeMoves, // factor has left moves with a common condition side by side
	flatten,
	factor,
	flatten,
}

// Optimise returns an equivalent graph with fewer gates. They are still wide,
// which is the best form for further work; Share comes last.
func (g *Graph) Optimise() *Graph {
	for _, pass := range passes {
		if g.err == nil {
			g = pass(g)
		}
	}
	return g
}
