package machine

import (
	"math/bits"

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
	b.findRuns(states)
	words := wordsFor(facts)
	for first := 0; first < words; first += lineWords {
		same := first+lineWords <= words && b.sameLine(first)
		for chunk := first; chunk < min(first+lineWords, words); chunk++ {
			planes := b.chunk(b.game.State, chunk)
			if !b.blank[chunk] {
				clear(planes)
			}
			if b.blank[chunk] = same && states[0][chunk] == 0; same {
				b.broadcast(planes, chunk, nil)
			} else if b.alike(chunk) {
				b.broadcast(planes, chunk, b.runs)
			} else {
				b.transposeIn(planes, states, chunk)
			}
		}
	}
}

// lineWords is how many words of the states are compared at once. A large game's differ in few places.
const lineWords = 4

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

// alike reports whether a word of the states is cheaper to broadcast than to transpose.
func (b *batch) alike(chunk int) bool {
	common, flips := b.runs[0].state[chunk], flipsPerWord*max(wordsFor(b.loaded), tileWords)-len(b.runs)
	for i := 0; i < len(b.runs) && flips > 0; i++ {
		flips -= bits.OnesCount64(b.runs[i].state[chunk] ^ common)
	}
	return flips > 0
}

func (b *batch) broadcast(planes []uint64, chunk int, runs []run) {
	common, words := b.runs[0].state[chunk], b.words
	for facts := common; facts != 0; facts &= facts - 1 {
		if plane := planes[bits.TrailingZeros64(facts)*words:]; words == maxWords {
			*(*mask)(plane) = b.used
		} else {
			copy(plane, b.used[:words])
		}
	}
	for i := range runs {
		r := &runs[i]
		for facts := r.state[chunk] ^ common; facts != 0; facts &= facts - 1 {
			planes[bits.TrailingZeros64(facts)*words+r.word] ^= r.lanes
		}
	}
}

func (b *batch) transposeIn(planes []uint64, states []engine.State, chunk int) {
	for first, t := 0, &b.tile; first < len(states); first += tileLanes {
		group := states[first:min(first+tileLanes, len(states))]
		t.gather(group, chunk)
		t.transpose(wordsFor(len(group)))
		t.store(planes[first/64:], b.words)
	}
}
