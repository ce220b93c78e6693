package mcts

import (
	"math"

	"throng/internal/neural"
)

// A guided tree makes no playouts. It values all moves of a new node by a learnt
// function, and keeps the minimax of those guesses beside the means, as in Lanctot,
// Winands, Pepels and Sturtevant's implicit minimax backups (2014). A visit is
// then one new node.

const (
	// minimaxWeight is the guess's part of a move's value, beside the mean's.
	minimaxWeight = 0.75
	// guidedExploration is in mean errors of the net, which differ twentyfold between games.
	guidedExploration = 0.55
	// virtualLoss is how much worse than its value a descent under way is taken to end.
	virtualLoss = 0.3
	// trust is what each factor of e in its visits adds to a move when one is picked to play.
	trust = 0.03
	// mostInFlight is the most descents of a round.
	mostInFlight = 64
	// The mean error starts at firstSurprise, and spans about surpriseSpan nodes.
	firstSurprise, surpriseSpan = 0.03, 4096
)

// A guess is one of two roles' share of the goals, in parts of certain.
type guess uint16

const certain = math.MaxUint16

func guessOf(share float32) guess { return guess(certain * share) }

func (g guess) share() float32 { return float32(g) * (1.0 / certain) }

// seenBy turns one role's guess into another's.
func (g guess) seenBy(from, to int16) guess {
	if from == to {
		return g
	}
	return certain - g
}

// blend is a move's value in a guided tree.
func (e *edge) blend() float32 { return e.mean + minimaxWeight*(e.guess.share()-e.mean) }

// Guide empties the tree, and from now on values leaves by this net, or if it is nil by playouts.
func (t *Tree) Guide(net *neural.Net) {
	t.guide, t.root = net, 0
	if t.workers != nil {
		t.collect()
	}
}

// guessMoves values the moves of the new nodes by the states that they lead to.
func (w *worker) guessMoves() {
	children := w.children
	for _, n := range w.fresh {
		edges, mover := n.edges(), int(n.mover)
		size := len(edges) * int(n.stateWords)
		w.logits = w.judge.Outputs(w.logits[:0], n.state(), mover, children[:size])
		children = children[size:]
		for i := range edges {
			e := &edges[i]
			if e.mean = neural.Share(w.logits[i]); e.child != 0 {
				e.mean = w.node(e.child).value(mover)
			}
			e.guess, e.visits = guessOf(e.mean), 1
			n.guess = max(n.guess, e.guess)
		}
		n.visits = 1
		n.seats()[mover].sum, n.seats()[1-mover].sum = float64(n.guess.share()), float64(1-n.guess.share())
		w.seen += len(edges)
	}
}

// chooseGuessed is choose for a guided tree. It returns nil if all moves are being expanded.
func (w *worker) chooseGuessed(n *node) (best *edge) {
	const expanding = -0.5
	floor, _ := n.seats()[n.mover].getBounds()
	// Exploring by the inverse of the visits keeps the search narrower than UCB1 would.
	reach := guidedExploration * w.surprise * sqrt(roughLog(n.visits+2)*sqrt(float32(n.visits+1)))
	bestScore := float32(-2)
	edges := n.edges()
	for i := range edges {
		e := &edges[i]
		visits := float32(e.visits + uint32(e.pending))
		score := e.blend() + reach/visits
		if score <= bestScore {
			continue
		}
		switch {
		case e.ceiling <= floor && e.floor < floor:
			continue
		case e.exact():
			score = -1
		case e.pending != 0 && e.child == 0:
			score = expanding
		case e.pending != 0:
			score -= virtualLoss * float32(e.pending) / visits
		}
		if score > bestScore {
			best, bestScore = e, score
		}
	}
	if bestScore == expanding {
		return nil
	}
	return best
}

// noteSurprise compares the guess for a move of n with that of its new child, which looks a move further.
func (w *worker) noteSurprise(n *node, e *edge, child *node) {
	w.lock(n)
	off := e.guess.share() - child.guess.seenBy(child.mover, n.mover).share()
	w.unlock(n)
	w.surprise += (max(off, -off, 1.0/certain) - w.surprise) / surpriseSpan
}

// updateGuess gives an edge of a locked node a new guess, and the node its best.
func (n *node) updateGuess(e *edge, g guess) {
	was := e.guess
	if e.guess = g; g >= n.guess {
		n.guess = g
	} else if was == n.guess {
		edges := n.edges()
		for i := range edges {
			g = max(g, edges[i].guess)
		}
		n.guess = g
	}
}
