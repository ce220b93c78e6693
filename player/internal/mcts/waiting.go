package mcts

import (
	"math"
	"slices"
	"unsafe"

	"throng/internal/engine"
)

// A guided search returns to few of the moves that it has valued. So a move waits in four bytes, and
// gets an edge only when all with a higher guess have been chosen. A node has room for its first edges,
// and moves them out if it needs more.

// firstEdges is enough for nine nodes in ten.
const firstEdges = 3

// A waitingMove is a guess, above a move's number mixed with its node's hash. That keeps the order of the rules from biasing ties.
type waitingMove uint32

// canWait reports whether the moves of a new node are to start without edges.
func (t *Tree) canWait(moves []engine.Move, draw draw) bool {
	return !t.traits.Sampled && draw == noDraw && len(moves) > firstEdges && slices.Max(moves) <= math.MaxUint16
}

// waiting returns the moves that have no edge.
func (n *node) waiting() []waitingMove {
	return part[waitingMove](n, nodeWords(int(n.roles), int(n.room), int(n.stateWords)), n.moves-n.width)
}

func (n *node) setWaiting(moves []engine.Move) {
	waiting := n.waiting()
	for i, move := range moves {
		waiting[i] = waitingMove(uint16(move) ^ uint16(n.hash))
	}
}

func (n *node) moveOf(m waitingMove) engine.Move { return engine.Move(uint16(m) ^ uint16(n.hash)) }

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
	if n.width == n.room {
		n.links = w.arena.allocate(&w.cursor, edgeWords*int(n.moves))
		copy(unsafe.Slice((*edge)(w.arena.at(n.links)), n.width), n.ownEdges())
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
		w.addEdge(n, slices.Index(waiting, slices.Max(waiting)))
		n.tried++
	}
}
