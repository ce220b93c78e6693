//go:build amd64 || arm64

package neural

import "unsafe"

//lint:ignore U1000 The vector code reads it.
var adamFactors = [6]float32{meanDecay, 1 - meanDecay, minSquare * minSquare, squareDecay, 1 - squareDecay, minSquare}

// Each size is in bytes, and is that of a row.

//go:noescape
func shiftVectors(to, from, rows unsafe.Pointer, changes []change, size uintptr)

//go:noescape
func outputVectors(sums, head unsafe.Pointer, size uintptr) float32

//go:noescape
func backpropagateVectors(ofSums, ofHead, sums, head unsafe.Pointer, size uintptr, miss float32)

//go:noescape
func spreadVectors(gradient, rows unsafe.Pointer, changes []change, size uintptr)

//go:noescape
func addScaledVectors(to, from unsafe.Pointer, size uintptr, factor float32)

//go:noescape
func adamStepVectors(weights, gradient, mean, square unsafe.Pointer, size uintptr, rate float32)

// The first row of these is the one to set, or the head.

//go:noescape
func shiftFixedVectors(first, from, rows *int16, changes *shortChange, bounds *uint32, size uintptr)

//go:noescape
func outputsFixedVectors(first, from, rows *int16, changes *shortChange, bounds *uint32, size uintptr, logits []float32, unit float32)
