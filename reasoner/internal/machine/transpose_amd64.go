package machine

import "golang.org/x/sys/cpu"

// transpose transposes at least the first squares of the tile.
func (t *tile) transpose(squares int) {
	if cpu.X86.HasAVX2 {
		transposeAVX2(t, &t[0][0], tileWords)
	} else {
		t.transposeSingly(squares)
	}
}

// transposeFrom is fetch and then transpose.
func (t *tile) transposeFrom(planes []uint64, words, squares int) {
	if cpu.X86.HasAVX2 && words >= tileWords && len(planes) >= 63*words+tileWords {
		transposeAVX2(t, &planes[0], words)
	} else {
		t.fetch(planes, words)
		t.transpose(squares)
	}
}

// transposeAVX2 reads 64 rows that lie so many words apart.
//
//go:noescape
func transposeAVX2(t *tile, from *uint64, words int)
