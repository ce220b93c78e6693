package lanes

// Random bits come from a lagged generator over the random planes themselves:
//
//	x[i] = rotl(x[i] + x[i-4], 23) ^ x[i-7]
//
// in every 64-bit word, with indexes wrapping round. A round is a bijection on
// at least 704 bits for each word of lanes, and the rotation feeds every lane
// from others. It needs no instruction beyond those that all the back ends have.
const (
	addLag, xorLag = 4, 7
	rotation       = 23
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

func renewRandom(k *Kernel, fromMemory bool) (code []instruction) {
	combine := func(op opcode, register uint8, p Plane) {
		b := operand(p)
		if !fromMemory {
			code, b = append(code, instruction{op: opLoad, dst: 2, b: b}), inRegister(2)
		}
		code = append(code, instruction{op: op, dst: register, a: register, b: b})
	}
	k.eachRandom(func(plane, added, xored Plane) {
		code = append(code, instruction{op: opLoad, dst: 0, b: operand(plane)})
		combine(opAdd, 0, added)
		code = append(code, instruction{op: opRotate, dst: 1, a: 0})
		combine(opXor, 1, xored)
		code = append(code, instruction{op: opStore, a: 1, b: operand(plane)})
	})
	return code
}
