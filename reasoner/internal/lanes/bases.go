package lanes

import (
	"encoding/binary"
	"math/bits"
	"slices"
)

// General registers. Memory arrives in RDI, and R12 holds the bytes of a window.
const rbp, rdi, r12 = 5, 7, 12

// bases follows a plan of visits, and knows where each general register points.
type bases struct {
	planeBytes, windowBytes int32
	// registers are those that make visits. If regions is set, the rest are dials.
	registers [low + 1][]uint8
	regions   *regions
	// windows, visits and any dials have an entry for each access, of which done are behind.
	windows []int32
	visits  []visit
	dials   []uint8
	done    int32
	// offsets are from the start of memory. A register is free after the access in until.
	offsets, until [16]int32
	known          [16]bool
}

// newBases is for code that has no jumps. It starts and ends with RDI at the start of memory.
func newBases(code []instruction, planeBytes, windowBytes int32, r *regions) *bases {
	b := &bases{planeBytes: planeBytes, windowBytes: windowBytes, registers: baseRegisters}
	for _, i := range code {
		if !i.b.isRegister() {
			b.windows = append(b.windows, int32(i.b)*planeBytes/windowBytes)
		}
	}
	costs := slices.Repeat([]uint8{farCost}, len(b.windows))
	if dialled := r.busiest(b.windows); dialled != nil {
		b.regions, b.registers[low] = r, b.registers[low][dials:]
		b.planWithDials(dialled, costs)
	} else {
		b.visits = planVisits(b.windows, costs, b.registers)
	}
	b.known[rdi] = true
	for r := range b.until {
		b.until[r] = -1
	}
	return b
}

// planWithDials spends the visits on what the dials alone would do worst, and leaves them the rest.
func (b *bases) planWithDials(dialled []int32, costs []uint8) {
	plan, turned := planDials(dialled)
	for at, dial := range plan {
		if dial != noDial && !turned[at] {
			costs[at] = 0
		}
	}
	b.visits = planVisits(b.windows, costs, b.registers)
	again := nextAccesses(b.windows)
	for first, v := range b.visits {
		for at := int32(first); v.tier != noTier && at <= v.last; at = again[at] {
			dialled[at] = -1
		}
	}
	b.dials, _ = planDials(dialled)
}

// address is called for each access in turn. It may first append the move of a base to the code.
func (b *bases) address(code []byte, plane operand) (_ []byte, base uint8, offset int32, near bool) {
	middle, planned := b.windows[b.done]*b.windowBytes+b.windowBytes/2, b.visits[b.done]
	if planned.tier != noTier {
		var shortest []byte
		var buffers [2][8]byte
		for _, r := range b.registers[planned.tier] {
			if b.until[r] >= b.done {
				continue
			}
			if move := b.move(buffers[0][:0], r, middle); shortest == nil || len(move) < len(shortest) {
				shortest, base = append(buffers[1][:0], move...), r
			}
		}
		code, b.offsets[base], b.until[base], b.known[base] = append(code, shortest...), middle, planned.last, true
	}
	if b.dials != nil && b.dials[b.done] != noDial {
		r := b.dials[b.done]
		code, b.offsets[r], b.known[r] = b.move(code, r, middle), middle, true
	}
	b.done++
	for _, registers := range [...][]uint8{baseRegisters[low], baseRegisters[high]} {
		if i := slices.IndexFunc(registers, func(r uint8) bool { return b.known[r] && b.offsets[r] == middle }); i >= 0 {
			return code, registers[i], int32(plane)*b.planeBytes - middle, true
		}
	}
	return code, rdi, int32(plane)*b.planeBytes - b.offsets[rdi], false
}

// move appends the shortest instruction that points a register at an offset.
func (b *bases) move(code []byte, r uint8, offset int32) []byte {
	var place uint16
	inRegion := b.known[r] && b.regions != nil
	if inRegion {
		region, _ := b.regions.locate(b.offsets[r])
		to, at := b.regions.locate(offset)
		inRegion, place = region == to, at
	}
	if b.known[r] {
		switch distance := offset - b.offsets[r]; {
		case distance == 0:
			return code
		case inRegion && r < dials:
			return append(code, 0xb4|r, byte(place>>8)) // mov ah
		case distance == b.windowBytes:
			return append(code, 0x4c|r>>3, 0x01, 0xe0|r&7) // add r, r12
		case distance == -b.windowBytes:
			return append(code, 0x4c|r>>3, 0x29, 0xe0|r&7) // sub r, r12
		}
	}
	for from := range uint8(len(b.known)) {
		distance := uint32(offset - b.offsets[from])
		scale := bits.TrailingZeros32(distance) - bits.TrailingZeros32(uint32(b.windowBytes))
		if b.known[from] && from&7 != rbp && bits.OnesCount32(distance) == 1 && uint(scale) < 4 {
			return append(code, 0x4a|r>>3<<2|from>>3, 0x8d, r&7<<3|4, uint8(scale)<<6|r12&7<<3|from&7) // lea r, [from+r12*2^scale]
		}
	}
	if inRegion {
		if code = append(code, 0x66); r >= 8 {
			code = append(code, 0x41)
		}
		return binary.LittleEndian.AppendUint16(append(code, 0xb8|r&7), place) // mov si
	}
	code = append(code, 0x48|r>>3<<2, 0x8d, 0x80|r&7<<3|rdi) // lea r, [rdi+distance]
	return binary.LittleEndian.AppendUint32(code, uint32(offset-b.offsets[rdi]))
}
