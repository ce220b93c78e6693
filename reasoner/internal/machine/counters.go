package machine

import (
	"math/bits"
	"throng/internal/engine"
)

// These hold a number for each lane as a mask for each binary digit, lowest
// first. Counting in many lanes then costs no more than in one.

// countdown tells when each lane has been marked a given number of times.
type countdown []mask

func (c *countdown) reset(from int) {
	*c = (*c)[:0]
	for digit := range bits.Len(uint(from - 1)) {
		word := -uint64((from - 1) >> digit & 1)
		*c = append(*c, mask{word, word, word, word, word, word, word, word})
	}
}

// mark counts the lanes of a plane, and returns those for which it is the last time.
func (c countdown) mark(plane []uint64) (borrow mask) {
	copy(borrow[:], plane)
	for i := range c {
		digit, any := &c[i], uint64(0)
		for w := range min(len(plane), maxWords) {
			digit[w] ^= borrow[w]
			borrow[w] &= digit[w]
			any |= borrow[w]
		}
		if any == 0 {
			break
		}
	}
	return borrow
}

// counter is read only at the end, so it can put off its carries: a digit adds
// them two at a time, and a call then takes one full adder on average.
type counter struct {
	// A lane's number is the sum of both. Digit i has carries if bit i of calls is set.
	digits, carries []mask
	calls           int
}

func (c *counter) reset() { *c = counter{digits: c.digits[:0], carries: c.carries[:0]} }

// add adds one in the lanes that are in both planes.
func (c *counter) add(plane, marked []uint64) {
	c.calls++
	last, words := bits.TrailingZeros(uint(c.calls)), min(len(plane), len(marked), maxWords)
	if last == len(c.digits) {
		c.digits, c.carries = append(c.digits, mask{}), append(c.carries, mask{})
	}
	carry := &c.carries[last]
	for w := range words {
		carry[w] = plane[w] & marked[w]
	}
	for i := range last {
		digit, waiting := &c.digits[i], &c.carries[i]
		for w := range words {
			odd := digit[w] ^ waiting[w]
			digit[w], carry[w], waiting[w] = odd^carry[w], digit[w]&waiting[w]|odd&carry[w], 0
		}
	}
}

// addTo adds each lane's number, times a weight, to its sum, and returns all that it added.
func (c *counter) addTo(sums []int32, weight int) (total int64) {
	for i := range c.digits {
		for _, part := range []*mask{&c.digits[i], &c.carries[i]} {
			for lane := range engine.State(part[:]).Ones {
				sums[lane] += int32(weight << i)
				total += int64(weight << i)
			}
		}
	}
	return total
}
