package machine

import (
	"math/bits"
	"slices"

	"throng/internal/engine"
)

// A search loads few states, each into many lanes, and they have most facts in common.
// So 64 facts at a time are either transposed, or copied from the first state to all
// lanes and then corrected run by run, whichever is less work.

// A run is some lanes of one word that are loaded from the same slice.
type run struct {
	state engine.State
	word  int
	lanes uint64
}

// flipsPerWord is how many corrections cost as much as transposing a word of lanes.
const flipsPerWord = 64

func (b *batch) Load(states []engine.State) {
	b.loaded, b.used, b.applied, b.known, b.err = len(states), mask{}, false, answers{}, nil
	for word := range wordsFor(len(states)) {
		b.used[word] = ^uint64(0) >> max(64*word+64-len(states), 0)
	}
	facts := len(b.game.Net.Facts)
	if facts == 0 || len(states) == 0 {
		return
	}
	words := wordsFor(facts)
	if b.block != nil && len(states) > fewRuns && words <= maxDenseChunks {
		b.loadBlocks(states)
		return
	}
	b.findRuns(states)
	b.flips = b.flips[:0]
	for first := 0; first < words; first += lineWords {
		end := min(first+lineWords, words)
		same := end-first == lineWords && b.sameLine(first)
		narrow := !same && len(states) <= 64 && len(b.runs) > fewRuns
		for chunk := first; chunk < end; chunk++ {
			planes := b.chunk(b.game.State, chunk)
			if !b.blank[chunk] {
				clear(planes)
			}
			if b.blank[chunk] = same && states[0][chunk] == 0; narrow {
				continue
			} else if same || b.listFlips(chunk) {
				b.broadcast(planes, states[0][chunk])
			} else {
				b.transposeIn(planes, states, chunk)
			}
		}
		if narrow {
			b.transposeLine(states, first, end)
		}
	}
	flipAll(b.flips, b.memory, b.words)
}

// maxDenseChunks is the size of a state above which finding what all have in common beats even a block.
const maxDenseChunks = 4 * blockChunks

func (b *batch) loadBlocks(states []engine.State) {
	clear(b.blank)
	for first, planes := 0, b.planeRun(b.game.State, len(b.game.Net.Facts)); len(planes) > 0; first += blockChunks {
		size := min(blockWords, len(planes))
		b.block.fromStates(planes[:size], states, first)
		planes = planes[size:]
	}
}

// fewRuns are cheaper to correct than even one word of lanes is to transpose.
const fewRuns = 8

// lineWords is how many words of the states are compared at once. A large game's differ in few places.
const lineWords = tileWords

// sameLine reports whether all the states agree in some words.
func (b *batch) sameLine(first int) bool {
	common := (*[lineWords]uint64)(b.runs[0].state[first:])
	for i := range b.runs {
		if line := (*[lineWords]uint64)(b.runs[i].state[first:]); (line[0]^common[0])|(line[1]^common[1])|(line[2]^common[2])|(line[3]^common[3]) != 0 {
			return false
		}
	}
	return true
}

func (b *batch) findRuns(states []engine.State) {
	runs := b.runs[:0]
	for word := range wordsFor(len(states)) {
		group := states[64*word : min(64*word+64, len(states))]
		for first := 0; first < len(group); {
			length := runLength(group[first:])
			runs = append(runs, run{group[first], word, ^uint64(0) >> (64 - length) << first})
			first += length
		}
	}
	b.runs = runs
}

func runLength(states []engine.State) int {
	first := &states[0][0]
	for i, state := range states {
		if &state[0] != first {
			return i
		}
	}
	return len(states)
}

// A flip inverts some lanes of some facts of a chunk. Their word of its first plane is at a place in memory.
type flip struct {
	facts, lanes uint64
	at           int
}

// listFlips appends what corrects the first state's word of a chunk, unless transposing it is cheaper.
func (b *batch) listFlips(chunk int) bool {
	common, start, work := b.runs[0].state[chunk], (int(b.game.State)+chunkFacts*chunk)*b.words, len(b.runs)
	most := flipsPerWord * max(wordsFor(b.loaded), tileWords)
	count, flips := len(b.flips), slices.Grow(b.flips, len(b.runs))
	flips = flips[:cap(flips)]
	for i := 0; i < len(b.runs) && work < most; i++ {
		r := &b.runs[i]
		facts := r.state[chunk] ^ common
		flips[count] = flip{facts, r.lanes, start + r.word}
		count, work = count+nonzero(facts), work+bits.OnesCount64(facts)
	}
	if work >= most {
		count = len(b.flips)
	}
	b.flips = flips[:count]
	return work < most
}

// flipAll takes one fact of each flip at a time, since the end of a loop over its facts could not be predicted.
func flipAll(flips []flip, memory []uint64, words int) {
	for len(flips) > 0 {
		count := 0
		for _, f := range flips {
			memory[f.at+bits.TrailingZeros64(f.facts)*words] ^= f.lanes
			f.facts &= f.facts - 1
			flips[count] = f
			count += nonzero(f.facts)
		}
		flips = flips[:count]
	}
}

func (b *batch) broadcast(planes []uint64, facts uint64) {
	for ; facts != 0; facts &= facts - 1 {
		if plane := planes[bits.TrailingZeros64(facts)*b.words:]; b.words == maxWords {
			*(*mask)(plane) = b.used
		} else {
			copy(plane, b.used[:b.words])
		}
	}
}

// transposeLine sets the first word of the planes of a few chunks.
func (b *batch) transposeLine(states []engine.State, first, end int) {
	t := &b.tile
	clear(t[len(states):])
	for lane, state := range states {
		copy(t[lane][:], state[first:end])
	}
	t.transpose(end - first)
	t.storeWord(b.planeRun(b.game.State, min(chunkFacts*end, len(b.game.Net.Facts)))[chunkFacts*first*b.words:], b.words)
}

func (b *batch) transposeIn(planes []uint64, states []engine.State, chunk int) {
	for first, t := 0, &b.tile; first < len(states); first += tileLanes {
		group := states[first:min(first+tileLanes, len(states))]
		t.gather(group, chunk)
		t.transpose(wordsFor(len(group)))
		t.store(planes[first/64:], b.words)
	}
}
