package lanes

import (
	"encoding/binary"

	"throng/reasoner/internal/budget"
)

// neon encodes for arm64. Memory arrives in X0. A load reaches one page of 4096
// planes from its base, so X1 to X15 cache the addresses of later pages.
type neon struct {
	code  []byte
	pages [16]uint32
}

var neonOpcodes = [...]uint32{
	opAnd: 0x4e201c00, opOr: 0x4ea01c00, opXor: 0x6e201c00, opAndNot: 0x4e601c00, opAdd: 0x4ee08400,
	opAddFields: 0x4e608400, opMultiplyLow: 0x4e609c00,
}

// neonSpare is the last register, which the encoder keeps for itself.
const neonSpare = 31

func encodeNEON(meter *budget.Meter, code []instruction) []byte {
	n := neon{code: make([]byte, 0, 5*len(code))}
	skip := 0
	for _, i := range code {
		if !meter.Work(1) {
			return nil
		}
		dst, a := uint32(i.dst), uint32(i.a)
		switch i.op {
		case opLoad:
			n.access(0x3dc00000, dst, i.b) // ldr q
		case opStore:
			n.access(0x3d800000, a, i.b) // str q
		case opRotate:
			n.emit(0x4f005400 | (64+rotation)<<16 | a<<5 | dst) // shl .2d
			n.emit(0x6f004400 | (64+rotation)<<16 | a<<5 | dst) // sri .2d by the remaining bits
		case opSkip:
			n.emit(0x6eb0a800) // umaxv s0, v0.4s
			n.emit(0x1e260010) // fmov w16, s0
			n.emit(0x35000050) // cbnz w16, past the next
			skip = len(n.code)
			n.emit(0)
		case opResume:
			binary.LittleEndian.PutUint32(n.code[skip:], 0x14000000|uint32(len(n.code)-skip)/4) // b
			clear(n.pages[:])
		case opShiftLeft:
			n.emit(0x4f005400 | (16+uint32(i.table))<<16 | a<<5 | dst) // shl .8h
		case opShiftRight:
			n.emit(0x6f000400 | (32-uint32(i.table))<<16 | a<<5 | dst) // ushr .8h
		case opMultiplyHigh:
			inputs := a<<16 | uint32(i.b.register())<<5
			n.emit(0x2e60c000 | inputs | neonSpare)           // umull .4s
			n.emit(0x6e60c000 | inputs | dst)                 // umull2 .4s
			n.emit(0x4e405800 | dst<<16 | neonSpare<<5 | dst) // uzp2 .8h
		default:
			// a goes last, which is the input that bic inverts.
			n.emit(neonOpcodes[i.op] | a<<16 | uint32(i.b.register())<<5 | dst)
		}
	}
	n.emit(0xd65f03c0) // ret
	return n.code
}

func (n *neon) access(opcode, register uint32, plane operand) {
	page, base := uint32(plane)>>12, uint32(0)
	if page > 0 {
		if base = 1 + page%15; n.pages[base] != page {
			n.pages[base] = page
			n.emit(0xd2a00000 | page<<5 | base)  // movz base, page, lsl 16
			n.emit(0x8b000000 | base<<16 | base) // add base, x0, base
		}
	}
	n.emit(opcode | uint32(plane)&4095<<10 | base<<5 | register)
}

func (n *neon) emit(word uint32) { n.code = binary.LittleEndian.AppendUint32(n.code, word) }
