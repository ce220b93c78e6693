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
	b.chunks = b.chunks[:0]
	for at := 0; at < planes; at += chunkFacts {
		b.listChunk(first+lanes.Plane(at), min(chunkFacts, planes-at))
	}
	return b.appendTurned(into, b.words)
}

// listChunk adds up to 64 planes to those that are to be turned round. Where they are known to be blank, it adds an empty chunk.
func (b *batch) listChunk(first lanes.Plane, count int) {
	if fact := int(first - b.game.State); first >= b.game.State && first < b.game.Work && b.blank[fact/chunkFacts] && b.blank[(fact+count-1)/chunkFacts] {
		count = 0
	}
	b.chunks = append(b.chunks, b.planeRun(first, count))
}

// minBlockChunks is how many chunks are cheaper to turn round as a block than as tiles.
const minBlockChunks = 2

// appendTurned appends each used lane's bits of the listed chunks, whose planes have so many words.
func (b *batch) appendTurned(into []uint64, words int) []uint64 {
	width, start := len(b.chunks), len(into)
	into = slices.Grow(into, width*b.loaded)[:start+width*b.loaded]
	for first := 0; first < width && b.loaded > 0; {
		chunks, rows := b.chunks[first:], into[start+first:]
		switch {
		case b.loaded <= 64:
			chunks = chunks[:min(tileWords, len(chunks))]
			b.turnWord(rows, width, chunks, words)
		case b.block != nil && len(chunks) >= minBlockChunks:
			chunks = chunks[:min(blockChunks, len(chunks))]
			b.block.toRows(rows, width, b.loaded, chunks)
		default:
			chunks = chunks[:1]
			b.turnChunk(rows, width, chunks[0], words)
		}
		first += len(chunks)
	}
	return into
}

// turnWord is for one word of lanes. The squares of a tile are then neighbouring chunks.
func (b *batch) turnWord(rows []uint64, stride int, chunks [][]uint64, words int) {
	t := &b.tile
	if slices.ContainsFunc(chunks, func(planes []uint64) bool { return len(planes) > 0 }) {
		for square, planes := range chunks {
			t.fetchWord(square, planes, words, b.used[0])
		}
		t.transpose(len(chunks))
	} else {
		clear(t[:b.loaded])
	}
	t.scatterRows(rows, stride, len(chunks))
}

func (b *batch) turnChunk(rows []uint64, stride int, planes []uint64, words int) {
	if len(planes) == 0 {
		for lane := range b.loaded {
			rows[lane*stride] = 0
		}
		return
	}
	for word, used := 0, wordsFor(b.loaded); word < used; word += tileWords {
		b.tile.transposeFrom(planes[word:], words, min(used-word, tileWords))
		b.tile.scatter(rows[64*word*stride:], stride)
	}
}
