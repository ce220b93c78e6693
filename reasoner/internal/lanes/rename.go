package lanes

import "math/bits"

// On AVX2 an instruction is a byte longer if its last input is one of the upper eight
// registers. Most can take their inputs in either order, so one lower register is enough.

// A life is a value's time in a register. It is numbered by the instruction that starts it.
type life struct {
	last int32
	// inputs are the lives that its instruction reads, or -1.
	inputs   [2]int32
	register uint8
}

// A lower register is worth holding for so many instructions to save a byte.
const instructionsPerByte = 40

// renameRegisters gives the lower ones to the values that need them.
func renameRegisters(code []instruction) {
	lives := findLives(code)
	var freeAt [16]int32
	for at := range code {
		i, l := &code[at], &lives[at]
		if a := l.inputs[0]; a >= 0 {
			i.a = lives[a].register
		}
		if b := l.inputs[1]; b >= 0 {
			i.b = inRegister(lives[b].register)
		}
		if i.op == opStore {
			continue
		}
		free := uint16(0)
		for r, from := range freeAt {
			if from <= int32(at) {
				free |= 1 << r
			}
		}
		if i.dst = uint8(bits.Len16(free) - 1); wantsLower(code, lives, int32(at)) {
			i.dst = uint8(bits.TrailingZeros16(free))
		}
		l.register, freeAt[i.dst] = i.dst, l.last
	}
}

func findLives(code []instruction) []life {
	lives := make([]life, len(code))
	var holds [16]int32
	for at, i := range code {
		l := &lives[at]
		if l.inputs = [2]int32{-1, -1}; i.op != opLoad {
			l.inputs[0] = holds[i.a]
		}
		if i.b.isRegister() {
			l.inputs[1] = holds[i.b.register()]
		}
		for _, input := range l.inputs {
			if input >= 0 {
				lives[input].last = int32(at)
			}
		}
		if i.op != opStore {
			holds[i.dst], l.last = int32(at), int32(at)
		}
	}
	return lives
}

// wantsLower counts where a life must be the last input, or is used with an older one that has an upper register.
func wantsLower(code []instruction, lives []life, l int32) bool {
	saved, length := int32(0), lives[l].last-l
	for use := l + 1; use <= lives[l].last && saved*instructionsPerByte <= length; use++ {
		a, b := lives[use].inputs[0], lives[use].inputs[1]
		if op := code[use].op; op == opAndNot || op.isShift() {
			if b == l {
				saved++
			}
		} else if b >= 0 && max(a, b) == l && min(a, b) >= 0 && lives[min(a, b)].register >= 8 {
			saved++
		}
	}
	return saved*instructionsPerByte > length
}
