package neural

import (
	"math"
	"unsafe"

	"throng/internal/engine"
)

// Positions are valued by a copy of the net in 16-bit fixed point. Its rows take half the
// cache and half the instructions, and sums that follow a game do not drift.
const (
	// A sum or an input's weight is in parts of sumScale, and a head's in parts of headScale.
	sumScale, headScale = 1 << 10, 1 << 14
	// logitScale is that of an output: a sum times a head, less 15 bits, times the sum.
	logitScale = sumScale * headScale >> 15 * sumScale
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

// shiftFixed sets to to from, with the rows of the inputs in which two states differ added or taken away. Sums saturate.
func shiftFixed(to, from, inputs []int16, before, after engine.State) {
	if vectorBits == 0 {
		shiftFixedPlainly(to, from, inputs, len(to), before, after)
	} else {
		shiftFixedVectors(unsafe.Pointer(&to[0]), unsafe.Pointer(&from[0]), unsafe.Pointer(&inputs[0]), before, &after[0], 2*uintptr(len(to)))
	}
}

// outputFixed shifts the sums likewise, and weighs the squares of the positive ones by head.
func outputFixed(from, head, inputs []int16, before, after engine.State) float32 {
	if vectorBits == 0 {
		return float32(outputFixedPlainly(from, head, inputs, before, after)) * (1.0 / logitScale)
	}
	return float32(outputFixedVectors(unsafe.Pointer(&head[0]), unsafe.Pointer(&from[0]), unsafe.Pointer(&inputs[0]), before, unsafe.SliceData(after), 2*uintptr(len(from)))) * (1.0 / logitScale)
}

// shiftFixedPlainly can take a part of the rows, whose whole length is width.
func shiftFixedPlainly(to, from, inputs []int16, width int, before, after engine.State) {
	var list [64]change
	copy(to, from)
	for _, c := range appendChanges(list[:0], before, after) {
		sign := 1 - 2*int16(c&1)
		for i, weight := range inputs[int(c>>1)*width:][:len(to)] {
			to[i] = int16(min(max(int32(to[i])+int32(sign*weight), math.MinInt16), math.MaxInt16))
		}
	}
}

func outputFixedPlainly(from, head, inputs []int16, before, after engine.State) (output int32) {
	var sums [slab]int16
	for first := 0; first < len(from); first += slab {
		shiftFixedPlainly(sums[:], from[first:], inputs[first:], len(from), before, after)
		for i, weight := range head[first:][:slab] {
			active := int32(max(sums[i], 0))
			output += (active*int32(weight) + 1<<14) >> 15 * active
		}
	}
	return output
}
