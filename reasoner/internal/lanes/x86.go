package lanes

import (
	"encoding/binary"

	"throng/reasoner/internal/budget"
)

// x86 encodes for AVX2, or with wide for AVX-512F and BW. Memory arrives in RDI.
//
// Long code runs as fast as it can be fetched, so bytes count.
type x86 struct {
	wide  bool
	code  []byte
	bases *bases
	// elements is EVEX's W bit for the present instruction: set for words, and clear for fields.
	elements uint8
}

const rdi = 7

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
	planeBytes, window := x.geometry()
	x.bases = newBases(code, window)
	skipped := 0
	for at, i := range code {
		if !meter.Work(1) {
			return nil
		}
		if r, moved := x.bases.prepare(at); moved {
			x.code = append(x.code, 0x48|r>>3<<2, 0x8d, 0x80|r&7<<3|rdi) // lea r, [rdi+middle]
			x.code = binary.LittleEndian.AppendUint32(x.code, uint32((int32(i.b)/window*window+window/2)*planeBytes))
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
		case opSkip:
			if x.wide {
				x.emit(map0F38, 0x27, 1, 0, i.b) // vptestmq k1
				x.code = append(x.code, kortest...)
			} else {
				x.emit(map0F38, 0x17, 0, 0, i.b) // vptest
			}
			x.code = append(x.code, 0x0f, 0x84, 0, 0, 0, 0) // jz
			skipped = len(x.code)
		case opResume:
			binary.LittleEndian.PutUint32(x.code[skipped-4:], uint32(len(x.code)-skipped))
			x.bases.forget()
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
	return append(append(x.code, vzeroupper...), 0xc3) // ret
}

// geometry returns the size of a plane in bytes and of a window in planes.
func (x *x86) geometry() (planeBytes, window int32) {
	if x.wide {
		return 64, 256
	}
	return 32, 8
}

// emit writes one instruction with the 66 prefix, at full vector width.
func (x *x86) emit(opcodeMap, opcode, reg, vvvv uint8, rm operand, immediate ...byte) {
	planeBytes, window := x.geometry()
	mode, base, offset := uint8(2), uint8(rdi), int32(rm)*planeBytes
	if rm.isRegister() {
		mode, base = 3, rm.register()
	} else if r, near := x.bases.near(rm); near {
		// EVEX scales a one-byte offset by the size of the vector.
		if mode, base, offset = 1, r, int32(rm)%window-window/2; !x.wide {
			offset *= planeBytes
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
