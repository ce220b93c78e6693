package machine

import "throng/internal/engine"

// With AVX-512 a plane fills a register, and so do eight words of a lane. So a square of 512 by 512 bits is turned
// round at once, straight from or to the lanes' own words. Each 64 of its rows are first turned into a slab, and then
// each row of the result takes one word from every slab.

const (
	// blockChunks is how many chunks of planes that is.
	blockChunks = 8
	blockWords  = blockChunks * chunkFacts * maxWords
)

// A block is large enough for Go to align it to a page.
type block struct {
	slabs [blockWords]uint64
	// padded has a chunk that is short of planes.
	padded [chunkFacts * maxWords]uint64
}

// slab returns the start of one. Two take turns in each quarter of the memory, as the rows that they become do.
func slab(memory []uint64, i int) *uint64 { return &memory[i/2*blockWords/4+i%2*maxWords] }

// firstWords is the mask for some of the eight words of a register.
func firstWords(count int) int { return 1<<count - 1 }

// toRows writes the bits that some lanes have in up to eight chunks to rows that lie stride apart. A chunk may be empty.
func (k *block) toRows(rows []uint64, stride, lanes int, chunks [][]uint64) {
	_, filled := rows[(lanes-1)*stride+len(chunks)-1], 0
	for i, planes := range chunks {
		if len(planes) == 0 {
			continue
		} else if len(planes) < len(k.padded) {
			clear(k.padded[copy(k.padded[:], planes):])
			planes = k.padded[:]
		}
		slabOfPlanes(slab(k.slabs[:], i), &planes[0])
		filled |= 1 << i
	}
	joinSlabs(&rows[0], &k.slabs[0], stride, lanes, filled, firstWords(len(chunks)))
}

// fromStates sets up to 512 planes to the states' words from first on, which all must have.
func (k *block) fromStates(planes []uint64, states []engine.State, first int) {
	slabs, count := k.slabs[:], len(planes)/maxWords
	if len(planes) == blockWords {
		slabs = planes // which spares the cache
	}
	for word := range wordsFor(len(states)) {
		slabOfStates(slab(slabs, word), &states[64*word], len(states)-64*word, first, firstWords(wordsFor(count)))
	}
	joinSlabs(&planes[0], &slabs[0], maxWords, count, firstWords(wordsFor(len(states))), firstWords(maxWords))
}
