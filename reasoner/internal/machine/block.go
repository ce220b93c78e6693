package machine

import "throng/internal/engine"

// With AVX-512 a plane fills a register, and so do eight words of a lane. So eight chunks of planes are
// turned round at once, and go straight from or to the lanes' own words.

// blockChunks is how many chunks that is.
const blockChunks = 8

// A block has a slab for each word of lanes, in which the squares of the chunks lie side by side.
// It is large enough for Go to align it to a page.
type block struct {
	slabs [maxWords]struct {
		slab
		_ [blockChunks]uint64 // spreads a row of each over the cache's sets
	}
	// zeros and dump stand in for planes that a block lacks.
	zeros, dump slab
}

type slab [64 * blockChunks]uint64

// firstWords is the mask for some of the eight words of a register.
func firstWords(count int) int { return 1<<count - 1 }

// slabsFor returns memory for the slabs. Chunks that are about to be written serve, if they are whole, which spares the cache.
func (k *block) slabsFor(written [][]uint64) (slabs [maxWords]*uint64) {
	for i := range slabs {
		if slabs[i] = &k.slabs[i].slab[0]; i < len(written) && len(written[i]) == len(slab{}) {
			slabs[i] = &written[i][0]
		}
	}
	return slabs
}

// exchange moves the words of up to eight chunks into the slabs, or back. Only the last chunk may be short, and
// any may be empty. The planes are given only the first words, and zeros after them.
func (k *block) exchange(slabs *[maxWords]*uint64, chunks [][]uint64, back bool, words int) {
	var planes [blockChunks]*uint64
	for first, end := 0, 0; first < chunkFacts; first = end {
		end = chunkFacts
		for i := range planes {
			switch {
			case i < len(chunks) && len(chunks[i]) > first*maxWords:
				planes[i], end = &chunks[i][0], min(end, len(chunks[i])/maxWords)
			case back:
				planes[i] = &k.dump[0]
			default:
				planes[i] = &k.zeros[0]
			}
		}
		if back {
			transposeWords(&planes, slabs, first, end, firstWords(words))
		} else {
			transposeWords(slabs, &planes, first, end, firstWords(blockChunks))
		}
	}
}

// toRows writes the bits that some lanes have in a few chunks to rows that lie stride apart.
func (k *block) toRows(rows []uint64, stride, lanes int, chunks [][]uint64) {
	_ = rows[(lanes-1)*stride+len(chunks)-1]
	slabs := k.slabsFor(nil)
	k.exchange(&slabs, chunks, false, maxWords)
	for word := range wordsFor(lanes) {
		slabToRows(slabs[word], &rows[64*word*stride], stride, min(lanes-64*word, 64), firstWords(len(chunks)))
	}
}

// fromStates sets a few chunks to the states' words from first on, which all must have.
func (k *block) fromStates(chunks [][]uint64, states []engine.State, first int) {
	slabs := k.slabsFor(chunks)
	for word := range wordsFor(len(states)) {
		slabFromStates(slabs[word], &states[64*word], first, min(len(states)-64*word, 64), firstWords(len(chunks)))
	}
	k.exchange(&slabs, chunks, true, wordsFor(len(states)))
}
