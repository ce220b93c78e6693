package engine

import "math/bits"

// Ones iterates over the bits that are set. With a network, they are the numbers of the facts that hold.
func (s State) Ones(yield func(int) bool) {
	for i, word := range s {
		for ; word != 0; word &= word - 1 {
			if !yield(64*i + bits.TrailingZeros64(word)) {
				return
			}
		}
	}
}
