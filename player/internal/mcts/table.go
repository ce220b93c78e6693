package mcts

import (
	"math/bits"
	"slices"
	"sync/atomic"
	"unsafe"

	"throng/internal/engine"
	"throng/player/internal/cache"
)

// bytesPerBucket is how much of the arena one bucket of the table serves.
const bytesPerBucket = 256

// A position is a state, or an end's goals, with its hash.
type position struct {
	state engine.State
	hash  uint32
}

// mask returns the bits that tell states, or ends' goals, apart. It is nil if all do.
func (t *Tree) mask(goals bool) engine.State {
	if goals {
		return nil
	}
	return t.relevance.Facts
}

func (t *Tree) hashOf(state engine.State, goals bool) uint32 {
	h, mask := uint64(len(state)), t.mask(goals)
	if goals {
		h = ^h
	}
	for i, word := range state {
		if mask != nil {
			word &= mask[i]
		}
		high, low := bits.Mul64(h^word^0x9e3779b97f4a7c15, 0xd6e8feb86659fd93)
		h = high ^ low
	}
	return uint32(h ^ h>>32)
}

func alike(a, b, mask engine.State) bool {
	for i, counted := range mask {
		if (a[i]^b[i])&counted != 0 {
			return false
		}
	}
	return mask != nil || slices.Equal(a, b)
}

// resetTable empties the table, which is to serve the arena's limit.
func (t *Tree) resetTable() {
	if len(t.table) >= bucketsFor(t.limit) {
		clear(t.table)
	} else {
		t.newTable(t.limit)
	}
}

func bucketsFor(limit int64) int { return 1 << (bits.Len64(uint64(limit/bytesPerBucket)) - 1) }

func (t *Tree) newTable(limit int64) {
	t.table = make([]atomic.Uint32, bucketsFor(limit))
	cache.PreferHugePages(t.table)
}

// widenTable keeps the nodes of a table that is too small for a new limit. It makes room for the next too, since they will then be many.
func (t *Tree) widenTable() {
	const ahead = 8
	old := t.table
	if len(old) >= bucketsFor(t.limit) {
		return
	}
	t.newTable(min(growth*t.limit, t.maxLimit()))
	for i := range old {
		if r := ref(old[min(i+ahead, len(old)-1)].Load()); r != 0 {
			cache.Prefetch(t.node(r).address())
		}
		for r := ref(old[i].Load()); r != 0; {
			n := t.node(r)
			r, n.next = n.next, ref(t.bucket(n.hash).Swap(uint32(r)))
		}
	}
}

func (t *Tree) bucket(hash uint32) *atomic.Uint32 { return &t.table[int(hash)&(len(t.table)-1)] }

// find returns the node of a state, or of an end's goals, or 0.
func (t *Tree) find(at position, goals bool) ref {
	return t.findFrom(ref(t.bucket(at.hash).Load()), at.hash, at.state, goals)
}

func (t *Tree) findFrom(r ref, hash uint32, state engine.State, goals bool) ref {
	for r != 0 {
		n := t.node(r)
		if n.hash == hash && (n.mover == ended) == goals && alike(n.state(), state, t.mask(goals)) {
			break
		}
		r = n.next
	}
	return r
}

// publish enters a finished node in the table. If its state is already there,
// it returns that node instead.
func (t *Tree) publish(r ref) ref {
	n := t.node(r)
	bucket := t.bucket(n.hash)
	for {
		n.next = ref(bucket.Load())
		if twin := t.findFrom(n.next, n.hash, n.state(), n.mover == ended); twin != 0 {
			return twin
		}
		if bucket.CompareAndSwap(uint32(n.next), uint32(r)) {
			return r
		}
	}
}

// fetchStates gives the descents that have moved the positions of their lanes. It fetches
// their buckets, and then the first nodes in those, all at once instead of in turn.
func (w *worker) fetchStates(descents []*descent) {
	for lane, d := range descents {
		if d.steps > 0 {
			d.state = w.batch.State(lane, d.state[:0])
			d.hash = w.hashOf(d.state, false)
			cache.Prefetch((*uint32)(unsafe.Pointer(w.bucket(d.hash))))
		}
	}
	for _, d := range descents {
		if r := ref(w.bucket(d.hash).Load()); r != 0 {
			cache.Prefetch(w.node(r).address())
		}
	}
}
