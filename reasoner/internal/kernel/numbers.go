package kernel

import (
	"math/bits"

	"throng/reasoner/internal/lanes"
)

// number is an unsigned integer in each lane, lowest bit first, and never above most.
type number struct {
	bits []lanes.Bit
	most int
}

func (n number) bit(i int) lanes.Bit {
	if i < len(n.bits) {
		return n.bits[i]
	}
	return lanes.False
}

func (n number) atMost(most int) number {
	most = min(most, n.most)
	return number{n.bits[:min(len(n.bits), width(most))], most}
}

func width(most int) int { return bits.Len(uint(most)) }

// arithmetic builds circuits on numbers.
type arithmetic struct{ *lanes.Kernel }

func (k arithmetic) fullAdder(a, b, c lanes.Bit) (sum, carry lanes.Bit) {
	half := k.Xor(a, b)
	return k.Xor(half, c), k.Or(k.And(a, b), k.And(half, c))
}

func (k arithmetic) add(a, b number) number {
	sum, carry := number{make([]lanes.Bit, width(a.most+b.most)), a.most + b.most}, lanes.False
	for i := range sum.bits {
		if a.most == 1<<i {
			// With this bit set the lower ones are clear, and nothing is carried.
			sum.bits[i], carry = k.fullAdder(k.Or(a.bit(i), carry), b.bit(i), lanes.False)
		} else {
			sum.bits[i], carry = k.fullAdder(a.bit(i), b.bit(i), carry)
		}
	}
	return sum
}

func (k arithmetic) nonzero(n number) (any lanes.Bit) {
	for _, b := range n.bits {
		any = k.Or(any, b)
	}
	return any
}

// reduce subtracts b from a in the lanes where a is at least b, and marks them.
func (k arithmetic) reduce(a, b number) (rest number, reached lanes.Bit) {
	flips, borrow := make([]lanes.Bit, max(len(a.bits), len(b.bits))), lanes.False
	for i := range flips {
		flips[i] = k.Xor(b.bit(i), borrow)
		borrow = k.Or(k.And(b.bit(i), borrow), k.And(flips[i], a.bit(i).Not()))
	}
	rest = number{make([]lanes.Bit, len(a.bits)), a.most}
	for i := range rest.bits {
		rest.bits[i] = k.Xor(a.bits[i], k.And(flips[i], borrow.Not()))
	}
	return rest, borrow.Not()
}

// spareRandomBits bounds the bias: each result of below is within 2^-12 of its fair share.
const spareRandomBits = 12

// below returns a random number below total, which must not be 0.
//
// It starts halfway, and each random bit maps x to (total + x) / 2 or, mirrored, to
// (total − 1 − x) / 2. That is ⌊total × u⌋ for a fraction u in Gray code. Unlike a
// plain product it always adds the same number, so x can stay xored with it from
// round to round, and a bit of a round takes four gates instead of six.
func (k arithmetic) below(total number, random func() lanes.Bit) number {
	size := width(total.most - 1)
	// edges[i] says that bits i and i+1 of total differ.
	edges, mixed := make([]lanes.Bit, size), make([]lanes.Bit, size)
	for i := range edges {
		edges[i] = k.Xor(total.bit(i), total.bit(i+1))
	}
	// mixed is x xor total, inverted where the round is mirrored.
	mirrored := random()
	for i := range mixed {
		mixed[i] = k.Xor(edges[i], mirrored)
	}
	for left := size + spareRandomBits - 1; left >= 0; left-- {
		next := lanes.False
		if left > 0 {
			next = random()
		}
		// unlike says that the carry into a bit differs from that bit of total.
		unlike, above := total.bit(0), k.Xor(total.bit(size), mirrored)
		for i := range mixed {
			flipped, higher := k.And(mixed[i], unlike), above
			if i+1 < size {
				higher = mixed[i+1]
			}
			mixed[i], unlike = k.Xor(k.Xor(higher, next), flipped), k.Xor(flipped, edges[i])
		}
		mirrored = next
	}
	for i := range mixed {
		mixed[i] = k.Xor(mixed[i], total.bit(i))
	}
	return number{mixed, total.most - 1}
}

// counter adds up bits as they come, with one full adder for each.
type counter struct {
	arithmetic
	// waiting holds up to two bits of each weight.
	waiting [][]lanes.Bit
	most    int
}

func (c *counter) count(b lanes.Bit) {
	c.most++
	c.push(b, 0)
}

func (c *counter) push(b lanes.Bit, weight int) {
	for len(c.waiting) <= weight {
		c.waiting = append(c.waiting, nil)
	}
	column := append(c.waiting[weight], b)
	if c.waiting[weight] = column; len(column) == 3 {
		sum, carry := c.fullAdder(column[0], column[1], column[2])
		c.waiting[weight] = append(column[:0], sum)
		c.push(carry, weight+1)
	}
}

func (c *counter) total() number {
	n := number{make([]lanes.Bit, width(c.most)), c.most}
	for weight := 0; weight < min(len(n.bits), len(c.waiting)); weight++ {
		if len(c.waiting[weight]) == 2 {
			c.push(lanes.False, weight)
		}
		if len(c.waiting[weight]) == 1 {
			n.bits[weight] = c.waiting[weight][0]
		}
	}
	return n
}
