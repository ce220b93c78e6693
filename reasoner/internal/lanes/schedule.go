package lanes

import (
	"math"
	"slices"

	"throng/reasoner/internal/budget"
)

// value names a gate's result in the polarity in which it is really computed.
type value = int32

// step is one operation, before registers are allocated. The out of a store is its plane.
type step struct {
	op     opcode
	table  uint8
	inputs uint8
	in     [3]value
	out    value
}

// schedule is a kernel as the steps that a CPU can take, in order.
type schedule struct {
	*budget.Meter
	steps []step
	// homes holds the plane that each value starts in, or noPlane.
	homes []Plane
}

const (
	noPlane Plane = -1
	never   int32 = math.MaxInt32
)

func newSchedule(k *Kernel) *schedule {
	s := &schedule{Meter: k.Meter, steps: make([]step, 0, len(k.gates)+len(k.writes)), homes: make([]Plane, len(k.gates), len(k.gates)+1)}
	for n, g := range k.gates {
		if s.homes[n] = noPlane; g.op == opLoad {
			s.homes[n] = Plane(g.a)
		}
	}
	s.homes = append(s.homes, Ones)
	return s
}

// fill adds a step for each gate that something needs, and the kernel's writes in their places.
// flipped marks the gates whose inverse is what gets computed.
func (s *schedule) fill(k *Kernel, needs []int32, flipped []bool, stepFor func(n int32) step) *schedule {
	// A write that spoils nothing goes right after its gate, which may save a spill.
	writes, ones := slices.Clone(k.writes), value(len(k.gates))
	for i, w := range writes {
		if k.reads[w.plane] == False {
			writes[i].after = w.value.gate() + 1
		}
	}
	slices.SortStableFunc(writes, budget.Compare(k.Meter, func(a, b write) int { return int(a.after - b.after) }))
	// same holds the value that an upright gate already has.
	same := map[value]value{}
	isInverse := func(b Bit) bool { return b.inverted() != flipped[b.gate()] }
	// upright returns a bit's value in its own polarity.
	upright := func(b Bit) value {
		if b == True {
			return ones
		} else if !isInverse(b) {
			return b.gate()
		}
		s.homes = append(s.homes, noPlane)
		s.steps = append(s.steps, step{op: opXor, inputs: 2, in: [3]value{b.gate(), ones}, out: value(len(s.homes) - 1)})
		return value(len(s.homes) - 1)
	}
	for n := int32(0); n < ones && k.Work(1); n++ {
		switch g := k.gates[n]; {
		case needs[n] == 0 || g.op == opLoad:
		case g.op == opUpright:
			same[n] = upright(g.a)
		case g.op.isShift():
			s.steps = append(s.steps, step{op: g.op, table: g.distance, inputs: 1, in: [3]value{upright(g.a)}, out: n})
		case g.op.onFields():
			in := [3]value{upright(g.a), upright(g.b)}
			s.steps = append(s.steps, step{op: g.op, inputs: 2, in: in, out: n})
		default:
			s.steps = append(s.steps, stepFor(n))
		}
		for ; len(writes) > 0 && writes[0].after == n+1; writes = writes[1:] {
			v := upright(writes[0].value)
			s.steps = append(s.steps, step{op: opStore, inputs: 1, in: [3]value{v}, out: value(writes[0].plane)})
		}
	}
	for i := 0; i < len(s.steps) && len(same) > 0; i++ {
		for j := range s.steps[i].inputs {
			for v := &s.steps[i].in[j]; k.isUpright(*v); {
				*v = same[*v]
			}
		}
	}
	return s
}

func (k *Kernel) isUpright(v value) bool { return int(v) < len(k.gates) && k.gates[v].op == opUpright }

// uses counts the writes and live gates that read each gate.
func (k *Kernel) uses() []int32 {
	uses := make([]int32, len(k.gates))
	for _, w := range k.writes {
		uses[w.value.gate()]++
	}
	for n := len(k.gates) - 1; n > 0; n-- {
		if g := k.gates[n]; uses[n] > 0 && g.op != opLoad {
			uses[g.a.gate()]++
			uses[g.b.gate()]++
		}
	}
	return uses
}

// mapToPairs needs one step a gate and none for inversion: whatever the
// polarities of its inputs, and, or or and-not gives a gate or its inverse.
func mapToPairs(k *Kernel) *schedule {
	flipped := make([]bool, len(k.gates))
	return newSchedule(k).fill(k, k.uses(), flipped, func(n int32) step {
		g := k.gates[n]
		a, b := g.a.gate(), g.b.gate()
		notA, notB := g.a.inverted() != flipped[a], g.b.inverted() != flipped[b]
		next := step{op: opAnd, inputs: 2, in: [3]value{a, b}, out: n}
		switch {
		case g.op == opXor:
			next.op, flipped[n] = opXor, notA != notB
		case notA && notB:
			next.op, flipped[n] = opOr, true
		case notA:
			next.op = opAndNot
		case notB:
			next.op, next.in = opAndNot, [3]value{b, a}
		}
		return next
	})
}

// nextUses returns when each value is first read, and for each step when its
// inputs are read again.
func (s *schedule) nextUses() (first []int32, again [][3]int32) {
	first, again = make([]int32, len(s.homes)), make([][3]int32, len(s.steps))
	for v := range first {
		first[v] = never
	}
	for i := len(s.steps) - 1; i >= 0; i-- {
		step := &s.steps[i]
		for j, v := range step.in[:step.inputs] {
			again[i][j] = first[v]
		}
		for _, v := range step.in[:step.inputs] {
			first[v] = int32(i)
		}
	}
	return first, again
}
