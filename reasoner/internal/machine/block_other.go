//go:build !amd64

package machine

import "throng/internal/engine"

const hasBlocks = false

// So these are never called.
var (
	slabOfPlanes func(slab, planes *uint64)
	slabOfStates func(slab *uint64, states *engine.State, count, first, mask int)
	joinSlabs    func(rows, slabs *uint64, stride, count, filled, mask int)
)
