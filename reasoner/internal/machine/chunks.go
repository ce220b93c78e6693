package machine

import (
	"slices"

	"throng/reasoner/internal/lanes"
)

// A game that keeps facts for each step of its history has megabytes of planes, and near the root of a
// search most are false in every lane. A batch knows those chunks of State, and keeps them out of the cache.

// chunkFacts is how many facts a chunk has, as in a word of a state.
const chunkFacts = 64

// A reach lists the chunks of facts that a kernel may write unless a guard is false in every lane.
type reach struct {
	guard  lanes.Plane
	chunks []int
}

// reachOf is for the facts that lie in planes from first on.
func (e *Engine) reachOf(k *lanes.Kernel, first lanes.Plane) (all []reach) {
	for guard, plane := range k.Writes() {
		if fact := int(plane - first); fact >= 0 && fact < len(e.game.Net.Facts) {
			if len(all) == 0 || all[len(all)-1].guard != guard {
				all = append(all, reach{guard: guard})
			}
			last := &all[len(all)-1]
			if at, has := slices.BinarySearch(last.chunks, fact/chunkFacts); !has {
				last.chunks = slices.Insert(last.chunks, at, fact/chunkFacts)
			}
		}
	}
	return all
}

// chunk returns the planes of one, in State or in Work.
func (b *batch) chunk(facts lanes.Plane, chunk int) []uint64 {
	return b.planeRun(facts+lanes.Plane(chunkFacts*chunk), min(chunkFacts, len(b.game.Net.Facts)-chunkFacts*chunk))
}

// noteApplied is called while the guards of the apply kernel are still in memory.
func (b *batch) noteApplied() {
	for _, r := range b.applyReach {
		var any uint64
		for _, word := range b.plane(r.guard) {
			any |= word
		}
		for i := 0; any != 0 && i < len(r.chunks); i++ {
			b.blank[r.chunks[i]] = false
		}
	}
}

// copyToWork copies State, since Work is free between playouts.
func (b *batch) copyToWork() {
	for chunk, blank := range b.blank {
		if blank {
			clear(b.chunk(b.game.Work, chunk))
		} else {
			copy(b.chunk(b.game.Work, chunk), b.chunk(b.game.State, chunk))
		}
	}
}

// startOnce does what the restart kernel does, where each lane plays once. The first lanes to start copy State for
// all. Blocks leave the others alone while they wait, so only what the steps write without a guard is copied again.
func (b *batch) startOnce(p *policy, joining *mask, ply int) {
	for w := range b.words {
		b.plane(b.game.Running)[w] |= joining[w]
	}
	if ply == 0 {
		b.copyToWork()
		return
	}
	for chunk, spoilt := range p.spoilt {
		work, state := b.chunk(b.game.Work, chunk), b.chunk(b.game.State, chunk)
		for i := 0; spoilt && i < len(work); i++ {
			work[i] ^= (work[i] ^ state[i]) & joining[i&(b.words-1)&(maxWords-1)]
		}
	}
}
