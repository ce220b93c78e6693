package machine

import (
	"math/bits"
	"slices"
)

func wordsFor(bits int) int { return (bits + 63) / 64 }

// zeroed returns so many zeros, in the same memory if there is room.
func zeroed(words []uint64, count int) []uint64 {
	words = slices.Grow(words[:0], count)[:count]
	clear(words)
	return words
}

// nonzero is 1 or 0, and takes no branch.
func nonzero(word uint64) int { return int((word | -word) >> 63) }

func setBit(words []uint64, i int)      { words[i>>6] |= 1 << (i & 63) }
func hasBit(words []uint64, i int) bool { return words[i>>6]>>(i&63)&1 == 1 }

// countEachPlainly adds to each count the lanes that are both marked and set in its plane.
func countEachPlainly(counts []int64, planes, marked []uint64) {
	for i := range counts {
		for w, word := range marked {
			counts[i] += int64(bits.OnesCount64(word & planes[i*len(marked)+w]))
		}
	}
}

// appendOnes appends the positions of the set bits.
func appendOnes[N ~int32](into []N, words []uint64) []N {
	for i, word := range words {
		for ; word != 0; word &= word - 1 {
			into = append(into, N(i<<6|bits.TrailingZeros64(word)))
		}
	}
	return into
}
