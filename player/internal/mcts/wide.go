package mcts

import (
	"slices"

	"throng/player/internal/matrix"
)

// A wide node has too many joint moves to value them all. A sample of them would show what random play
// is worth, and so would its first visits. So it starts from the evaluator's estimate of the position itself.

func (w *worker) isWide(n *node) bool {
	return n.mover == mixed && matrix.Size(w.countMoves(n), maxJoints) == 0
}

// reached values the wide nodes that these descents have just built, while the batch holds their positions.
// They then need no probing.
func (p *minimax) reached(descents []*descent) error {
	if !slices.ContainsFunc(p.fresh, p.isWide) {
		return nil
	}
	p.pending.Reset(p.batch)
	for _, d := range descents {
		mover := mixed // of a root, which has no path
		if len(d.path) > 0 {
			mover = p.lastMover(d.path[len(d.path)-1].node)
		}
		p.pending.Add(mover, 1)
	}
	p.pending.ReadStates(p.traits.Read)
	if err := p.evaluate(); err != nil {
		return err
	}
	for lane, d := range descents {
		if d.built != 0 && p.node(d.built).next == unfinished && p.isWide(p.node(d.built)) {
			p.guessWide(p.node(d.built), p.pending.Values[lane*p.roles:])
		}
	}
	p.fresh = slices.DeleteFunc(p.fresh, p.isWide)
	return nil
}

// guessWide counts the estimate as a visit for each move.
func (p *minimax) guessWide(n *node, values []float32) {
	n.visits = n.width
	for role, edges := range n.edgesByRole {
		n.seats()[role].sum = float64(values[role]) * float64(n.visits)
		for i := range edges {
			edges[i].mean, edges[i].guess, edges[i].visits = values[role], guessOf(values[role]), 1
		}
	}
	p.seen++
}
