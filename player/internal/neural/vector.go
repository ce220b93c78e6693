package neural

import "unsafe"

// These count the units between the inputs and the outputs of a Net and of a Policy. The
// vector code takes any multiple of 128.
const hidden, policyHidden = 256, 128

// A row has a number for each hidden unit.
type (
	row       [hidden]float32
	policyRow [policyHidden]float32
	anyRow    interface{ row | policyRow }
)

// A change is twice an input's number, plus one if the input is lost.
type change uint32

func (c change) sign() float32 { return 1 - 2*float32(c&1) }

// The constants of Kingma and Ba's Adam (2015).
const (
	meanDecay   = 0.9
	squareDecay = 0.998
	minSquare   = 1e-8
)

func first[R anyRow](rows []R) unsafe.Pointer { return unsafe.Pointer(unsafe.SliceData(rows)) }

// shift sets to to from, with the rows of the changed inputs added or taken away.
func shift[R anyRow](to, from *R, rows []R, changes []change) {
	if vectorBits == 0 {
		shiftPlainly(to, from, rows, changes)
	} else {
		shiftVectors(unsafe.Pointer(to), unsafe.Pointer(from), first(rows), changes, unsafe.Sizeof(*to))
	}
}

// output shifts the sums likewise, and weighs the squares of the positive ones by head.
func output[R anyRow](from, head *R, rows []R, changes []change) float32 {
	if vectorBits == 0 {
		return outputPlainly(from, head, rows, changes)
	}
	return outputVectors(unsafe.Pointer(from), unsafe.Pointer(head), first(rows), changes, unsafe.Sizeof(*from))
}

// backpropagate adds the output's gradients, times miss, to those of the sums and of the head.
func backpropagate[R anyRow](ofSums, ofHead, sums, head *R, miss float32) {
	if vectorBits == 0 {
		backpropagatePlainly(ofSums, ofHead, sums, head, miss)
	} else {
		backpropagateVectors(unsafe.Pointer(ofSums), unsafe.Pointer(ofHead), unsafe.Pointer(sums), unsafe.Pointer(head), unsafe.Sizeof(*sums), miss)
	}
}

// spread adds a gradient to the rows of the inputs gained, and takes it from those lost.
func spread[R anyRow](gradient *R, rows []R, changes []change) {
	if vectorBits == 0 {
		spreadPlainly(gradient, rows, changes)
	} else {
		spreadVectors(unsafe.Pointer(gradient), first(rows), changes, unsafe.Sizeof(*gradient))
	}
}

// addScaled adds a multiple of one row to another.
func addScaled[R anyRow](to, from *R, factor float32) {
	if vectorBits == 0 {
		addScaledPlainly(to, from, factor)
	} else {
		addScaledVectors(unsafe.Pointer(to), unsafe.Pointer(from), unsafe.Sizeof(*to), factor)
	}
}

// adamStep takes one step of Adam for at least one row, and clears the gradient.
func adamStep[R anyRow](weights, gradient, mean, square []R, rate float32) {
	if vectorBits == 0 {
		adamStepPlainly(weights, gradient, mean, square, rate)
	} else {
		adamStepVectors(first(weights), first(gradient), first(mean), first(square), uintptr(len(weights))*unsafe.Sizeof(weights[0]), rate)
	}
}

// UsePlainVectors turns the vector code off, for a test whose results must be the same on every CPU.
func UsePlainVectors() (restore func()) {
	was := vectorBits
	vectorBits = 0
	return func() { vectorBits = was }
}
