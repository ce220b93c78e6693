package lanes

import "slices"

// On AVX-512 any function of three inputs is one instruction, so the gates are
// covered with cuts of up to three leaves. Area flow picks a first cover; then
// each cut is swapped for one that makes fewer gates necessary, where there is
// one (Mishchenko, Chatterjee and Brayton, 2007).

// cut is a gate as a function of some leaves below it. Bit a<<2|b<<1|c of table
// gives its value for leaves a, b and c.
type cut struct {
	leaves [3]int32
	size   uint8
	table  uint8
}

// leafTables are the tables of the three leaves themselves.
var leafTables = [3]uint8{0xf0, 0xcc, 0xaa}

const cutsPerGate = 5

// A huge kernel is covered in a third of the time, at the price of a twelfth more instructions.
const hugeKernel, cutsPerHugeGate = 200_000, 2

type cover struct {
	*Kernel
	cuts [][cutsPerGate]cut
	// chosen indexes a gate's cuts, and refs counts the chosen cuts and writes that need it.
	chosen []uint8
	refs   []int32
	// touched lists the gates whose refs a trial has changed.
	touched []int32
}

func mapToTriples(k *Kernel) *schedule {
	c := cover{Kernel: k, cuts: make([][cutsPerGate]cut, len(k.gates)), chosen: make([]uint8, len(k.gates)), refs: make([]int32, len(k.gates))}
	if len(k.gates) > hugeKernel {
		c.enumerate(cutsPerHugeGate)
	} else {
		c.enumerate(cutsPerGate)
		c.countRefs()
		c.improve()
	}
	c.countRefs()

	flipped := make([]bool, len(k.gates))
	wantUpright := func(b Bit) { flipped[b.gate()] = b.inverted() && k.gates[b.gate()].isLogic() }
	for _, w := range k.writes {
		wantUpright(w.value)
	}
	for _, g := range k.gates {
		if g.op.onFields() {
			wantUpright(g.a)
			wantUpright(g.b)
		}
	}
	s := newSchedule(k).fill(k, c.refs, flipped, func(n int32) step {
		best, tables := c.cuts[n][c.chosen[n]], leafTables
		for i, leaf := range best.leaves[:best.size] {
			tables[i] = invertIf(tables[i], flipped[leaf])
		}
		table := invertIf(compose(best.table, tables), flipped[n])
		return step{op: opTable, table: table, inputs: best.size, in: best.leaves, out: n}
	})
	s.reuseSums()
	return s
}

// reuseSums spares a copy in each full adder. The sum may overwrite an input,
// since the carry can recover that input from the sum and the other two.
func (s *schedule) reuseSums() {
	parity := leafTables[0] ^ leafTables[1] ^ leafTables[2]
	_, again := s.nextUses()
	for i := 1; i < len(s.steps); i++ {
		sum, carry := &s.steps[i-1], &s.steps[i]
		if sum.inputs != 3 || carry.inputs != 3 || sum.in != carry.in || sum.table != parity && sum.table != ^parity {
			continue
		}
		spent, tables := slices.Index(again[i][:], slices.Max(again[i][:])), leafTables
		tables[spent] = sum.table
		carry.table, carry.in[spent] = compose(carry.table, tables), sum.out
	}
}

// enumerate keeps each gate's cuts of least area flow, the best first.
func (c *cover) enumerate(kept int) {
	uses, flows := c.uses(), make([]float32, len(c.gates))
	flow := func(x cut) float32 { return flows[x.leaves[0]] + flows[x.leaves[1]] + flows[x.leaves[2]] }
	var left, right, found []cut
	for n, g := range c.gates {
		if uses[n] == 0 || g.op == opLoad || !c.Work(1) {
			continue
		} else if g.op.onFields() {
			// No cut passes through it. This one only says what it needs.
			c.cuts[n][0] = cut{leaves: [3]int32{g.a.gate(), g.b.gate()}, size: 2}
			continue
		}
		left, right, found = c.cutsOf(g.a, left[:0]), c.cutsOf(g.b, right[:0]), found[:0]
		for _, a := range left {
			for _, b := range right {
				merged, fits := mergeCuts(a, b, g.op)
				if !fits || slices.ContainsFunc(found, func(x cut) bool { return x.leaves == merged.leaves }) {
					continue
				}
				at := len(found)
				for at > 0 && flow(found[at-1]) > flow(merged) {
					at--
				}
				found = slices.Insert(found, at, merged)
			}
		}
		copy(c.cuts[n][:kept], found)
		flows[n] = (1 + flow(found[0])) / float32(uses[n])
	}
}

func (c *cover) cutsOf(b Bit, into []cut) []cut {
	into = append(into, cut{[3]int32{b.gate()}, 1, invertIf(leafTables[0], b.inverted())})
	for _, x := range c.cuts[b.gate()] {
		if x.size > 0 && c.gates[b.gate()].isLogic() {
			x.table = invertIf(x.table, b.inverted())
			into = append(into, x)
		}
	}
	return into
}

func mergeCuts(a, b cut, op opcode) (merged cut, fits bool) {
	var fromA, fromB [3]uint8
	for i, j := uint8(0), uint8(0); i < a.size || j < b.size; merged.size++ {
		if merged.size == 3 {
			return merged, false
		}
		takeA := j == b.size || i < a.size && a.leaves[i] <= b.leaves[j]
		takeB := i == a.size || j < b.size && b.leaves[j] <= a.leaves[i]
		if takeA {
			merged.leaves[merged.size], fromA[i] = a.leaves[i], leafTables[merged.size]
			i++
		}
		if takeB {
			merged.leaves[merged.size], fromB[j] = b.leaves[j], leafTables[merged.size]
			j++
		}
	}
	if x, y := compose(a.table, fromA), compose(b.table, fromB); op == opXor {
		merged.table = x ^ y
	} else {
		merged.table = x & y
	}
	return merged, true
}

// compose returns the table of a function applied to three others.
func compose(table uint8, inputs [3]uint8) uint8 {
	a, b, c := inputs[0], inputs[1], inputs[2]
	row := func(i uint) uint8 { return -(table >> i & 1) }
	mux := func(s, yes, no uint8) uint8 { return no ^ s&(yes^no) }
	return mux(a, mux(b, mux(c, row(7), row(6)), mux(c, row(5), row(4))), mux(b, mux(c, row(3), row(2)), mux(c, row(1), row(0))))
}

func invertIf(table uint8, invert bool) uint8 {
	if invert {
		return ^table
	}
	return table
}

func (c *cover) countRefs() {
	clear(c.refs)
	for _, w := range c.writes {
		c.refs[w.value.gate()]++
	}
	for n := len(c.gates) - 1; n > 0; n-- {
		if x := &c.cuts[n][c.chosen[n]]; c.refs[n] > 0 {
			for _, leaf := range x.leaves[:x.size] {
				c.refs[leaf]++
			}
		}
	}
}

// coneDepth keeps a trial from walking down a long chain again at every link.
const coneDepth = 4

// improve gives each needed gate the cut that needs the fewest gates for itself alone.
func (c *cover) improve() {
	for n := range c.gates {
		if c.refs[n] == 0 || c.cuts[n][1].size == 0 || !c.Work(1) {
			continue
		}
		old, fewest := c.cuts[n][c.chosen[n]], int(never)
		c.touched = c.touched[:0]
		c.count(old, -1, coneDepth)
		released := len(c.touched)
		for i, x := range c.cuts[n] {
			if x.size > 0 {
				if gates := c.count(x, 1, coneDepth); gates < fewest {
					c.chosen[n], fewest = uint8(i), gates
				}
				c.undo(released, 1)
			}
		}
		c.undo(0, -1)
		if best := c.cuts[n][c.chosen[n]]; best != old {
			c.count(best, 1, int(never))
			c.count(old, -1, int(never))
		}
	}
}

// count adds or removes a cut's references, and returns how many gates that
// makes needed or unneeded.
func (c *cover) count(x cut, change int32, depth int) (gates int) {
	for _, leaf := range x.leaves[:x.size] {
		before := c.refs[leaf]
		c.refs[leaf], c.touched = before+change, append(c.touched, leaf)
		if (before == 0 || c.refs[leaf] == 0) && c.gates[leaf].op != opLoad {
			if gates++; depth > 0 {
				gates += c.count(c.cuts[leaf][c.chosen[leaf]], change, depth-1)
			}
		}
	}
	return gates
}

func (c *cover) undo(from int, change int32) {
	for _, leaf := range c.touched[from:] {
		c.refs[leaf] -= change
	}
	c.touched = c.touched[:from]
}
