package lanes

import "slices"

// RSP and RBP hold Go's stack and R14 its goroutine; R12 would need a longer address.
var baseRegisters = [...]uint8{0, 1, 2, 3, 6, 8, 9, 10, 11, 13, 15}

// bases points the spare general registers of an x86 at the windows of planes that
// are about to be busy. An offset within a window takes one byte instead of four.
type bases struct {
	code   []instruction
	window int32
	// again holds, for an instruction, the next that reads or writes the same window.
	again []int32
	// For each register, these hold its window and that window's next access.
	windows, next [len(baseRegisters)]int32
}

// paidOff is how many accesses repay moving a base, and perhaps moving it back.
const paidOff = 5

func newBases(code []instruction, window int32) *bases {
	b := &bases{code: code, window: window, again: make([]int32, len(code))}
	var upcoming []int32
	for at, i := range slices.Backward(code) {
		if !i.b.isRegister() {
			w := int32(i.b) / window
			for len(upcoming) <= int(w) {
				upcoming = append(upcoming, never)
			}
			b.again[at], upcoming[w] = upcoming[w], int32(at)
		}
	}
	b.forget()
	return b
}

// forget is for where a jump may have skipped the moving of bases.
func (b *bases) forget() {
	for r := range b.windows {
		b.windows[r], b.next[r] = -1, never
	}
}

// prepare is called for each instruction in turn. It may move the register that is
// not wanted for the longest time to this one's window, if that pays before then.
func (b *bases) prepare(at int) (register uint8, moved bool) {
	plane := b.code[at].b
	if plane.isRegister() {
		return 0, false
	}
	r := slices.Index(b.windows[:], int32(plane)/b.window)
	if moved = r < 0; moved {
		r = slices.Index(b.next[:], slices.Max(b.next[:]))
		for access, count := int32(at), 1; count < paidOff; count++ {
			if access = b.again[access]; access >= b.next[r] {
				return 0, false
			}
		}
	}
	b.windows[r], b.next[r] = int32(plane)/b.window, b.again[at]
	return baseRegisters[r], moved
}

// near returns the register that points at a plane's window, if one does.
func (b *bases) near(plane operand) (register uint8, found bool) {
	r := slices.Index(b.windows[:], int32(plane)/b.window)
	return baseRegisters[max(r, 0)], r >= 0
}
