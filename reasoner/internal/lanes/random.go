package lanes

import "slices"

// Random bits come from a lagged generator over the random planes themselves:
//
//	x[i] = rotl(x[i] + x[i-5], 24) ^ x[i-7]
//
// in every 64-bit word, with indexes wrapping round. A round is a bijection on
// at least 704 bits for each word of lanes, and the rotation feeds every lane
// from others. It needs no instruction beyond those that all the back ends have.
const (
	// With a shorter lag each plane would wait for the one before.
	addLag, xorLag = 5, 7
	// rotation is in whole bytes, which AVX2 can move with one instruction.
	rotation = 24
	// MinRandom is how many planes the generator uses at least.
	MinRandom = 11
)

// eachRandom visits the planes to renew, in order, with the two that feed each.
func (k *Kernel) eachRandom(visit func(plane, added, xored Plane)) {
	if k.random == 0 {
		return
	}
	count := max(k.random, MinRandom)
	plane := func(i int) Plane { return k.firstRandom + Plane((i+count)%count) }
	for i := range count {
		visit(plane(i), plane(i-addLag), plane(i-xorLag))
	}
}

// renewRandom keeps the last xorLag results in the first registers.
func renewRandom(k *Kernel, fromMemory bool) (code []instruction) {
	const sum, rotated, fetched, order = xorLag, xorLag + 1, xorLag + 2, xorLag + 3
	code = append(code, instruction{op: opLoad, dst: order, b: operand(rotatedBytes)})
	// held lists the planes whose values those registers have.
	var held [xorLag]Plane
	place := func(p Plane) operand {
		if r := slices.Index(held[:], p); r >= 0 {
			return inRegister(uint8(r))
		} else if fromMemory {
			return operand(p)
		}
		code = append(code, instruction{op: opLoad, dst: fetched, b: operand(p)})
		return inRegister(fetched)
	}
	k.eachRandom(func(plane, added, xored Plane) {
		r, term := uint8((plane-k.firstRandom)%xorLag), slices.Index(held[:], added)
		if term < 0 {
			code, term = append(code, instruction{op: opLoad, dst: sum, b: operand(added)}), sum
		}
		old := place(plane)
		code = append(code, instruction{op: opAdd, dst: sum, a: uint8(term), b: old}, instruction{op: opRotate, dst: rotated, a: sum, b: inRegister(order)})
		old = place(xored)
		code = append(code, instruction{op: opXor, dst: r, a: rotated, b: old}, instruction{op: opStore, a: r, b: operand(plane)})
		held[r] = plane
	})
	return code
}
