package mcts

import (
	"cmp"
	"math"

	"throng/player/internal/matrix"
)

const (
	// minimaxWeight is the guess's part of a move's value, beside the mean's.
	minimaxWeight = 0.75
	// Exploration is in mean errors of the evaluator, which differ twentyfold between games. Its weight counts by explorationScale.
	minimaxExploration, explorationScale = 0.55, 0.15
	// It is mixedExploration times that at a mixed node without cells, since a move is only as good as the replies that it has met.
	mixedExploration = 10
	// virtualLoss is how much worse than its value a descent under way is taken to end.
	virtualLoss = 0.3
	// visitBonus is what each factor of e in its visits adds to a move when one is picked to play.
	visitBonus = 0.03
	// maxInFlight is the most descents of a round.
	maxInFlight = 64
	// expanding is the score of a move whose node another descent is building.
	expanding = -0.5
	// The mean error starts at firstError, and spans about errorSpan nodes.
	firstError, errorSpan = 0.03, 4096
)

// minimax is the policy for estimates. It values all moves of a new node at once, and
// keeps the minimax of those guesses beside the means, as in Lanctot, Winands, Pepels
// and Sturtevant's implicit minimax backups (2014). A visit is then one new node.
type minimax struct {
	*worker
	// meanError is how far recent guesses moved when their nodes were built. It scales exploration.
	meanError float32
	joint     matrix.Solver
	zeroSum   matrix.ZeroSum
}

// A guess is a role's value, in parts of certain.
type guess uint16

const certain = math.MaxUint16

func guessOf(share float32) guess { return guess(certain * share) }

func (g guess) share() float32 { return float32(float32(g) * (1.0 / certain)) }

// blend is the value of a move.
func (e *edge) blend() float32 { return e.mean + float32(minimaxWeight*(e.guess.share()-e.mean)) }

// inherited turns a child's guess into that of its parent's mover. Only within a team
// or between opposed ones does one's guess tell the other's; otherwise the mean stands in.
func (p *minimax) inherited(g guess, child, parent *node, mean float32) guess {
	switch from := p.guessedFor(child); {
	case from < 0:
	case p.teams.Allied(from, p.guessedFor(parent)):
		return g
	case p.traits.Opposed:
		return certain - g
	}
	return guessOf(mean)
}

// guessedFor returns the role whose value a node's guess is, and is negative if it has none.
func (t *Tree) guessedFor(n *node) int {
	if n.hasCells() {
		return t.players[0]
	}
	return int(n.mover)
}

func (p *minimax) fill() error {
	// A small tree has few nodes worth growing at once.
	p.gatherAbreast(int(min(2+float32(sqrt(float32(p.leaves.Load()))/16), maxInFlight)))
	return p.grow()
}

func (p *minimax) probed() { p.pending.ReadStates(p.traits.Read) }

func (p *minimax) expand() error {
	if err := p.evaluate(); err != nil {
		return err
	}
	for _, e := range p.endings {
		for role := range p.roles {
			p.pending.Values[e.leaf*p.roles+role] = p.node(e.end).value(role)
		}
	}
	places := p.places
	for i, n := range p.fresh {
		g := p.pending.Groups[i]
		values := p.pending.Values[g.First*p.roles:][:g.Count*p.roles]
		if n.visits = 1; n.mover == mixed {
			p.guessJoints(n, places[:len(values)], values)
			places = places[len(values):]
		} else {
			if n.draw == beforeChance {
				values = averageOutcomes(values, int(n.width)*p.roles)
			}
			p.guessMoves(n, values)
		}
	}
	p.seen += p.pending.Count
	return nil
}

// guessMoves gives a new node's moves their values, and the node those of the best.
func (p *minimax) guessMoves(n *node, values []float32) {
	edges, mover, best := n.ownEdges(), int(n.mover), 0
	if edges == nil {
		n.guess, best = n.guessWaiting(values[mover:], p.roles)
	}
	for i := range edges {
		value := values[i*p.roles+mover]
		g := guessOf(value)
		if g > n.guess {
			n.guess, best = g, i
		}
		edges[i].mean, edges[i].guess, edges[i].visits = value, g, 1
	}
	if n.draw == byChance {
		n.guess = meanGuess(edges)
	}
	for _, role := range p.players {
		value := values[best*p.roles+role]
		switch {
		case p.teams.Allied(role, mover):
			value = n.guess.share()
		case p.traits.Opposed:
			value = 1 - n.guess.share()
		case n.draw == byChance:
			value = 0
			for i := range edges {
				value += values[i*p.roles+role] / float32(len(edges))
			}
		}
		n.seats()[role].sum = float64(value)
	}
}

// guessJoints values a new mixed node, and each role's moves, as the roles would play it.
func (p *minimax) guessJoints(n *node, places []int, values []float32) {
	if n.hasCells() {
		p.guessCells(n, places, values)
		return
	}
	p.joint.Solve(p.countMoves(n), places, values, p.chance)
	for i := range n.ownEdges() {
		e := &n.ownEdges()[i]
		e.mean, e.guess, e.visits = p.joint.Worth[i], guessOf(min(p.joint.Worth[i], 1)), 1
	}
	for _, role := range p.players {
		n.seats()[role].sum = float64(p.joint.Expected(values, role))
	}
}

func meanGuess(edges []edge) guess {
	sum := 0
	for i := range edges {
		sum += int(edges[i].guess)
	}
	return guess(sum / len(edges))
}

// arrive compares the guess for a move with that of its new child, which looks a
// move further, and backs the child up.
func (p *minimax) arrive(d *descent, built *node) {
	var off float32
	if last := d.path[len(d.path)-1]; p.guessedFor(last.node) >= 0 {
		p.lock(built)
		g := p.inherited(built.guess, built, last.node, built.mean(p.guessedFor(last.node)))
		p.unlock(built)
		p.lock(last.node)
		if e := p.edgeOf(last); e != nil {
			off = e.guess.share() - g.share()
		} else {
			off = last.node.cells()[last.link.joint].guess.share() - g.share()
		}
		p.unlock(last.node)
	} else {
		role := p.players[p.random.IntN(len(p.players))]
		p.lock(built)
		off = built.mean(role)
		p.unlock(built)
		p.lock(last.node)
		off -= d.picks[len(d.picks)-p.roles+role].edge.guess.share()
		p.unlock(last.node)
	}
	p.meanError += float32((max(off, -off, 1.0/certain) - p.meanError) / errorSpan)
	p.settle(d)
}

func (p *minimax) admit(n *node) {
	n.tried = n.width
	p.admitBest(n)
}

func (p *minimax) try(*descent, *node) bool { return false }
func (p *minimax) weight() int              { return 1 }

// steady reports whether update would leave the edge's guess as it is.
func (p *minimax) steady(n *node, e *edge, child *node, g guess) bool {
	return p.inherited(g, child, n, e.mean) == e.guess
}

// reach is the weight of exploring. Deep, narrow lines value a move best, so a node with few visits hardly explores. With many, its other moves keep a share.
func (p *minimax) reach(n *node) float32 {
	total := float32(n.visits + 1)
	return cmp.Or(p.options.Exploration, minimaxExploration) * explorationScale * p.meanError * sqrt(total*sqrt(total))
}

// bonus is what exploring adds to a move's value, less its virtual losses.
func bonus(reach float32, visits uint32, pending uint16) float32 {
	return (reach - float32(virtualLoss*float32(pending))) / float32(visits+uint32(pending))
}

// choose returns -1 if all moves are being expanded.
func (p *minimax) choose(n *node, role int, edges []edge) (best int) {
	cut, reach := p.cutoff(n, role), p.reach(n)
	if n.mover == mixed {
		reach *= mixedExploration
	}
	// Which move is best so far could not be predicted, so that takes no branch.
	highest := ranked(-2, 0)
	for i := range edges {
		e := &edges[i]
		score := e.blend() + bonus(reach, e.visits, e.pending)
		switch {
		case cut.beats(e):
			continue
		case e.solved():
			score = solvedScore(e)
		case ref(min(e.pending, 1)) > e.child:
			score = expanding
		}
		highest = max(highest, ranked(score, i))
	}
	if best = placeOf(highest); highest == ranked(expanding, best) {
		return -1
	}
	return best
}

// ranked orders scores from -2 up, and then puts the lower place first.
func ranked(score float32, place int) uint64 {
	return uint64(math.Float32bits(score+2))<<32 | uint64(^uint32(place))
}

func placeOf(rank uint64) int { return int(^uint32(rank)) }

// update gives the edge its child's guess, and the node its best.
func (p *minimax) update(n *node, e *edge, child *node, g guess) guess {
	if g = p.inherited(g, child, n, e.mean); e.exact() || e.solved() {
		g = guessOf(e.mean)
	}
	was := e.guess
	if e.guess = g; n.draw == byChance {
		n.guess = meanGuess(n.ownEdges())
	} else if g >= n.guess {
		n.guess = g
	} else if was == n.guess {
		edges := p.edges(n)
		for i := range edges {
			g = max(g, edges[i].guess)
		}
		n.guess = g
	}
	return n.guess
}

// rank goes by a move's value and visits.
func (p *minimax) rank(_ int, edges []edge) func(e *edge) float32 {
	for i := range edges {
		if e := &edges[i]; !e.exact() && !e.solved() {
			e.mean = e.blend()
		}
	}
	return func(e *edge) float32 { return e.mean + float32(visitBonus*roughLog(e.visits)) }
}
