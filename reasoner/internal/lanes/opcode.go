package lanes

// opcode says what a gate, a step or an instruction does.
type opcode uint8

const (
	opAnd    opcode = iota // dst = a & b
	opOr                   // dst = a | b
	opXor                  // dst = a ^ b
	opAndNot               // dst = ^a & b
	opTable                // dst = bit dst<<2|a<<1|b of a table
	opStore                // plane b = a
	opLoad                 // dst = b
	opAdd                  // dst = a + b, in each 64-bit word
	opRotate               // dst = a rotated left by rotation, in each word; b holds rotatedBytes
	opSkip                 // jump to the next opResume if register 0 is zero
	opResume

	// The rest work in each field.

	opUpright // a gate that equals a, and is never computed as its inverse
	opShiftLeft
	opShiftRight
	opAddFields
	opMultiplyLow
	opMultiplyHigh
)

func (op opcode) onFields() bool { return op >= opUpright }
func (op opcode) isShift() bool  { return op == opShiftLeft || op == opShiftRight }
