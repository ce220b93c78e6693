package kernel

import "throng/reasoner/internal/lanes"

// A random rank is ⌊total × u⌋, for a fraction u. Gates would need four or more for each bit of
// the one times each bit of the other. So the totals are transposed until each lane has
// its own in a field, the CPU multiplies those, and the products are transposed back.

// spareRandomBits is how many bits u has beyond those of the total, so that each rank is within 2^-12 of its fair share.
const spareRandomBits = 12

// widestInFields is the widest total that leaves a field room to multiply it.
const widestInFields = 12

// randomPlanes bounds those that below draws for a total of this width.
func randomPlanes(width int) int { return max(2*lanes.FieldBits, width+spareRandomBits) }

// below returns a random number below total, which must not be 0.
func (k arithmetic) below(total number, random func() lanes.Bit) number {
	size := width(total.most)
	if size > 0 && total.equals(1<<(size-1)) {
		// The fraction's first bits are the rank.
		rank := number{most: 1<<(size-1) - 1}
		for range size - 1 {
			rank.bits = append(rank.bits, random())
		}
		return rank
	}
	if size > widestInFields {
		return k.belowByGates(total, random)
	}
	packed := make([]lanes.Bit, max(4, 1<<width(size-1)))
	for i := range packed {
		packed[i] = k.Upright(total.bit(i))
	}
	for span := 1; span < len(packed); span *= 2 {
		k.swapBlocks(packed, span)
	}
	m := multiplier{arithmetic: k, random: random}
	for i, totals := range packed {
		switch len(packed) {
		case 4:
			packed[i] = m.nibbles(totals)
		case 8:
			packed[i] = m.bytes(totals)
		default:
			packed[i] = m.whole(totals, size)
		}
	}
	// Planes that are known to end up empty are never computed.
	for span := len(packed) / 2; span > 0; span /= 2 {
		k.swapBlocks(packed, span)
	}
	return number{packed, total.most}.atMost(total.most - 1)
}

// swapBlocks is one stage of a transposition. Between vectors that lie span apart, it
// exchanges the first one's odd blocks of span bits with the second one's even blocks.
func (k arithmetic) swapBlocks(vectors []lanes.Bit, span int) {
	even := k.Mask(0xffff / uint16(1<<span+1))
	for i, a := range vectors {
		if i&span != 0 {
			continue
		}
		b := vectors[i+span]
		if len(vectors) == 4 {
			// Two more gates make a shorter chain, which is what a small game waits for.
			vectors[i], vectors[i+span] = k.Mux(even, a, k.ShiftLeft(b, span)), k.Mux(even, k.ShiftRight(a, span), b)
			continue
		}
		differ := k.And(k.Xor(k.ShiftRight(a, span), b), even)
		if vectors[i+span] = k.Xor(b, differ); b == lanes.False {
			vectors[i] = k.And(a, even)
		} else {
			vectors[i] = k.Xor(a, k.ShiftLeft(differ, span))
		}
	}
}

// multiplier replaces the totals in a vector with ranks. A lane's random bits are its own.
type multiplier struct {
	arithmetic
	random func() lanes.Bit
	// half has random high bytes that are yet to be used, or is False.
	half lanes.Bit
}

// nibbles is for four totals in a field, for which a field has enough random bits.
func (m *multiplier) nibbles(totals lanes.Bit) lanes.Bit {
	rank := func(shift int) lanes.Bit {
		mask := m.Mask(0xf << shift)
		product := m.MultiplyHigh(m.And(totals, mask), m.random())
		if shift == 0 {
			return product
		}
		return m.And(product, mask)
	}
	return m.Or(m.Or(rank(0), rank(4)), m.Or(rank(8), rank(12)))
}

// bytes is for two totals in a field.
func (m *multiplier) bytes(totals lanes.Bit) lanes.Bit {
	product := func(total lanes.Bit) lanes.Bit { return m.extend(m.MultiplyHigh(total, m.random()), total, 8) }
	low, high := product(m.And(totals, m.Mask(0x00ff))), product(m.ShiftRight(totals, 8))
	return m.Or(m.ShiftRight(low, 8), m.And(high, m.Mask(0xff00)))
}

// whole is for one total in a field.
func (m *multiplier) whole(total lanes.Bit, size int) lanes.Bit {
	rank, room := m.MultiplyHigh(total, m.random()), lanes.FieldBits-size
	for bits := lanes.FieldBits; bits < size+spareRandomBits; bits += room {
		rank = m.ShiftRight(m.extend(rank, total, room), room)
	}
	return rank
}

// extend puts up to 8 more bits on top of a rank's fraction. The new rank lies that many bits up in the result.
func (m *multiplier) extend(rank, total lanes.Bit, bits int) lanes.Bit {
	var digit lanes.Bit
	if m.half != lanes.False {
		digit, m.half = m.ShiftRight(m.half, lanes.FieldBits-bits), lanes.False
	} else if m.half = m.random(); bits == 8 {
		digit = m.And(m.half, m.Mask(0x00ff))
	} else {
		digit = m.ShiftRight(m.And(m.half, m.Mask(0x00ff)), 8-bits)
	}
	return m.Add(m.MultiplyLow(total, digit), rank)
}

// belowByGates puts one bit after another on top of the fraction.
func (k arithmetic) belowByGates(total number, random func() lanes.Bit) number {
	var rank number
	for range width(total.most) + spareRandomBits {
		sum := k.add(rank, k.only(total, random()))
		rank = number{sum.bits[1:], sum.most / 2}
	}
	return rank
}
