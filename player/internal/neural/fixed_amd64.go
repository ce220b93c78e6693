package neural

import (
	"slices"

	"golang.org/x/sys/cpu"

	"throng/internal/engine"
)

func findWords(words, bounds []uint32, pivot, states []uint64) int {
	switch vectorBits {
	case 512:
		return findWords512(words, bounds, pivot, states)
	case 256:
		return findWords256(words, bounds, pivot, states)
	}
	return findWordsPlainly(words, bounds, pivot, states)
}

func findBits(changes []shortChange, words []uint32, pivot, states []uint64) int {
	switch {
	case vectorBits == 512 && cpu.X86.HasAVX512VBMI2:
		return findBits512(changes, words, pivot, states)
	case vectorBits > 0:
		return findBitsBMI(changes, words, pivot, states)
	}
	return findBitsPlainly(changes, words, pivot, states)
}

//go:noescape
func findWords512(words, bounds []uint32, pivot, states []uint64) int

//go:noescape
func findWords256(words, bounds []uint32, pivot, states []uint64) int

//go:noescape
func findBits512(changes []shortChange, words []uint32, pivot, states []uint64) int

//go:noescape
func findBitsBMI(changes []shortChange, words []uint32, pivot, states []uint64) int

// entriesOfFour has, for each set of four words, how far their entries are from the first word's.
//
//lint:ignore U1000 The vector code reads it.
var entriesOfFour = func() (table [16][4]uint32) {
	for set := range table {
		for i, place := range slices.Collect(engine.State{uint64(set)}.Ones) {
			table[set][i] = uint32(place<<9 + place)
		}
	}
	return table
}()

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
