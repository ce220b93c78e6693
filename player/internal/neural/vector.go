package neural

import "unsafe"

// A change is twice an input's number, plus one if the input is lost.
type change uint32

func (c change) sign() float32 { return 1 - 2*float32(c&1) }

// The constants of Kingma and Ba's Adam (2015).
const (
	meanDecay   = 0.9
	squareDecay = 0.998
	minSquare   = 1e-8
)

func start(r row) unsafe.Pointer { return unsafe.Pointer(unsafe.SliceData(r)) }
func size(r row) uintptr         { return 4 * uintptr(len(r)) }

// In these routines all rows are as long as the first, and inputs holds those of the inputs.

// shift sets to to from, with the rows of the changed inputs added or taken away.
func shift(to, from row, inputs []float32, changes []change) {
	if vectorBits == 0 {
		shiftPlainly(to, from, inputs, changes)
	} else {
		shiftVectors(start(to), start(from), start(inputs), changes, size(to))
	}
}

// output weighs the squares of the positive sums by head.
func output(sums, head row) float32 {
	if vectorBits == 0 {
		return outputPlainly(sums, head)
	}
	return outputVectors(start(sums), start(head), size(sums))
}

// backpropagate adds the output's gradients, times miss, to those of the sums and of the head.
func backpropagate(ofSums, ofHead, sums, head row, miss float32) {
	if vectorBits == 0 {
		backpropagatePlainly(ofSums, ofHead, sums, head, miss)
	} else {
		backpropagateVectors(start(ofSums), start(ofHead), start(sums), start(head), size(ofSums), miss)
	}
}

// spread adds a gradient to the rows of the inputs gained, and takes it from those lost.
func spread(gradient row, inputs []float32, changes []change) {
	if vectorBits == 0 {
		spreadPlainly(gradient, inputs, changes)
	} else {
		spreadVectors(start(gradient), start(inputs), changes, size(gradient))
	}
}

// addScaled adds a multiple of one row to another.
func addScaled(to, from row, factor float32) {
	if vectorBits == 0 {
		addScaledPlainly(to, from, factor)
	} else {
		addScaledVectors(start(to), start(from), size(to), factor)
	}
}

// adamStep takes one step of Adam, and clears the gradient.
func adamStep(weights, gradient, mean, square row, rate float32) {
	if vectorBits == 0 {
		adamStepPlainly(weights, gradient, mean, square, rate)
	} else {
		adamStepVectors(start(weights), start(gradient), start(mean), start(square), size(weights), rate)
	}
}

// UsePlainVectors turns the vector code off, for a test whose results must be the same on every CPU.
func UsePlainVectors() (restore func()) {
	was := vectorBits
	vectorBits = 0
	return func() { vectorBits = was }
}
