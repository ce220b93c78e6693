package neural

import "golang.org/x/sys/cpu"

func findWords(words, bounds []uint32, pivot, states []uint64) int {
	if vectorBits == 512 {
		return findWords512(words, bounds, pivot, states)
	}
	return findWordsPlainly(words, bounds, pivot, states)
}

func findBits(changes []shortChange, words []uint32, pivot, states []uint64) int {
	if vectorBits == 512 && cpu.X86.HasAVX512VBMI2 {
		return findBits512(changes, words, pivot, states)
	}
	return findBitsPlainly(changes, words, pivot, states)
}

//go:noescape
func findWords512(words, bounds []uint32, pivot, states []uint64) int

//go:noescape
func findBits512(changes []shortChange, words []uint32, pivot, states []uint64) int

// shareEach applies Share to some logits, which have room for seven more.
func shareEach(logits []float32) {
	if vectorBits == 0 {
		sharePlainly(logits)
	} else {
		share256(logits[:(len(logits)+7)&^7])
	}
}

//go:noescape
func share256(logits []float32)

//lint:ignore U1000 The vector code reads it.
var shareFactors = [5]float32{maxLogit, 1.0 / 512, 1.0 / 16, 1, 0.5}
