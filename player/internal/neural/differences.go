package neural

import (
	"math/bits"
	"slices"

	"throng/internal/engine"
)

// A shortChange is a change in 16 bits, which is enough for maxInputs.
type shortChange uint16

// differences lists the inputs in which some states differ from a pivot. A branch on each word and bit would
// seldom be predicted, so the words that differ are found first, for all the states, and then their bits.
type differences struct {
	changes []shortChange
	// Those of state i lie from bounds[i] up to bounds[i+1].
	bounds []uint32
	// words has the place of each that differs: among all the states' words, and in its low nine bits among one's.
	words []uint32
}

// list takes states that follow one another.
func (d *differences) list(pivot engine.State, states []uint64) {
	count := len(states) / len(pivot)
	// Both stages write past what they keep.
	d.words, d.bounds = slices.Grow(d.words[:0], len(states)+8), slices.Grow(d.bounds[:0], count+1)[:count+1]
	d.words = d.words[:1+findWords(d.words[:cap(d.words)], d.bounds, pivot, states)]
	d.changes = slices.Grow(d.changes[:0], 64*len(d.words))
	d.changes = d.changes[:findBits(d.changes[:cap(d.changes)], d.words, pivot, states)]
	bounds, before := d.bounds, d.words
	for i, word := range bounds {
		bounds[i] = before[word]
	}
}

func (d *differences) of(state int) []shortChange {
	return d.changes[d.bounds[state]:d.bounds[state+1]]
}

// findWordsPlainly returns how many differ, and bounds those of each state.
func findWordsPlainly(words, bounds []uint32, pivot, states []uint64) (count int) {
	for i := range bounds[1:] {
		entry := uint32(i*len(pivot)) << 9
		for place, word := range states[i*len(pivot):][:len(pivot)] {
			word ^= pivot[place]
			words[count] = entry
			count, entry = count+int((word|-word)>>63), entry+1<<9+1
		}
		bounds[i+1] = uint32(count)
	}
	return count
}

// findBitsPlainly returns how many differ. It replaces each of words, whose last is spare, by the number before it.
func findBitsPlainly(changes []shortChange, words []uint32, pivot, states []uint64) (count int) {
	for i, entry := range words[:len(words)-1] {
		before, first := pivot[uint8(entry)], shortChange(uint8(entry))<<7
		differ, at := before^states[entry>>9], count
		words[i], count = uint32(count), count+bits.OnesCount64(differ)
		for ; differ != 0; at += 4 {
			four := (*[4]shortChange)(changes[at:])
			four[0], differ = lowestChange(first, before, differ)
			four[1], differ = lowestChange(first, before, differ)
			four[2], differ = lowestChange(first, before, differ)
			four[3], differ = lowestChange(first, before, differ)
		}
	}
	words[len(words)-1] = uint32(count)
	return count
}

// lowestChange also returns the other bits that differ.
func lowestChange(first shortChange, before, differ uint64) (shortChange, uint64) {
	bit := bits.TrailingZeros64(differ | 1<<63)
	return first + shortChange(2*bit) + shortChange(before>>(bit&63)&1), differ & (differ - 1)
}
