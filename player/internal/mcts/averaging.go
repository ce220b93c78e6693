package mcts

import "cmp"

// These are in standard deviations of the results: the weight of exploring, and the caution in picking a move to play.
const averagingExploration, caution = 0.7, 2.5

// averaging is the policy for noisy values. A descent ends by valuing some of a
// node's untried moves (sample.go), and selection is by upper confidence bounds.
type averaging struct{ *worker }

func (p *averaging) fill() error {
	// A second pass makes up for descents that met a proof or a forced move.
	for pass := 0; pass == 0 || pass < 3 && p.taken < p.room()*3/4; pass++ {
		p.gather()
		if err := p.grow(); err != nil {
			return err
		}
	}
	return nil
}

// choose returns the edge with the highest upper confidence bound, or -1 while
// first values are still out.
func (p *averaging) choose(n *node, role int, edges []edge) int {
	cut := p.cutoff(n, role)
	reach := cmp.Or(p.options.Exploration, averagingExploration) * p.spread[role] * sqrt(roughLog(n.visits+2))
	// Which move is best so far could not be predicted, so that takes no branch.
	highest, fan := ranked(-2, 0), p.meanFan
	for i := range edges {
		e := &edges[i]
		if e.visits == 0 {
			return -1
		}
		visits := float32(e.visits)
		padded := visits + float32(float32(e.pending)*fan)
		score := (float32(e.mean*visits) + float32(reach*sqrt(padded))) / padded
		if cut.beats(e) {
			continue
		} else if e.solved() {
			score = solvedScore(e)
		}
		highest = max(highest, ranked(score, i))
	}
	return placeOf(highest)
}

func (p *averaging) try(d *descent, n *node) bool {
	untried := n.ownEdges()[n.tried:]
	p.takeLanes(d, len(untried))
	d.edges = untried[:d.lanes]
	n.tried += uint32(d.lanes)
	return true
}

func (p *averaging) admit(*node)                             {}
func (p *averaging) reached([]*descent) error                { return nil }
func (p *averaging) probed()                                 {}
func (p *averaging) expand() error                           { return nil }
func (p *averaging) arrive(d *descent, _ *node)              { p.descend(d) }
func (p *averaging) weight() int                             { return max(int(p.meanFan), 1) }
func (p *averaging) update(*node, *edge, *node, guess) guess { return 0 }

// rank goes by lower confidence bounds, since visits lag behind a refutation and are all alike in a wide node.
// But a move with under half of the most may only have met no good reply yet, so those come last.
func (p *averaging) rank(role int, edges []edge) func(e *edge) float32 {
	const last = -3
	most := uint32(1)
	for i := range edges {
		if e := &edges[i]; !e.solved() {
			most = max(most, e.visits)
		}
	}
	return func(e *edge) float32 {
		if e.visits < (most+1)/2 {
			return last + float32(e.visits)/float32(most)
		}
		return e.mean - caution*p.spread[role]/sqrt(float32(e.visits+1))
	}
}
