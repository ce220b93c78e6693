package neural

import (
	"math"
	"unsafe"
)

// Positions are valued by a copy of the net in 16-bit fixed point. Its rows take half the
// cache and half the instructions, and sums that follow a game do not drift.
const (
	// A sum or an input's weight is in parts of sumScale, and a head's in parts of headScale.
	sumScale, headScale = 1 << 10, 1 << 14
	// logitUnit is that of an output: a sum times a head, less 15 bits, times the sum.
	logitUnit = 1.0 / (sumScale * headScale >> 15 * sumScale)
)

// round renews the copy.
func (n *Net) round() {
	if n.fixed == nil {
		n.fixed = make([]int16, len(n.all))
	}
	heads := n.headRow(0, 0) * n.width
	roundInto(n.fixed, n.all[:heads], sumScale)
	roundInto(n.fixed[heads:], n.all[heads:], headScale)
}

func roundInto(to []int16, from []float32, scale float32) {
	// Adding this leaves the nearest whole number in the low bits.
	const offset = 3 << 22
	to = to[:len(from)]
	for i, x := range from {
		whole := int32(math.Float32bits(float32(x*scale)+offset) - math.Float32bits(offset))
		to[i] = int16(min(max(whole, -math.MaxInt16), math.MaxInt16))
	}
}

func (n *Net) fixedRow(r int) []int16 { return n.fixed[r*n.width:][:n.width] }

// shiftFixed sets to to from, with the rows of the changed inputs added or taken away. Sums saturate.
func shiftFixed(to, from, inputs []int16, changes []shortChange) {
	if vectorBits == 0 {
		shiftFixedPlainly(to, from, inputs, len(to), changes)
	} else {
		bounds := [2]uint32{0, uint32(len(changes))}
		shiftFixedVectors(&to[0], &from[0], &inputs[0], unsafe.SliceData(changes), &bounds[0], 2*uintptr(len(to)))
	}
}

// outputsFixed shifts the sums likewise for each listed state, and weighs the squares of the positive ones by head.
func outputsFixed(logits []float32, from, head, inputs []int16, d *differences) {
	if logits = logits[:len(d.bounds)-1]; vectorBits == 0 {
		for i := range logits {
			logits[i] = float32(outputFixedPlainly(from, head, inputs, d.of(i))) * logitUnit
		}
	} else {
		outputsFixedVectors(&head[0], &from[0], &inputs[0], unsafe.SliceData(d.changes), &d.bounds[0], 2*uintptr(len(from)), logits, logitUnit)
	}
}

// shiftFixedPlainly can take a part of the rows, whose whole length is width.
func shiftFixedPlainly(to, from, inputs []int16, width int, changes []shortChange) {
	copy(to, from)
	for _, c := range changes {
		sign := 1 - 2*int16(c&1)
		for i, weight := range inputs[int(c>>1)*width:][:len(to)] {
			to[i] = int16(min(max(int32(to[i])+int32(sign*weight), math.MinInt16), math.MaxInt16))
		}
	}
}

func outputFixedPlainly(from, head, inputs []int16, changes []shortChange) (output int32) {
	var sums [slab]int16
	for first := 0; first < len(from); first += slab {
		shiftFixedPlainly(sums[:], from[first:], inputs[first:], len(from), changes)
		for i, weight := range head[first:][:slab] {
			active := int32(max(sums[i], 0))
			output += (active*int32(weight) + 1<<14) >> 15 * active
		}
	}
	return output
}

func sharePlainly(logits []float32) {
	for i, logit := range logits {
		logits[i] = Share(logit)
	}
}
