package propnet

var passes = []func(*Graph) *Graph{
	mergeMoves, // before factor, which would scatter a set of moves
	flatten,
	factor,
	flatten,
}

// A round often makes work for the next, but on a huge graph that seldom repays the time.
const (
	maxRounds = 3
	hugeGraph = 300_000
)

// Optimise returns an equivalent graph with fewer gates. They are still wide,
// which is the best form for further work; Share comes last.
func (g *Graph) Optimise() *Graph {
	g = flatten(g)
	for round, size := 0, g.Size(); round < maxRounds; round++ {
		for _, pass := range passes {
			if g.err == nil {
				g = pass(g)
			}
		}
		before := size
		if size = g.Size(); size > hugeGraph || 32*max(before-size, size-before) <= before {
			break
		}
	}
	return g
}
