package lanes

import (
	"encoding/binary"
	"slices"

	"throng/reasoner/internal/budget"
)

// x86 encodes for AVX2, or with wide for AVX-512F and BW. Memory arrives in RDI.
//
// Long code runs as fast as it can be fetched, so bytes count.
type x86 struct {
	wide    bool
	regions *regions
	code    []byte
	bases   *bases
	// elements is EVEX's W bit for the present instruction: set for words, and clear for fields.
	elements uint8
}

// Opcode maps.
const (
	map0F   = 1
	map0F38 = 2
	map0F3A = 3
)

var (
	vzeroupper = []byte{0xc5, 0xf8, 0x77}
	kortest    = []byte{0xc5, 0xf8, 0x98, 0xc9} // kortestw k1, k1
)

var x86Opcodes = [...]byte{
	opAnd: 0xdb, opOr: 0xeb, opXor: 0xef, opAndNot: 0xdf, opAdd: 0xd4,
	opAddFields: 0xfd, opMultiplyLow: 0xd5, opMultiplyHigh: 0xe4,
}

// plainOps take a byte less than the tables that they equal.
var plainOps = map[uint8]opcode{0x88: opAnd, 0xee: opOr, 0x66: opXor, 0x22: opAndNot}

func encodeAVX2(m *budget.Meter, code []instruction) []byte { return (&x86{}).encode(m, code) }

func encodeAVX512(m *budget.Meter, code []instruction) []byte {
	return (&x86{wide: true}).encode(m, code)
}

func (x *x86) encode(meter *budget.Meter, code []instruction) []byte {
	x.code = make([]byte, 0, 8*len(code))
	planeBytes, windowBytes := int32(32), int32(32*windowPlanes)
	if x.wide {
		// EVEX scales a one-byte offset by the size of the vector.
		planeBytes, windowBytes = 64, 256*64
	}
	x.code = binary.LittleEndian.AppendUint32(append(x.code, 0x41, 0xbc), uint32(windowBytes)) // mov r12d
	for skipped := 0; ; {
		end := slices.IndexFunc(code, func(i instruction) bool { return i.op == opSkip || i.op == opResume })
		if end < 0 {
			end = len(code)
		}
		x.bases = newBases(code[:end], planeBytes, windowBytes, x.regions)
		if x.straight(meter, code[:end]); end == len(code) {
			return append(append(x.code, vzeroupper...), 0xc3) // ret
		}
		if x.code = x.bases.move(x.code, rdi, 0); code[end].op == opSkip {
			x.skip()
			skipped = len(x.code)
		} else {
			binary.LittleEndian.PutUint32(x.code[skipped-4:], uint32(len(x.code)-skipped))
		}
		code = code[end+1:]
	}
}

// skip writes a jump for when register 0 is zero, and leaves its distance open.
func (x *x86) skip() {
	if x.elements = 0x80; x.wide {
		x.emit(map0F38, 0x27, 1, 0, inRegister(0)) // vptestmq k1
		x.code = append(x.code, kortest...)
	} else {
		x.emit(map0F38, 0x17, 0, 0, inRegister(0)) // vptest
	}
	x.code = append(x.code, 0x0f, 0x84, 0, 0, 0, 0) // jz
}

// straight writes code that has no jumps.
func (x *x86) straight(meter *budget.Meter, code []instruction) {
	for _, i := range code {
		if !meter.Work(1) {
			return
		}
		if short, plain := plainOps[i.table]; plain && i.op == opTable {
			i.op = short
		}
		if x.elements = 0x80; i.op.onFields() {
			x.elements = 0
		}
		switch i.op {
		case opLoad:
			x.emit(map0F, 0x6f, i.dst, 0, i.b) // vmovdqa
		case opStore:
			x.emit(map0F, 0x7f, i.a, 0, i.b)
		case opTable:
			x.emit(map0F3A, 0x25, i.dst, i.a, i.b, i.table) // vpternlogq
		case opShiftLeft:
			x.emit(map0F, 0x71, 6, i.dst, i.b, i.table) // vpsllw
		case opShiftRight:
			x.emit(map0F, 0x71, 2, i.dst, i.b, i.table) // vpsrlw
		case opRotate:
			if x.wide {
				x.emit(map0F, 0x72, 1, i.dst, inRegister(i.a), rotation) // vprolq
			} else {
				x.emit(map0F38, 0x00, i.dst, i.a, i.b) // vpshufb
			}
		default:
			// The short VEX prefix cannot name a high register in the last place.
			if i.op != opAndNot && i.b.isRegister() && i.b.register() > i.a {
				i.a, i.b = i.b.register(), inRegister(i.a)
			}
			x.emit(map0F, x86Opcodes[i.op], i.dst, i.a, i.b)
		}
	}
}

// emit writes one instruction with the 66 prefix, at full vector width.
func (x *x86) emit(opcodeMap, opcode, reg, vvvv uint8, rm operand, immediate ...byte) {
	mode, base, offset, near := uint8(3), rm.register(), int32(0), false
	if !rm.isRegister() {
		switch x.code, base, offset, near = x.bases.address(x.code, rm); {
		case offset == 0 && base&7 != rbp:
			mode = 0
		case !near:
			mode = 2
		case x.wide:
			mode, offset = 1, offset/x.bases.planeBytes
		default:
			mode = 1
		}
	}
	// The prefixes hold the upper bits of register numbers, inverted.
	rxb := ^(reg>>3&1<<2 | base>>4<<1 | base>>3&1) << 5
	vvvvField := ^vvvv & 15 << 3
	switch {
	case x.wide:
		x.code = append(x.code, 0x62, rxb|^reg&16|opcodeMap, x.elements|vvvvField|5, 0x40|^vvvv&16>>1)
	case base < 8 && opcodeMap == map0F:
		x.code = append(x.code, 0xc5, rxb&0x80|vvvvField|5)
	default:
		x.code = append(x.code, 0xc4, rxb|opcodeMap, vvvvField|5)
	}
	x.code = append(x.code, opcode, mode<<6|reg&7<<3|base&7)
	switch mode {
	case 1:
		x.code = append(x.code, byte(offset))
	case 2:
		x.code = binary.LittleEndian.AppendUint32(x.code, uint32(offset))
	}
	x.code = append(x.code, immediate...)
}
