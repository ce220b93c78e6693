package feature

import (
	"context"
	"slices"
	"sync"

	"throng/internal/serial"
)

const (
	// maxSymmetries is that of a square board with three colours. More would leave a net too few units of its own.
	maxSymmetries = 24
	// maxWasted bounds the wrong guesses, each weighed by the size of the game, and maxWastedRenamings those of a renamer.
	maxWasted, maxWastedRenamings = 600_000, 12
)

// A Symmetry turns any position into one that plays alike, such as its mirror image or
// the one with the colours swapped. It gives the new number of each input and each role.
type Symmetry struct {
	Inputs, Roles []int
}

// symmetries guesses them from the game's shape, and keeps those that hold in the samples.
func (d *designer) symmetries(ctx context.Context, inputs []input, c *check) (found []Symmetry) {
	ctx, cancel := serial.Share(ctx, 0.25) // a net can do without them, but not without the rest
	defer cancel()
	g := &group{check: c, inputs: inputs}
	derived, free := inputs[len(d.facts):], make([]int32, 2*len(d.nodes))
	// A rare case in the rules, which reads everything, can hide the usual one. The second graph has only the cheapest.
	var graphs []*shape
	for _, costs := range [][]int32{free, d.costs()} {
		if g.canGrow(ctx) {
			graphs = append(graphs, d.shape(ctx, derived, costs))
			g.addRefined(ctx, graphs[len(graphs)-1])
		}
	}
	if g.canGrow(ctx) {
		s := d.shape(ctx, derived, free)
		s.edges = append(s.edges, d.meetings()...)
		g.addRefined(ctx, s)
	}
	renamer := sync.OnceValue(func() *renamer { return d.newRenamer(derived) })
	for _, s := range graphs {
		if g.canGrow(ctx) && len(s.edges) <= maxEdges && renamer() != nil {
			g.addRenamed(ctx, s, renamer())
		}
	}
	for i := 1; i < len(g.images); i++ {
		found = append(found, graphs[0].symmetry(g.images[i], inputs))
	}
	return found
}

// A group is the symmetries found so far.
type group struct {
	*check
	inputs []input
	// images has a mapping of a shape's vertices for each. The first changes nothing.
	images [][]int
}

// canGrow allows for the fact that one more symmetry at least doubles them.
func (g *group) canGrow(ctx context.Context) bool {
	return 2*len(g.images) <= maxSymmetries && ctx.Err() == nil
}

func (g *group) takes(from, to int) bool {
	return slices.ContainsFunc(g.images, func(image []int) bool { return image[from] == to })
}

// addRefined tries to turn one move into each that colour refinement cannot tell from it.
func (g *group) addRefined(ctx context.Context, s *shape) {
	if g.images == nil {
		g.images = [][]int{make([]int, len(s.colours))}
		for v := range g.images[0] {
			g.images[0][v] = v
		}
	}
	if len(s.edges) > maxEdges || ctx.Err() != nil {
		return
	}
	s.refine(s.colours)
	alike, wasted := s.largestCell(s.colours), 0
	for _, to := range alike {
		if !g.canGrow(ctx) || wasted > maxWasted {
			break
		}
		if !g.takes(alike[0], to) && !g.add(s, s.mapping(alike[0], to), exactly) {
			wasted += len(s.edges) + len(s.colours)
		}
	}
}

// addRenamed tries to give each player the next one's part, and then to turn or shift the board.
func (g *group) addRenamed(ctx context.Context, s *shape, r *renamer) {
	r.countEdges(s.edges)
	if !slices.ContainsFunc(g.images, func(image []int) bool { return !slices.IsSorted(image[s.roles:s.goals]) }) {
		g.add(s, r.passingOn(g.network.Roles).finish(), nearly)
	}
	wasted := 0
	for m := range r.turning(g.network.Roles) {
		if !g.canGrow(ctx) || wasted == maxWastedRenamings {
			break
		}
		if !g.add(s, m.finish(), exactly) {
			wasted++
		}
	}
}

// add takes a mapping that holds, with what any two give one after the other, unless that is too many. It reports whether
// the group has grown. Mappings that differ only in vertices that were never seen count as one.
func (g *group) add(s *shape, image []int, tolerance float64) bool {
	isNew := func(image []int) bool {
		return !slices.ContainsFunc(g.images, func(known []int) bool {
			return !slices.ContainsFunc(g.seen, func(v int) bool { return known[v] != image[v] })
		})
	}
	if image == nil || !isNew(image) || !g.holds(image[:s.derived], s.symmetry(image, g.inputs).Roles, tolerance) || !g.matchDerived(image[s.derived:s.roles], s.derived) {
		return false
	}
	before := len(g.images)
	g.images = append(g.images, image)
	for i := 0; i < len(g.images); i++ {
		for j := 0; j < len(g.images); j++ {
			product := make([]int, len(image))
			for v, to := range g.images[i] {
				product[v] = g.images[j][to]
			}
			if isNew(product) {
				g.images = append(g.images, product)
			}
			if len(g.images) > maxSymmetries {
				g.images = g.images[:before]
				return false
			}
		}
	}
	return true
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
