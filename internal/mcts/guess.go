package mcts

import (
	"math"

	"throng/internal/learn"
)

// A guided tree makes no playouts. It values each leaf by a learnt function,
// and keeps the minimax of those guesses beside the means, as in Lanctot,
// Winands, Pepels and Sturtevant's implicit minimax backups (2014).

// A guess is one of two roles' share of the goals, in parts of certain.
type guess uint16

const certain = math.MaxUint16

// minimaxWeight is the guess's share in a move's worth, beside the mean's.
const minimaxWeight = 0.75

func guessOf(share float32) guess { return guess(certain * min(max(share, 0), 1)) }

func (g guess) share() float32 { return float32(g) * (1.0 / certain) }

// seenBy turns one role's guess into another's.
func (g guess) seenBy(from, to int16) guess {
	if from == to {
		return g
	}
	return certain - g
}

// Guide empties the tree, and from now on values leaves by this function.
func (t *Tree) Guide(value *learn.Value) {
	t.guide, t.workers, t.root = value, nil, 0
}

// guessProbes values the moves that the batch has just played.
func (w *worker) guessProbes(probes []probe) {
	var from *node
	var sum float32
	for lane, p := range probes {
		if p.node != from {
			from, sum = p.node, w.guide.Sum(p.node.state())
		}
		if p.edge.child != 0 {
			p.edge.guess = guessOf(w.node(p.edge.child).value(int(from.mover)))
		} else {
			w.reached = w.batch.State(lane, w.reached[:0])
			p.edge.guess = guessOf(learn.Share(sum+w.guide.Change(from.state(), w.reached))).seenBy(0, from.mover)
		}
		from.guess = max(from.guess, p.edge.guess)
	}
}

// guessResults fills w.results as if the taken lanes had been played out.
func (w *worker) guessResults() {
	w.results = w.results[:0]
	for _, d := range w.sampling {
		for i := range d.lanes {
			var first float32
			if n := d.at; n.mover == mixed {
				first = learn.Share(w.guide.Sum(n.state()))
			} else {
				first = d.edges[i].guess.seenBy(n.mover, 0).share()
			}
			w.results = append(w.results, first, 1-first)
		}
	}
}

// updateGuess gives an edge of a locked node a new guess, and the node its best.
func (n *node) updateGuess(e *edge, g guess) {
	was := e.guess
	if e.guess = g; g >= n.guess {
		n.guess = g
	} else if was == n.guess {
		n.guess = 0
		edges := n.edges()
		for i := range edges {
			n.guess = max(n.guess, edges[i].guess)
		}
	}
}
