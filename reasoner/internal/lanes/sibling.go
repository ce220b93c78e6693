package lanes

// Two gates often read the same two values, as in an adder or a fork of a decoder. Where one
// of those is in memory, the second gate can mostly read the first one's result instead.

// siblingSteps is how far back the first is looked for.
const siblingSteps = 3

// fromSibling returns such an instruction for a step, but for its destination.
func (a *allocator) fromSibling(s step) (_ instruction, found bool) {
	held, absent := s.in[0], s.in[1]
	if a.registerOf[held] == noRegister {
		held, absent = absent, held
	}
	if s.op > opAndNot || a.registerOf[held] == noRegister || a.registerOf[absent] != noRegister {
		return instruction{}, false
	}
	tableOf := func(x step) uint8 {
		if x.in[0] == held {
			return x.op.apply(leafTables[0], leafTables[1])
		}
		return x.op.apply(leafTables[1], leafTables[0])
	}
	for _, first := range a.steps[max(a.now-siblingSteps, 0):a.now] {
		same := first.in[0] == held && first.in[1] == absent || first.in[0] == absent && first.in[1] == held
		if first.op > opAndNot || !same || a.registerOf[first.out] == noRegister {
			continue
		}
		x, y := a.registerOf[held], a.registerOf[first.out]
		for op := range opAndNot + 1 {
			if op.apply(leafTables[0], tableOf(first)) == tableOf(s) {
				return instruction{op: op, a: x, b: inRegister(y)}, true
			} else if op.apply(tableOf(first), leafTables[0]) == tableOf(s) {
				return instruction{op: op, a: y, b: inRegister(x)}, true
			}
		}
	}
	return instruction{}, false
}

// apply is for the four plain gates.
func (op opcode) apply(a, b uint8) uint8 {
	return [...]uint8{opAnd: a & b, opOr: a | b, opXor: a ^ b, opAndNot: ^a & b}[op]
}
