// Package propnet builds a game's circuit from its ground rules and makes it small.
package propnet

import (
	"errors"
	"slices"

	"throng/internal/circuit"
	"throng/reasoner/internal/budget"
	"throng/reasoner/internal/gateset"
	"throng/reasoner/internal/grow"
)

// Wire is a node's value or its inverse.
type Wire = circuit.Wire

// maxDepth bounds chains of atoms and of gates, which are followed by recursion.
const maxDepth = 200_000

var errTooDeep = errors.New("the rules form too long a chain for a circuit")

// Graph is a circuit under construction. Equal gates are made only once, and
// constants fold. Once it has passed its limits it is garbage; see Err.
type Graph struct {
	*budget.Meter
	// Nodes is as in circuit.Network.
	Nodes   [][]Wire
	Outputs []Wire
	// Choices lists, for each role, the inputs of which exactly one is true.
	Choices [][]Wire

	limits budget.Limits
	// inputs counts the leading nodes that are not gates, the constant included.
	inputs          int
	known           gateset.Set
	arena, operands []Wire
}

const (
	// graphParts is how many graphs the memory must hold: a pass has two, and tables that are larger.
	graphParts = 8
	nodeBytes  = 40
)

// NewGraph returns a graph with room for this many gates. The constant counts as an input.
func NewGraph(limits budget.Limits, inputs, gates int) *Graph {
	gates = min(gates, int(limits.Memory/graphParts/nodeBytes))
	g := &Graph{Meter: limits.Meter(graphParts), limits: limits, inputs: inputs, known: gateset.New(inputs + gates)}
	g.Nodes = make([][]Wire, inputs, inputs+gates)
	g.Take(nodeBytes * inputs)
	return g
}

// Inputs returns the number of the first gate.
func (g *Graph) Inputs() int { return g.inputs }

// And returns the conjunction of the wires.
func (g *Graph) And(wires ...Wire) Wire {
	g.operands = append(g.operands[:0], wires...)
	return g.gate()
}

// andThrough returns the conjunction of the images of another graph's wires.
func (g *Graph) andThrough(wires, images []Wire) Wire {
	g.operands = g.operands[:0]
	for _, w := range wires {
		g.operands = append(g.operands, w.Through(images))
	}
	return g.gate()
}

// Or returns the disjunction of the wires.
func (g *Graph) Or(wires ...Wire) Wire {
	g.operands = g.operands[:0]
	for _, w := range wires {
		g.operands = append(g.operands, w.Not())
	}
	return g.gate().Not()
}

func (g *Graph) gate() Wire {
	slices.Sort(g.operands)
	kept, last, hash := g.operands[:0], circuit.True, uint64(0)
	for _, w := range g.operands {
		if w == circuit.False || w == last.Not() {
			return circuit.False
		}
		if w != last {
			kept, last, hash = append(kept, w), w, gateset.Hash(hash, int32(w))
		}
	}
	if len(kept) < 2 {
		return last
	}
	fresh := int32(len(g.Nodes))
	n := g.known.Intern(last.Node(), hash, fresh, func(n int32) bool { return slices.Equal(g.Nodes[n], kept) })
	if n == fresh {
		if cap(g.arena)-len(g.arena) < len(kept) {
			g.arena = make([]Wire, 0, max(len(kept), min(4*len(g.Nodes), 1<<16)))
		}
		start := len(g.arena)
		g.arena = append(g.arena, kept...)
		g.Nodes = grow.Append(g.Nodes, slices.Clip(g.arena[start:]))
		g.Take(nodeBytes + 4*len(kept))
	}
	g.Work(len(kept))
	return circuit.WireOf(int(n))
}

// Uses counts the outputs and live gates that read each node.
func (g *Graph) Uses() []int32 {
	uses := make([]int32, len(g.Nodes))
	for _, w := range g.Outputs {
		uses[w.Node()]++
	}
	for n := len(g.Nodes) - 1; n >= g.inputs; n-- {
		if uses[n] > 0 {
			for _, w := range g.Nodes[n] {
				uses[w.Node()]++
			}
		}
	}
	return uses
}

// Size counts the two-input gates that the outputs need.
func (g *Graph) Size() (gates int) {
	for n, uses := range g.Uses() {
		if uses > 0 && n >= g.inputs {
			gates += len(g.Nodes[n]) - 1
		}
	}
	return gates
}
