package machine

import (
	"iter"
	"math/bits"
)

func wordsFor(bits int) int { return (bits + 63) / 64 }

func setBit(words []uint64, i int)      { words[i>>6] |= 1 << (i & 63) }
func hasBit(words []uint64, i int) bool { return words[i>>6]>>(i&63)&1 == 1 }

func countOnes(words []uint64) int { return countCommon(words, words) }

// countCommon counts the bits that are set in both.
func countCommon(a, b []uint64) (count int) {
	for w, word := range a {
		count += bits.OnesCount64(word & b[w])
	}
	return count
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

// ones yields the positions of the set bits, in order.
func ones(words []uint64) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i, word := range words {
			for ; word != 0; word &= word - 1 {
				if !yield(i<<6 | bits.TrailingZeros64(word)) {
					return
				}
			}
		}
	}
}
