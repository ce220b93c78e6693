package mcts

import (
	"slices"
	"unsafe"

	"throng/player/internal/cache"
)

// Each step of a descent waits for memory: first for a node, and then for its edges.
// Descents that take their steps in turn wait at the same time.

// gatherAbreast starts up to count descents that take no lanes.
func (w *worker) gatherAbreast(count int) {
	root, walking := w.node(w.root), w.built[:0]
	for range count {
		if len(w.parked) < maxParked && !root.solved() {
			d := w.nextDescent(root)
			d.at.prefetch()
			walking = append(walking, d)
		}
	}
	for w.built = walking; len(walking) > 0; {
		for _, d := range walking {
			w.prefetchRest(d.at)
		}
		walking = slices.DeleteFunc(walking, func(d *descent) bool { return !w.advance(d) })
	}
}

// prefetchRest asks for what only a node's header leads to.
func (w *worker) prefetchRest(n *node) {
	const most = 384
	start := 8 * nodeWords(int(n.roles), int(n.room), 0)
	cache.PrefetchBytes((*uint32)(unsafe.Add(unsafe.Pointer(n), start-8)), min(8*n.size()-start, most))
	w.lock(n)
	if n.width > n.room {
		cache.PrefetchBytes((*uint32)(w.arena.at(n.links)), 8*edgeWords*int(n.width))
	}
	w.unlock(n)
}
