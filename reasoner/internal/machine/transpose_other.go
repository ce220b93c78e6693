//go:build !amd64

package machine

// transpose transposes at least the first squares of the tile.
func (t *tile) transpose(squares int) { t.transposeSingly(squares) }
