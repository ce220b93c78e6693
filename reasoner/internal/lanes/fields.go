package lanes

import "slices"

// A vector can also be read as a row of unsigned fields, which the CPU multiplies far
// faster than gates can. Such a vector is a Bit like any other, and gates work on it too.

// FieldBits is the width of a field.
const FieldBits = 16

// eachField has a 1 in every field of a word.
const eachField = 0x0001000100010001

// masks lists the constants that memory holds, in every field of a plane.
var masks = [...]uint16{0x5555, 0x3333, 0x0f0f, 0x00ff, 0x000f, 0x00f0, 0x0f00, 0xf000}

// Mask returns a vector that has one of the masks, or its inverse, in every field.
func (k *Kernel) Mask(mask uint16) Bit {
	if i := slices.Index(masks[:], mask); i >= 0 {
		return k.Read(firstMask + Plane(i))
	} else if i = slices.Index(masks[:], ^mask); i >= 0 {
		return k.Read(firstMask + Plane(i)).Not()
	}
	panic("lanes: memory has no such mask")
}

// Upright returns an equal bit that is really computed, and not just its inverse. Operations on
// fields need that, and one inversion on the way in is cheaper than one for each of them.
func (k *Kernel) Upright(a Bit) Bit { return k.onFields(gate{op: opUpright, a: a, b: a}) }

// ShiftLeft shifts each field by 1 to 15 bits.
func (k *Kernel) ShiftLeft(a Bit, distance int) Bit {
	return k.onFields(gate{opShiftLeft, uint8(distance), a, a})
}

// ShiftRight shifts each field by 1 to 15 bits.
func (k *Kernel) ShiftRight(a Bit, distance int) Bit {
	return k.onFields(gate{opShiftRight, uint8(distance), a, a})
}

// Add returns the low bits of each sum.
func (k *Kernel) Add(a, b Bit) Bit {
	if a == False {
		return b
	}
	return k.onFields(gate{op: opAddFields, a: a, b: b})
}

// MultiplyLow returns the low half of each product.
func (k *Kernel) MultiplyLow(a, b Bit) Bit { return k.onFields(gate{op: opMultiplyLow, a: a, b: b}) }

// MultiplyHigh returns the high half of each product.
func (k *Kernel) MultiplyHigh(a, b Bit) Bit { return k.onFields(gate{op: opMultiplyHigh, a: a, b: b}) }

func (k *Kernel) onFields(g gate) Bit {
	if g.a == False {
		return False
	}
	return k.intern(g)
}
