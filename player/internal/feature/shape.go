package feature

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"throng/internal/circuit"
	"throng/internal/term"
	"throng/player/internal/canonical"
)

const (
	// maxSupport is the most facts and moves that a wire may read and still say something of the board's shape.
	maxSupport = 200
	// maxEdges and maxRounds bound the work of refining, and maxLevels how often it is repeated.
	maxEdges, maxRounds, maxLevels = 200_000, 24, 3
)

// shape is a graph of what reads what. Its vertices are the network's constant, facts and
// moves, then the derived inputs, the roles and their goals. Unlike the gates, it is as symmetric as the game.
type shape struct {
	edges   []edge
	colours []uint64
	// These are the first vertices of their kinds.
	moves, derived, roles, goals int
}

type edge struct{ from, to, label int32 }

// The labels below these say whether a wire is read inverted.
const belongs, meets, names = 2, 3, 4

// costs counts, for each wire, the fewest facts and moves that make it true.
func (g *gates) costs() []int32 {
	const most = 1 << 20
	costs := make([]int32, 2*len(g.nodes))
	for node, inputs := range g.nodes {
		all, one := int32(0), int32(most)
		for _, w := range inputs {
			all, one = min(all+costs[w], most), min(one, costs[w.Not()])
		}
		if len(inputs) == 0 {
			all, one = 1, 1
		}
		costs[circuit.WireOf(node)], costs[circuit.WireOf(node).Not()] = all, one
	}
	return costs
}

func (d *designer) shape(ctx context.Context, derived []input, costs []int32) *shape {
	s := &shape{colours: []uint64{0}}
	const fact, unusedFact, move, feature, player, chance, goal = 1, 2, 3, 4, 5, 6, 7
	visited, stamp := make([]int32, 2*len(d.nodes)), int32(0)
	var support []edge
	var visit func(w circuit.Wire)
	visit = func(w circuit.Wire) {
		if visited[w] == stamp || len(support) > maxSupport {
			return
		}
		if visited[w] = stamp; len(d.nodes[w.Node()]) == 0 {
			support = append(support, edge{int32(w.Node()), int32(len(s.colours)), int32(w & 1)})
		}
		for _, input := range d.nodes[w.Node()] {
			if input ^= w & 1; !w.Inverted() || costs[input] == costs[w] {
				visit(input)
			}
		}
	}
	add := func(colour int, w circuit.Wire) int32 {
		if stamp, support = stamp+1, support[:0]; len(s.edges) <= maxEdges && ctx.Err() == nil {
			if visit(w); len(support) <= maxSupport {
				s.edges = append(s.edges, support...)
			}
		}
		s.colours = append(s.colours, uint64(colour))
		return int32(len(s.colours) - 1)
	}
	used := map[circuit.Wire]bool{}
	for _, in := range d.facts {
		used[in.wire] = true
	}
	for _, f := range d.network.Facts {
		if used[f.Now] {
			add(fact, f.Next)
		} else {
			add(unusedFact, f.Next)
		}
	}
	s.moves = len(s.colours)
	for _, role := range d.network.Roles {
		for _, m := range role.Moves {
			add(move, m.Legal)
		}
	}
	s.derived = len(s.colours)
	for _, in := range derived {
		add(feature, in.wire)
	}
	s.roles = len(s.colours)
	for _, role := range d.network.Roles {
		if role.Chance {
			add(chance, circuit.False)
		} else {
			add(player, circuit.False)
		}
	}
	s.goals = len(s.colours)
	s.addNames(d.network, derived)
	for r, role := range d.network.Roles {
		for _, m := range role.Moves {
			s.edges = append(s.edges, edge{int32(s.roles + r), int32(m.Does.Node()), belongs})
		}
		for _, g := range role.Goals {
			vertex := add(goal+g.Value, g.Holds)
			s.edges = append(s.edges, edge{int32(s.roles + r), vertex, belongs})
		}
	}
	return s
}

// addNames tells derived inputs apart by their kinds, and by the facts and roles that they name. What they read may be the whole board.
func (s *shape) addNames(network *circuit.Network, derived []input) {
	vertices, kinds := map[term.Term]int{}, map[string]int{}
	for _, fact := range network.Facts {
		vertices[fact.Term] = fact.Now.Node()
	}
	for r, role := range network.Roles {
		vertices[role.Name] = s.roles + r
	}
	for i, in := range derived {
		kind := strings.TrimRight(in.name.Name(), "0123456789")
		kinds[kind] = cmp.Or(kinds[kind], 1+len(kinds))
		s.colours[s.derived+i] = canonical.Mix(s.colours[s.derived+i], uint64(kinds[kind]))
		for place, arg := range in.name.Args() {
			if vertex, known := vertices[arg]; known {
				s.edges = append(s.edges, edge{int32(vertex), int32(s.derived + i), int32(names + place)})
			}
		}
	}
}

// refine adds its neighbours' colours to each vertex's, until that tells no more of them apart.
func (s *shape) refine(colours []uint64) {
	sums := make([]uint64, len(colours))
	for round, before := 0, 0; round < maxRounds; round++ {
		for _, e := range s.edges {
			sums[e.to] += colours[e.from] * uint64(4*e.label+1)
			sums[e.from] += colours[e.to] * uint64(4*e.label+3)
		}
		var seen [1 << 16]bool
		after := 0
		for v, sum := range sums {
			if colours[v] = canonical.Mix(colours[v], sum); !seen[uint16(colours[v])] {
				seen[uint16(colours[v])], after = true, after+1
			}
		}
		if after <= before {
			return
		}
		before = after
	}
}

// largestCell returns the largest set of moves that have one colour.
func (s *shape) largestCell(colours []uint64) (largest []int) {
	cells := map[uint64][]int{}
	for v := s.moves; v < s.derived; v++ {
		if cells[colours[v]] = append(cells[colours[v]], v); len(cells[colours[v]]) > len(largest) {
			largest = cells[colours[v]]
		}
	}
	return largest
}

// mapping returns the image of each vertex if one move is to become another, or nil.
// What that leaves open stays where it is, if it can.
func (s *shape) mapping(from, to int) []int {
	source, target := slices.Clone(s.colours), slices.Clone(s.colours)
	for range maxLevels {
		source[from]++
		target[to]++
		s.refine(source)
		s.refine(target)
		open := s.largestCell(source)
		if from, to = open[0], open[0]; target[to] != source[from] {
			to = slices.Index(target, source[from])
		}
		if len(open) == 1 || to < 0 {
			break
		}
	}
	image, sources, targets := make([]int, len(source)), byColour(source), byColour(target)
	for i, v := range sources {
		if image[v] = targets[i]; source[v] != target[targets[i]] {
			return nil
		}
	}
	return image
}

func byColour(colours []uint64) []int {
	order := make([]int, len(colours))
	for v := range order {
		order[v] = v
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(colours[a], colours[b]) })
	return order
}
