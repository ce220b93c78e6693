package feature

import (
	"context"
	"slices"

	"throng/internal/circuit"
	"throng/internal/serial"
)

const (
	// maxSymmetries is that of a square board with two colours.
	maxSymmetries = 16
	// maxWasted bounds the wrong guesses, each weighed by the size of the game.
	maxWasted = 600_000
)

// A Symmetry turns any position into one that plays alike, such as its mirror image or
// the one with the colours swapped. It gives the new number of each input and each role.
type Symmetry struct {
	Inputs, Roles []int
}

// symmetries guesses them by colour refinement, and keeps those that hold in all the samples.
func (d *designer) symmetries(ctx context.Context, inputs []input, c *check) (found []Symmetry) {
	ctx, cancel := serial.Share(ctx, 0.25) // a net can do without them, but not without the rest
	defer cancel()
	var group [][]int
	var s *shape
	derived, free := inputs[len(d.facts):], make([]int32, 2*len(d.nodes))
	// A rare case in the rules, which reads everything, can hide the usual one. The second graph has only the cheapest.
	graphs := [][]int32{free, d.costs()}
	try := func(opposites map[circuit.Wire]circuit.Wire) {
		for _, costs := range graphs {
			if len(group) < maxSymmetries && ctx.Err() == nil {
				s = d.shape(ctx, derived, costs, opposites)
				group = s.extend(ctx, group, inputs, c)
			}
		}
	}
	if try(nil); len(group) == 1 && ctx.Err() == nil {
		s = d.shape(ctx, derived, free, nil)
		s.edges = append(s.edges, d.meetings()...)
		group = s.extend(ctx, group, inputs, c)
	}
	// A rule may ask about both roles' turns in only one's case, as Epilog's for the mover does. That tells them apart.
	swapsRoles := func(image []int) bool { return image[s.roles] != s.roles }
	if !slices.ContainsFunc(group, swapsRoles) {
		if opposites := d.opposites(); len(opposites) > 0 {
			try(opposites)
		}
	}
	for i := 1; i < len(group); i++ {
		found = append(found, s.symmetry(group[i], inputs))
	}
	return found
}

// extend adds to a group of mappings of the vertices, whose first changes nothing.
func (s *shape) extend(ctx context.Context, group [][]int, inputs []input, c *check) [][]int {
	if len(s.edges) > maxEdges || ctx.Err() != nil {
		return group
	}
	if group == nil {
		group = [][]int{make([]int, len(s.colours))}
		for v := range group[0] {
			group[0][v] = v
		}
	}
	s.refine(s.colours)
	alike, wasted := s.largestCell(s.colours), 0
	for _, to := range alike {
		if len(group) == maxSymmetries || wasted > maxWasted || ctx.Err() != nil {
			break
		}
		if slices.ContainsFunc(group, func(image []int) bool { return image[alike[0]] == to }) {
			continue
		}
		before := len(group)
		if image := s.mapping(alike[0], to); image != nil && c.holds(image[:s.derived], s.symmetry(image, inputs).Roles) && c.matchDerived(image[s.derived:s.roles], s.derived) {
			group = closure(group, image, c.seen)
		}
		if len(group) == before {
			wasted += len(s.edges) + len(s.colours)
		}
	}
	return group
}

// closure adds a mapping and what any two give one after the other, unless that is too many.
// Mappings that differ only in vertices that were never seen count as one.
func closure(group [][]int, image, seen []int) [][]int {
	before := len(group)
	add := func(image []int) {
		if !slices.ContainsFunc(group, func(known []int) bool {
			return !slices.ContainsFunc(seen, func(v int) bool { return known[v] != image[v] })
		}) {
			group = append(group, image)
		}
	}
	add(image)
	for i := 0; i < len(group); i++ {
		for j := 0; j < len(group); j++ {
			product := make([]int, len(image))
			for v, to := range group[i] {
				product[v] = group[j][to]
			}
			if add(product); len(group) > maxSymmetries {
				return group[:before]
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
