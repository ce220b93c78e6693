//go:build !amd64

package machine

import "throng/internal/engine"

const hasBlocks = false

// So these are never called.
var (
	transposeWords func(to, from *[blockChunks]*uint64, first, end, mask int)
	slabToRows     func(slab, rows *uint64, stride, count, mask int)
	slabFromStates func(slab *uint64, states *engine.State, first, count, mask int)
)
