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
	width, start, t := wordsFor(planes), len(into), &b.tile
	into = slices.Grow(into, width*b.loaded)[:start+width*b.loaded]
	rows, words := into[start:], wordsFor(b.loaded)
	for word := 0; word < words; word += tileWords {
		for chunk := range width {
			if first == b.game.State && b.blank[chunk] {
				for lane := 64 * word; lane < min(64*word+tileLanes, b.loaded); lane++ {
					rows[lane*width+chunk] = 0
				}
				continue
			}
			from := b.planeRun(first+lanes.Plane(64*chunk), min(64, planes-64*chunk))
			if words == 1 {
				turnWord(rows[chunk:], width, from, b.words, b.used[0])
				continue
			}
			t.fetch(from[word:], b.words)
			t.transpose(min(words-word, tileWords))
			t.scatter(rows[64*word*width+chunk:], width)
		}
	}
	return into
}

// turnWord fills every width-th word of rows from the first word of some planes. Few lanes leave few bits to move.
func turnWord(rows []uint64, width int, planes []uint64, words int, used uint64) {
	var square [64]uint64
	for i, at := 0, 0; uint(at) < uint(len(planes)); i, at = i+1, at+words {
		square[i&63] = planes[at] & used
	}
	transpose(&square)
	for lane, at := 0, 0; uint(at) < uint(len(rows)); lane, at = lane+1, at+width {
		rows[at] = square[lane&63]
	}
}
