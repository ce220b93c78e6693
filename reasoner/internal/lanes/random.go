package lanes

// Random bits come from a lagged generator over the random planes themselves:
//
//	x[i] = rotl(x[i] + x[i-2], 24) ^ x[i-7]
//
// in every 64-bit word, with indexes wrapping round. A round is a bijection on
// at least 704 bits for each word of lanes, and the rotation feeds every lane
// from others. It needs no instruction beyond those that all the back ends have.
const (
	addLag, xorLag = 2, 7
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

// renewRandom keeps the last addLag results in the first registers.
func renewRandom(k *Kernel, fromMemory bool) (code []instruction) {
	const sum, fetched = addLag, addLag + 1
	combine := func(op opcode, dst, a uint8, p Plane) {
		b := operand(p)
		if !fromMemory {
			code, b = append(code, instruction{op: opLoad, dst: fetched, b: b}), inRegister(fetched)
		}
		code = append(code, instruction{op: op, dst: dst, a: a, b: b})
	}
	k.eachRandom(func(plane, added, xored Plane) {
		r := uint8((plane - k.firstRandom) % addLag)
		if plane < k.firstRandom+addLag {
			code = append(code, instruction{op: opLoad, dst: r, b: operand(added)})
		}
		combine(opAdd, sum, r, plane)
		code = append(code, instruction{op: opRotate, dst: r, a: sum, b: operand(rotatedBytes)})
		combine(opXor, r, r, xored)
		code = append(code, instruction{op: opStore, a: r, b: operand(plane)})
	})
	return code
}
