package machine

import (
	"slices"

	"throng/reasoner/internal/lanes"
)

// rows holds some bits for each used lane, in words of the lane's own.
type rows struct {
	words []uint64
	width int
}

func (r *rows) of(lane int) []uint64 { return r.words[lane*r.width:][:r.width] }

// turn fills rows from a run of planes.
func (b *batch) turn(r *rows, first lanes.Plane, planes int) {
	*r = rows{b.appendRows(r.words[:0], first, planes), wordsFor(planes)}
}

// appendRows appends each used lane's bits of a run of planes.
func (b *batch) appendRows(into []uint64, first lanes.Plane, planes int) []uint64 {
	if first == b.game.State {
		return b.appendTurned(into, b.planeRun(first, planes), b.words, b.blank)
	}
	return b.appendTurned(into, b.planeRun(first, planes), b.words, nil)
}

// appendTurned is appendRows for planes of so many words. Any chunks that are marked as blank are not read.
func (b *batch) appendTurned(into, planes []uint64, words int, blank []bool) []uint64 {
	width, start, t := wordsFor(len(planes)/words), len(into), &b.tile
	into = slices.Grow(into, width*b.loaded)[:start+width*b.loaded]
	rows, used := into[start:], wordsFor(b.loaded)
	chunks := func(first, count int) []uint64 {
		return planes[64*first*words : min(64*(first+count)*words, len(planes))]
	}
	// Where one word of lanes is used, the squares of a tile are neighbouring chunks.
	for chunk := 0; used == 1 && chunk < width; chunk += tileWords {
		count := min(tileWords, width-chunk)
		if blank != nil && !slices.Contains(blank[chunk:][:count], false) {
			clear(t[:b.loaded])
		} else {
			t.fetchWord(chunks(chunk, count), words, b.used[0])
			t.transpose(count)
		}
		t.scatterRows(rows[chunk:], width, count)
	}
	for word := 0; used > 1 && word < used; word += tileWords {
		for chunk := range width {
			if blank != nil && blank[chunk] {
				for lane := 64 * word; lane < min(64*word+tileLanes, b.loaded); lane++ {
					rows[lane*width+chunk] = 0
				}
				continue
			}
			t.transposeFrom(chunks(chunk, 1)[word:], words, min(used-word, tileWords))
			t.scatter(rows[64*word*width+chunk:], width)
		}
	}
	return into
}
