//go:build !amd64 && !arm64

package neural

import "unsafe"

// vectorBits is the width of the vector code, of which there is none here.
var vectorBits = 0

// So these are never called.
var (
	shiftVectors         func(to, from, rows unsafe.Pointer, changes []change, size uintptr)
	outputVectors        func(sums, head unsafe.Pointer, size uintptr) float32
	backpropagateVectors func(ofSums, ofHead, sums, head unsafe.Pointer, size uintptr, miss float32)
	spreadVectors        func(gradient, rows unsafe.Pointer, changes []change, size uintptr)
	addScaledVectors     func(to, from unsafe.Pointer, size uintptr, factor float32)
	adamStepVectors      func(weights, gradient, mean, square unsafe.Pointer, size uintptr, rate float32)
	shiftFixedVectors    func(first, from, rows *int16, changes *shortChange, bounds *uint32, size uintptr)
	outputsFixedVectors  func(first, from, rows *int16, changes *shortChange, bounds *uint32, size uintptr, logits []float32, unit float32)
)
