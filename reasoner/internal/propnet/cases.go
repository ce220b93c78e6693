package propnet

import "throng/internal/circuit"

// cases evaluates part of a circuit in 64 cases at once, with each wire true, false or unknown.
type cases struct {
	nodes [][]Wire
	gates []int
	// can marks, for each wire, the cases in which it may be true.
	can []uint64
	// cost is the work of one evaluation.
	cost int
}

// maxCaseWork bounds the evaluations for one proof, to about 50 ms.
const maxCaseWork = 30_000_000

// newCases prepares to evaluate these wires.
func newCases(nodes [][]Wire, wires []Wire) *cases {
	c := &cases{nodes: nodes, can: make([]uint64, 2*len(nodes)), cost: len(nodes)}
	for n, needed := range circuit.Support(nodes, wires) {
		if needed && len(nodes[n]) > 0 {
			c.gates, c.cost = append(c.gates, n), c.cost+len(nodes[n])
		}
	}
	return c
}

// reset makes all but the constant unknown.
func (c *cases) reset() {
	for w := range c.can {
		c.can[w] = ^uint64(0)
	}
	c.can[circuit.False] = 0
}

// assume makes a wire true in some cases, and with it all that it is the conjunction of.
func (c *cases) assume(w Wire, which uint64) {
	if c.can[w.Not()]&which == 0 {
		return
	}
	if c.can[w.Not()] &^= which; !w.Inverted() {
		for _, input := range c.nodes[w.Node()] {
			c.assume(input, which)
		}
	}
}

// deny makes a wire false in every case, until it is chosen for some.
func (c *cases) deny(w Wire) { c.can[w] = 0 }

// choose makes a denied wire true in some cases.
func (c *cases) choose(w Wire, which uint64) {
	c.can[w], c.can[w.Not()] = c.can[w]|which, c.can[w.Not()]&^which
}

func (c *cases) evaluate() {
	for _, n := range c.gates {
		all, notAll := ^uint64(0), uint64(0)
		for _, w := range c.nodes[n] {
			all, notAll = all&c.can[w], notAll|c.can[w.Not()]
		}
		c.can[2*n] &= all
		c.can[2*n+1] &= notAll
	}
}
