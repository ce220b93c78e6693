package machine

import (
	"math/bits"
	"unsafe"

	"throng/internal/engine"
)

// tileWords is how many words of lanes are turned round at once.
const tileWords = 4

const tileLanes = 64 * tileWords

// A tile is tileWords squares of 64 by 64 bits, side by side as they lie in planes.
type tile [64][tileWords]uint64

// The copying loops are not inlined, since Go would then keep their counters in memory.

// fetch fills the tile from planes of so many words, and the rest with 0.
//
//go:noinline
func (t *tile) fetch(planes []uint64, words int) {
	i := 0
	for at := 0; at < len(planes); i, at = i+1, at+words {
		if words >= tileWords {
			t[i&63] = [tileWords]uint64(planes[at : at+tileWords])
		} else {
			copy(t[i&63][:words], planes[at:])
		}
	}
	clear(t[i:])
}

// store is the inverse of fetch.
//
//go:noinline
func (t *tile) store(planes []uint64, words int) {
	for i, at := 0, 0; at < len(planes); i, at = i+1, at+words {
		if words >= tileWords {
			*(*[tileWords]uint64)(planes[at : at+tileWords]) = t[i&63]
		} else {
			copy(planes[at:], t[i&63][:words])
		}
	}
}

// fetchWord fills a square from the first word of up to 64 planes, and the rest of it with 0.
//
//go:noinline
func (t *tile) fetchWord(square int, planes []uint64, words int, used uint64) {
	i := 0
	for at := 0; uint(at) < uint(len(planes)); i, at = i+1, at+words {
		t[i&63][square&(tileWords-1)] = planes[at] & used
	}
	for ; i < 64; i++ {
		t[i&63][square&(tileWords-1)] = 0
	}
}

// storeWord sets the first word of 64 planes from each square in turn.
//
//go:noinline
func (t *tile) storeWord(planes []uint64, words int) {
	for i, at := 0, 0; uint(at) < uint(len(planes)); i, at = i+1, at+words {
		planes[at] = t[i&63][i>>6&(tileWords-1)]
	}
}

// scatterRows copies the first words of each row of the tile to places that lie stride apart, as far as there is room.
//
//go:noinline
func (t *tile) scatterRows(into []uint64, stride, words int) {
	for i, at := 0, 0; at < len(into); i, at = i+1, at+stride {
		if words == tileWords {
			*(*[tileWords]uint64)(into[at:]) = t[i&63]
			continue
		}
		for w, word := range t[i&63][:words] {
			into[at+w] = word
		}
	}
}

// gather fills the tile with one word of each state, and the rest with 0.
//
//go:noinline
func (t *tile) gather(states []engine.State, word int) {
	if len(states) >= tileLanes {
		for i := range t {
			t[i][0], t[i][1], t[i][2], t[i][3] = states[i][word], states[64+i][word], states[128+i][word], states[192+i][word]
		}
		return
	}
	*t = tile{}
	for lane, state := range states {
		t[lane&63][lane>>6&(tileWords-1)] = state[word]
	}
}

// addCodes adds to each row of a square the code of a move. The moves lie stride apart.
//
//go:noinline
func (t *tile) addCodes(square int, codes []uint64, moves []engine.Move, stride int) {
	column := (*[len(t)*tileWords - (tileWords - 1)]uint64)(unsafe.Pointer(&t[0][square]))
	for i, at := 0, 0; i < len(column) && uint(at) < uint(len(moves)); i, at = i+tileWords, at+stride {
		// A lane that is over may be given any number at all.
		if move := uint(moves[at]); move < uint(len(codes)) {
			column[i] |= codes[move]
		}
	}
}

// scatter copies each lane's word to every stride-th word, as far as there is room.
//
//go:noinline
func (t *tile) scatter(into []uint64, stride int) {
	if length := 63*stride + 1; len(into) >= 192*stride+length {
		a, b, c, d := into[:length], into[64*stride:][:length], into[128*stride:][:length], into[192*stride:][:length]
		for i, at := 0, 0; uint(at) < uint(length); i, at = i+1, at+stride {
			row := &t[i&63]
			a[at], b[at], c[at], d[at] = row[0], row[1], row[2], row[3]
		}
		return
	}
	for lane, at := 0, 0; uint(at) < uint(len(into)); lane, at = lane+1, at+stride {
		into[at] = t[lane&63][lane>>6&(tileWords-1)]
	}
}

// transposeSingly transposes the first squares of a tile, one after another.
func (t *tile) transposeSingly(squares int) {
	for w := range squares {
		var square [64]uint64
		for i := range square {
			square[i] = t[i][w]
		}
		transpose(&square)
		for i, row := range &square {
			t[i][w] = row
		}
	}
}

// sparse is the number of set bits below which moving them singly beats swapping blocks.
const sparse = 160

// transpose exchanges the rows and columns of a square of bits.
func transpose(square *[64]uint64) {
	count := 0
	for _, row := range square {
		count += bits.OnesCount64(row)
	}
	if count == 0 {
		return
	}
	if count < sparse {
		var result [64]uint64
		for i, row := range square {
			for ; row != 0; row &= row - 1 {
				result[bits.TrailingZeros64(row)&63] |= 1 << (i & 63)
			}
		}
		*square = result
		return
	}
	// Each half swaps blocks of three sizes, on eight rows held in registers.
	for i := range 8 {
		a, b, c, d, e, f, g, h := square[i], square[i+8], square[i+16], square[i+24], square[i+32], square[i+40], square[i+48], square[i+56]
		a, e = swap(a, e, 32, 0x00000000ffffffff)
		b, f = swap(b, f, 32, 0x00000000ffffffff)
		c, g = swap(c, g, 32, 0x00000000ffffffff)
		d, h = swap(d, h, 32, 0x00000000ffffffff)
		a, c = swap(a, c, 16, 0x0000ffff0000ffff)
		b, d = swap(b, d, 16, 0x0000ffff0000ffff)
		e, g = swap(e, g, 16, 0x0000ffff0000ffff)
		f, h = swap(f, h, 16, 0x0000ffff0000ffff)
		square[i], square[i+8] = swap(a, b, 8, 0x00ff00ff00ff00ff)
		square[i+16], square[i+24] = swap(c, d, 8, 0x00ff00ff00ff00ff)
		square[i+32], square[i+40] = swap(e, f, 8, 0x00ff00ff00ff00ff)
		square[i+48], square[i+56] = swap(g, h, 8, 0x00ff00ff00ff00ff)
	}
	for i := 0; i < 64; i += 8 {
		rows := (*[8]uint64)(square[i:])
		a, e := swap(rows[0], rows[4], 4, 0x0f0f0f0f0f0f0f0f)
		b, f := swap(rows[1], rows[5], 4, 0x0f0f0f0f0f0f0f0f)
		c, g := swap(rows[2], rows[6], 4, 0x0f0f0f0f0f0f0f0f)
		d, h := swap(rows[3], rows[7], 4, 0x0f0f0f0f0f0f0f0f)
		a, c = swap(a, c, 2, 0x3333333333333333)
		b, d = swap(b, d, 2, 0x3333333333333333)
		e, g = swap(e, g, 2, 0x3333333333333333)
		f, h = swap(f, h, 2, 0x3333333333333333)
		rows[0], rows[1] = swap(a, b, 1, 0x5555555555555555)
		rows[2], rows[3] = swap(c, d, 1, 0x5555555555555555)
		rows[4], rows[5] = swap(e, f, 1, 0x5555555555555555)
		rows[6], rows[7] = swap(g, h, 1, 0x5555555555555555)
	}
}

// swap exchanges the masked bits of b with those of a that lie shift places higher.
func swap(a, b uint64, shift uint, mask uint64) (uint64, uint64) {
	differ := (a>>shift ^ b) & mask
	return a ^ differ<<shift, b ^ differ
}
