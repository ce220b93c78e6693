package mcts

import (
	"math"
	"unsafe"

	"throng/internal/engine"
)

// A guided search returns to few of the moves that it has valued. So a move waits in four bytes, and
// gets an edge only when all with a higher guess have been chosen. A node has room for its first edges,
// and moves them out if it needs more.

// firstEdges is enough for nine nodes in ten, and moreEdges for most of the rest.
const firstEdges, moreEdges = 3, 8

// outerRoom is for how many edges a node needs memory outside itself, once it has so many.
func (n *node) outerRoom(width uint32) int {
	if width <= moreEdges {
		return int(min(n.moves, moreEdges))
	}
	return int(n.moves)
}

// A waitingMove is a guess, above a move's number mixed with its node's hash. That keeps the order of the rules from biasing ties.
type waitingMove uint32

// canWait reports whether the moves of a new node, which are in order, are to start without edges.
func (t *Tree) canWait(moves []engine.Move, draw draw) bool {
	return !t.traits.Sampled && draw == noDraw && len(moves) > firstEdges && moves[len(moves)-1] <= math.MaxUint16
}

// waiting returns the moves that have no edge.
func (n *node) waiting() []waitingMove {
	return part[waitingMove](n, nodeWords(int(n.roles), int(n.room), int(n.stateWords)), n.moves-n.width)
}

func (n *node) setWaiting(moves []engine.Move) {
	waiting, mix := n.waiting()[:len(moves)], uint16(n.hash)
	for i, move := range moves {
		waiting[i] = waitingMove(uint16(move) ^ mix)
	}
}

// guessWaiting gives the moves their values, which lie stride apart. It returns the highest guess, and the first place that has it.
func (n *node) guessWaiting(values []float32, stride int) (best guess, place int) {
	waiting, highest := n.waiting(), uint64(0)
	for i := range waiting {
		g := guessOf(values[i*stride])
		waiting[i] |= waitingMove(g) << 16
		highest = max(highest, uint64(g)<<32|uint64(^uint32(i)))
	}
	return guess(highest >> 32), placeOf(highest)
}

func (n *node) moveOf(m waitingMove) engine.Move { return engine.Move(uint16(m) ^ uint16(n.hash)) }

// listWaiting writes the waiting moves to places that lie stride apart.
//
//go:noinline
func (n *node) listWaiting(into []engine.Move, stride int) {
	mix, at := uint16(n.hash), 0
	for _, m := range n.waiting() {
		into[at], at = engine.Move(uint16(m)^mix), at+stride
	}
}

// edgeFor returns a waiting move as its edge would be.
func (t *Tree) edgeFor(n *node, m waitingMove) edge {
	g := guess(m >> 16)
	return edge{move: n.moveOf(m), visits: 1, mean: g.share(), guess: g, ceiling: t.top[n.mover]}
}

// edges returns those of a node, wherever they are. They may move while it is unlocked.
func (t *Tree) edges(n *node) []edge {
	if n.width > n.room {
		return unsafe.Slice((*edge)(t.arena.at(n.links)), n.width)
	}
	return n.ownEdges()
}

// addEdge gives one to the waiting move at a place, which the last then takes.
func (w *worker) addEdge(n *node, place int) *edge {
	if n.width == n.room || n.width == moreEdges {
		edges := w.edges(n)
		n.links = w.arena.allocate(&w.cursor, edgeWords*n.outerRoom(n.width+1))
		copy(unsafe.Slice((*edge)(w.arena.at(n.links)), n.width), edges)
	}
	waiting := n.waiting()
	n.width++
	e := &w.edges(n)[n.width-1]
	*e, waiting[place] = w.edgeFor(n, waiting[place]), waiting[len(waiting)-1]
	return e
}

// admitBest adds the best of the waiting moves to those to choose from.
func (w *worker) admitBest(n *node) {
	if waiting := n.waiting(); len(waiting) > 0 {
		w.addEdge(n, placeOfBest(waiting))
		n.tried++
	}
}

// placeOfBest takes no branch on the moves. It is not inlined, since Go would then.
//
//go:noinline
func placeOfBest(waiting []waitingMove) int {
	var highest uint64
	for i, m := range waiting {
		highest = max(highest, uint64(m)<<32|uint64(i))
	}
	return int(uint32(highest))
}
