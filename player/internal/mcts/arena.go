package mcts

import (
	"sync"
	"sync/atomic"
	"unsafe"

	"throng/player/internal/cache"
)

// A ref addresses the arena: a chunk, and a word within it. 0 is nil.
type ref uint32

const (
	chunkBits  = 13
	chunkWords = 1 << chunkBits
	chunkBytes = 8 * chunkWords
	slabChunks = 256
	maxChunks  = 1 << (32 - chunkBits)
	// plainChunks come before any slab. Many fit in what compiling has left free in the heap,
	// while a huge page is new, and in a virtual machine clearing it can cost more than it saves.
	plainChunks = 128 << 20 / chunkBytes
)

// arena holds the tree in chunks of plain words, which Go's garbage collector
// never scans. Only a collection (collect.go) frees them, for reuse.
type arena struct {
	chunks [][]uint64 // never resized, so that it is read without the lock
	used   atomic.Int64

	mu    sync.Mutex
	live  []int
	free  []int
	slab  []uint64 // what is left of the last
	fresh int      // the last slot of chunks handed out
}

// cursor is the unused rest of a chunk, which belongs to one goroutine.
type cursor struct {
	next ref
	left int
}

func (a *arena) at(r ref) unsafe.Pointer {
	return unsafe.Pointer(&a.chunks[r>>chunkBits][r%chunkWords])
}

func (a *arena) words(r ref, count int) []uint64 {
	return a.chunks[r>>chunkBits][r%chunkWords:][:count]
}

// allocate returns room for this many words, holding anything. It does not
// enforce the budget: workers stop once used has passed it.
func (a *arena) allocate(c *cursor, words int) ref {
	if words > c.left {
		size := max(words, chunkWords)
		*c = cursor{a.newChunk(size), size}
	}
	r := c.next
	c.next += ref(words)
	c.left -= words
	return r
}

func (a *arena) newChunk(words int) ref {
	a.mu.Lock()
	defer a.mu.Unlock()
	var slot int
	if last := len(a.free) - 1; last >= 0 {
		slot, a.free = a.free[last], a.free[:last]
	} else {
		a.fresh++
		slot = a.fresh
	}
	if len(a.chunks[slot]) != words {
		a.chunks[slot] = a.carve(words)
	}
	a.live = append(a.live, slot)
	a.used.Add(int64(8 * words))
	return ref(slot << chunkBits)
}

// carve returns new memory. That of a large tree comes in slabs, on huge pages.
func (a *arena) carve(words int) []uint64 {
	if words != chunkWords || a.fresh < plainChunks {
		return make([]uint64, words)
	}
	if len(a.slab) == 0 {
		a.slab = make([]uint64, slabChunks*chunkWords)
		cache.PreferHugePages(a.slab)
	}
	chunk := a.slab[:words:words]
	a.slab = a.slab[words:]
	return chunk
}

// retire starts a new generation. The old one stays readable until the
// returned function is called.
func (a *arena) retire() (release func()) {
	old := a.live
	a.live = nil
	a.used.Store(0)
	return func() { a.free = append(a.free, old...) }
}
