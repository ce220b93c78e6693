package machine

import (
	"golang.org/x/sys/cpu"

	"throng/internal/engine"
)

var hasBlocks = cpu.X86.HasAVX512F

// transposeWords takes eight words from each of eight places, and gives each of eight others one of each, as far
// as the mask says. It does that for the rows from first up to end, which follow one another in all the places.
//
//go:noescape
func transposeWords(to, from *[blockChunks]*uint64, first, end, mask int)

// slabToRows transposes a slab, which it spoils, and writes the masked words of so many rows.
//
//go:noescape
func slabToRows(slab, rows *uint64, stride, count, mask int)

// slabFromStates is its inverse, for the words from first on of so many states.
//
//go:noescape
func slabFromStates(slab *uint64, states *engine.State, first, count, mask int)
