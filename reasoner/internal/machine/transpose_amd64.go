package machine

import "golang.org/x/sys/cpu"

// transpose transposes at least the first squares of the tile.
func (t *tile) transpose(squares int) {
	if cpu.X86.HasAVX2 {
		transposeAVX2(t)
	} else {
		t.transposeSingly(squares)
	}
}

//go:noescape
func transposeAVX2(t *tile)
