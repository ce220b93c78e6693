package propnet

// pass returns a graph whose outputs are the same whenever each role plays exactly one move.
type pass struct {
	name string
	run  func(*Graph) *Graph
}

// round lists the passes that Optimise repeats.
var round = []pass{
	{"merge moves", mergeMoves}, // before factor, which would scatter a set of moves
	{"flatten", flatten},        // so that factor sees whole sums of products
	{"factor", factor},
	{"flatten again", flatten}, // factor leaves nested gates behind
}

// A round often makes work for the next, but on a huge graph that seldom repays the time.
const (
	maxRounds = 3
	hugeGraph = 300_000
)

// Optimise returns an equivalent graph with fewer gates. They are still wide,
// which is the best form for further work; Share comes last.
func (g *Graph) Optimise() *Graph {
	g = g.run(pass{"flatten", flatten})
	for rounds, size := 0, g.Size(); rounds < maxRounds && g.Err() == nil; rounds++ {
		for _, p := range round {
			g = g.run(p)
		}
		before := size
		if size = g.Size(); size > hugeGraph || 32*max(before-size, size-before) <= before {
			break
		}
	}
	return g
}

// Finish shares gates. That can leave a product with one reader, so it then tries to factor and share again.
func (g *Graph) Finish() *Graph {
	share := pass{"share", (*Graph).Share}
	if g = g.run(share); g.Err() != nil || g.Size() > hugeGraph {
		return g
	}
	if factored := g.run(pass{"factor", factor}); factored.Err() != nil || 32*factored.Size() < 31*g.Size() {
		return factored.run(pass{"flatten", flatten}).run(share)
	}
	return g
}

// run skips a graph that has failed, and names the pass in which one fails.
func (g *Graph) run(p pass) *Graph {
	if g.Err() != nil {
		return g
	}
	g = p.run(g)
	g.Locate("in the pass " + p.name)
	return g
}
