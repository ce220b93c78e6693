package machine

import (
	"golang.org/x/sys/cpu"

	"throng/internal/engine"
)

var hasBlocks = cpu.X86.HasAVX512BW && cpu.X86.HasAVX512GFNI

// slabOfPlanes takes 64.
//
//go:noescape
func slabOfPlanes(slab, planes *uint64)

// slabOfStates takes the masked words from first on of up to 64 states.
//
//go:noescape
func slabOfStates(slab *uint64, states *engine.State, count, first, mask int)

// joinSlabs writes the masked words of so many rows. A slab that is not marked as filled gives zeros.
//
//go:noescape
func joinSlabs(rows, slabs *uint64, stride, count, filled, mask int)
