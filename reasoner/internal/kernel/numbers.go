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

// equals reports whether the number is a constant with this value.
func (n number) equals(value int) bool {
	for i := range max(len(n.bits), width(value)) {
		if n.bit(i) != [...]lanes.Bit{lanes.False, lanes.True}[value>>i&1] {
			return false
		}
	}
	return true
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

// either adds two numbers of which one is 0.
func (k arithmetic) either(a, b number) number {
	sum := number{make([]lanes.Bit, max(len(a.bits), len(b.bits))), max(a.most, b.most)}
	for i := range sum.bits {
		sum.bits[i] = k.Or(a.bit(i), b.bit(i))
	}
	return sum
}

// only returns the number where a condition holds, and 0 elsewhere.
func (k arithmetic) only(n number, condition lanes.Bit) number {
	kept := number{make([]lanes.Bit, len(n.bits)), n.most}
	for i, b := range n.bits {
		kept.bits[i] = k.And(b, condition)
	}
	return kept
}

func (k arithmetic) nonzero(n number) (any lanes.Bit) {
	for _, b := range n.bits {
		any = k.Or(any, b)
	}
	return any
}

// reduce marks the lanes where a is at least b, and gives a − b there. Elsewhere
// it gives b − 1 − a, which is as good a rank below b as a is, and sooner had.
func (k arithmetic) reduce(a, b number) (rest number, reached lanes.Bit) {
	rest = number{make([]lanes.Bit, max(len(a.bits), len(b.bits))), a.most}
	borrow := lanes.False
	for i := range rest.bits {
		rest.bits[i], borrow = k.fullAdder(a.bit(i).Not(), b.bit(i), borrow)
	}
	for i, inverse := range rest.bits {
		rest.bits[i] = k.Xor(inverse, borrow.Not())
	}
	return rest.atMost(a.most), borrow.Not()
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
		// The running sum is the last to be ready.
		sum, carry := c.fullAdder(column[2], column[1], column[0])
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
