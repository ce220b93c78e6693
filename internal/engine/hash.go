package engine

import "math/bits"

// Hash mixes every bit of the state into every bit of the result. It is the
// same in every run, so searches that use it stay repeatable.
func (s State) Hash() uint64 {
	hash := uint64(0x243f6a8885a308d3) + uint64(len(s))
	for _, word := range s {
		high, low := bits.Mul64(hash^word, 0x9e3779b97f4a7c15)
		hash = high ^ low
	}
	high, low := bits.Mul64(hash, 0xd6e8feb86659fd93)
	return high ^ low
}
