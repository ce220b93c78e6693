package kernel

import (
	"slices"

	"throng/internal/circuit"
	"throng/reasoner/internal/propnet"
)

// stuck finds the gates that say that a role has no legal move. Its chooser has
// counted the moves, and can tell for much less.
type stuck struct {
	graph *propnet.Graph
	// illegal says of each move that it is not legal, and implied is all that follows.
	illegal []circuit.Wire
	implied map[circuit.Wire]bool
}

func newStuck(graph *propnet.Graph, legal []circuit.Wire) *stuck {
	s := &stuck{graph: graph}
	for _, w := range legal {
		if w != circuit.False {
			s.illegal = append(s.illegal, w.Not())
		}
	}
	slices.Sort(s.illegal)
	s.illegal = slices.Compact(s.illegal)
	s.implied = s.consequences(s.illegal)
	return s
}

// parts returns the wires that a wire is the conjunction of, if it is one.
func (s *stuck) parts(w circuit.Wire) []circuit.Wire {
	if w.Inverted() {
		return nil
	}
	return s.graph.Nodes[w.Node()]
}

func (s *stuck) consequences(wires []circuit.Wire) map[circuit.Wire]bool {
	known := make(map[circuit.Wire]bool, len(wires))
	for _, w := range wires {
		known[w] = true
		for _, part := range s.parts(w) {
			known[part] = true
		}
	}
	return known
}

// follows reports whether the role is stuck where all these wires are true. It
// looks only at gates that spell out most of that.
func (s *stuck) follows(inputs []circuit.Wire) bool {
	if len(s.illegal) < 2 || 2*len(inputs) <= len(s.illegal) {
		return false
	}
	known := s.consequences(inputs)
	unknown := func(w circuit.Wire) bool { return !known[w] }
	return !slices.ContainsFunc(s.illegal, func(w circuit.Wire) bool {
		return unknown(w) && (len(s.parts(w)) == 0 || slices.ContainsFunc(s.parts(w), unknown))
	})
}

// without deletes the wires that are true where the role is stuck.
func (s *stuck) without(inputs []circuit.Wire) []circuit.Wire {
	return slices.DeleteFunc(slices.Clone(inputs), func(w circuit.Wire) bool { return s.implied[w] })
}
