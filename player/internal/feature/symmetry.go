package feature

import (
	"cmp"
	"context"
	"slices"

	"throng/internal/circuit"
	"throng/internal/serial"
	"throng/player/internal/canonical"
)

const (
	// maxSymmetries is that of a square board with two colours.
	maxSymmetries = 16
	// maxWasted bounds the wrong guesses, each weighed by the size of the game.
	maxWasted = 600_000
	// maxSupport is the most facts and moves that a wire may read and still say something of the board's shape.
	maxSupport = 200
	// maxEdges and maxRounds bound the work of refining, and maxLevels how often it is repeated.
	maxEdges, maxRounds, maxLevels = 200_000, 24, 3
)

// A Symmetry turns any position into one that plays alike, such as its mirror image or
// the one with the colours swapped. It gives the new number of each input and each role.
type Symmetry struct {
	Inputs, Roles []int
}

// shape is a graph of what reads what. Its vertices are the network's constant, facts and
// moves, then the derived inputs, the roles and their goals. Unlike the gates, it is as symmetric as the game.
type shape struct {
	edges   []edge
	colours []uint64
	// These are the first vertices of their kinds.
	moves, derived, roles, goals int
}

type edge struct{ from, to, label int32 }

// symmetries guesses them by colour refinement, and keeps those that hold in all the samples.
func (d *designer) symmetries(ctx context.Context, inputs []input) []Symmetry {
	ctx, cancel := serial.Share(ctx, 0.25) // a net can do without them, but not without the rest
	defer cancel()
	if ctx.Err() != nil {
		return nil
	}
	derived := inputs[len(d.facts):]
	found := d.symmetriesOf(ctx, d.shape(derived, make([]int32, 2*len(d.nodes))), inputs)
	if len(found) == 0 && ctx.Err() == nil {
		// A rare case in the rules, which reads everything, can hide the usual one.
		found = d.symmetriesOf(ctx, d.shape(derived, d.costs()), inputs)
	}
	return found
}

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

func (d *designer) symmetriesOf(ctx context.Context, s *shape, inputs []input) (found []Symmetry) {
	if len(s.edges) > maxEdges {
		return nil
	}
	s.refine(s.colours)
	alike, wasted := s.largestCell(s.colours), 0
	identity := make([]int, len(s.colours))
	for v := range identity {
		identity[v] = v
	}
	group := [][]int{identity}
	for _, to := range alike {
		if len(group) == maxSymmetries || wasted > maxWasted || ctx.Err() != nil {
			break
		}
		if slices.ContainsFunc(group, func(image []int) bool { return image[alike[0]] == to }) {
			continue
		}
		if image := s.mapping(alike[0], to); image != nil && d.holds(image[:s.derived], s.symmetry(image, inputs), inputs) {
			group = closure(append(group, image))
		} else {
			wasted += len(s.edges) + len(d.nodes)
		}
	}
	for _, image := range group[1:] {
		found = append(found, s.symmetry(image, inputs))
	}
	return found
}

// closure adds what two mappings give one after the other, while there is room.
func closure(group [][]int) [][]int {
	for i := 0; i < len(group); i++ {
		for j := 0; j < len(group) && len(group) < maxSymmetries; j++ {
			product := make([]int, len(group[i]))
			for v, to := range group[i] {
				product[v] = group[j][to]
			}
			if !slices.ContainsFunc(group, func(known []int) bool { return slices.Equal(known, product) }) {
				group = append(group, product)
			}
		}
	}
	return group
}

// symmetry reads what a mapping of the vertices does to the inputs and the roles.
func (s *shape) symmetry(image []int, inputs []input) (symmetry Symmetry) {
	vertices, numbers := make([]int, len(inputs)), make([]int, len(image))
	for i, in := range inputs {
		if vertices[i] = s.roles - len(inputs) + i; vertices[i] < s.derived {
			vertices[i] = in.wire.Node()
		}
		numbers[vertices[i]] = i
	}
	for _, v := range vertices {
		symmetry.Inputs = append(symmetry.Inputs, numbers[image[v]])
	}
	for _, to := range image[s.roles:s.goals] {
		symmetry.Roles = append(symmetry.Roles, to-s.roles)
	}
	return symmetry
}

func (d *designer) shape(derived []input, costs []int32) *shape {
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
		stamp, support = stamp+1, support[:0]
		if visit(w); len(support) <= maxSupport && len(s.edges) <= maxEdges {
			s.edges = append(s.edges, support...)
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
	const belongs = 2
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

// holds reports whether the samples, with their facts and moves mapped, give the mapped answers.
func (d *designer) holds(image []int, symmetry Symmetry, inputs []input) bool {
	mapped, net := &samples{d.gates, make([]*column, len(d.nodes))}, d.network
	outputs := make([]circuit.Wire, len(image))
	for _, fact := range net.Facts {
		outputs[fact.Now.Node()] = fact.Next
	}
	for _, role := range net.Roles {
		for _, move := range role.Moves {
			outputs[move.Does.Node()] = move.Legal
		}
	}
	for node, to := range image {
		mapped.columns[to] = d.columns[node]
	}
	agree := func(w, to circuit.Wire, where column) bool { return d.of(w).and(where) == mapped.of(to).and(where) }
	ok := true
	for node, to := range slices.Backward(image) {
		ok = ok && agree(outputs[node], outputs[to], beforeSteps)
	}
	ok = ok && agree(net.Terminal, net.Terminal, column{}.not())
	for i, to := range symmetry.Inputs {
		ok = ok && agree(inputs[i].wire, inputs[to].wire, beforeSteps)
	}
	for role, to := range symmetry.Roles {
		ok = ok && slices.EqualFunc(net.Roles[role].Goals, net.Roles[to].Goals, func(a, b circuit.Goal) bool {
			return a.Value == b.Value && agree(a.Holds, b.Holds, d.of(net.Terminal))
		})
	}
	return ok
}
