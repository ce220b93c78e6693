package kernel

import (
	"throng/internal/circuit"
	"throng/reasoner/internal/lanes"
	"throng/reasoner/internal/propnet"
)

// lowering turns wide gates into a kernel's two-input ones, each when it is
// first asked for, so that a value is computed close to its first use.
type lowering struct {
	*lanes.Kernel
	graph *propnet.Graph
	bits  []lanes.Bit
	input func(node int) lanes.Bit
	// made lists the nodes that have bits.
	made []int
	// hurried says that time goes by the depth of the gates too, and not only by their number.
	hurried bool
	// elsewhere, if it is set, may give a node's bit in another way, and else gives Unknown.
	elsewhere func(node int) lanes.Bit
}

func newLowering(k *lanes.Kernel, g *propnet.Graph, input func(node int) lanes.Bit) *lowering {
	l := &lowering{Kernel: k, graph: g, bits: make([]lanes.Bit, len(g.Nodes)), input: input}
	for n := 1; n < len(l.bits); n++ {
		l.bits[n] = lanes.Unknown
	}
	return l
}

func (l *lowering) bit(w circuit.Wire) lanes.Bit {
	n := w.Node()
	if l.bits[n] == lanes.Unknown {
		if !l.Work(1) {
			return lanes.False
		}
		l.bits[n] = l.compute(n)
		l.made = append(l.made, n)
	}
	if w.Inverted() {
		return l.bits[n].Not()
	}
	return l.bits[n]
}

func (l *lowering) compute(node int) lanes.Bit {
	if l.elsewhere != nil {
		if b := l.elsewhere(node); b != lanes.Unknown {
			return b
		}
	}
	if node < l.graph.Inputs() {
		return l.input(node)
	}
	return l.conjunction(l.graph.Nodes[node])
}

// has reports whether a node has been lowered.
func (l *lowering) has(node int) bool { return l.bits[node] != lanes.Unknown }

// longestChain is the most inputs that are joined one after another in a hurry. The CPU overlaps two such chains, but waits on a longer one.
const longestChain = 16

// conjunction takes the inputs that are at hand last, so that no register is
// held while the others are computed.
func (l *lowering) conjunction(inputs []circuit.Wire) lanes.Bit {
	if half := len(inputs) / 2; l.hurried && len(inputs) > longestChain {
		return l.And(l.conjunction(inputs[:half]), l.conjunction(inputs[half:]))
	}
	all, atHand := lanes.True, make([]circuit.Wire, 0, 8)
	for _, w := range inputs {
		if w.Node() < l.graph.Inputs() || l.has(w.Node()) {
			atHand = append(atHand, w)
		} else {
			all = l.And(all, l.bit(w))
		}
	}
	for _, w := range atHand {
		all = l.And(all, l.bit(w))
	}
	return all
}
