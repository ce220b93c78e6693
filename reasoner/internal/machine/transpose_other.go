//go:build !amd64

package machine

// transpose transposes at least the first squares of the tile.
func (t *tile) transpose(squares int) { t.transposeSingly(squares) }

func (t *tile) transposeFrom(planes []uint64, words, squares int) {
	t.fetch(planes, words)
	t.transpose(squares)
}
