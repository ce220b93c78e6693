package gdl

import (
	"bytes"
	"encoding/binary"
	"strings"
	"unicode/utf16"
)

// MaxSize is the largest sheet that is read, in bytes.
const MaxSize = 16 << 20

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// decode undoes the ways in which editors save text: wide encodings become
// UTF-8, the byte-order mark goes, and lines end in LF. Bytes of any other
// encoding stay as they are.
func decode(saved []byte) string {
	var text string
	switch {
	case bytes.HasPrefix(saved, []byte{0xff, 0xfe, 0, 0}):
		text = fromUTF32(saved, binary.LittleEndian)
	case bytes.HasPrefix(saved, []byte{0, 0, 0xfe, 0xff}):
		text = fromUTF32(saved, binary.BigEndian)
	case bytes.HasPrefix(saved, []byte{0xff, 0xfe}), zeroesInterleave(saved, 1):
		text = fromUTF16(saved, binary.LittleEndian)
	case bytes.HasPrefix(saved, []byte{0xfe, 0xff}), zeroesInterleave(saved, 0):
		text = fromUTF16(saved, binary.BigEndian)
	default:
		text = string(saved)
	}
	return lineEnds.Replace(strings.TrimPrefix(text, "\ufeff"))
}

// zeroesInterleave recognises UTF-16 without a mark: ASCII leaves a zero in
// the same half of many units.
func zeroesInterleave(saved []byte, half int) bool {
	sample := saved[:min(len(saved), 4096)]
	units := 0
	for i := 0; i+1 < len(sample); i += 2 {
		if sample[i+half] == 0 && sample[i+1-half] != 0 {
			units++
		}
	}
	return units > len(sample)/8
}

func fromUTF16(saved []byte, order binary.ByteOrder) string {
	units := make([]uint16, len(saved)/2)
	for i := range units {
		units[i] = order.Uint16(saved[2*i:])
	}
	return string(utf16.Decode(units))
}

func fromUTF32(saved []byte, order binary.ByteOrder) string {
	runes := make([]rune, len(saved)/4)
	for i := range runes {
		runes[i] = rune(order.Uint32(saved[4*i:]))
	}
	return string(runes)
}
