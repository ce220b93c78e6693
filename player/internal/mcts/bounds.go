package mcts

import (
	"cmp"
	"math"
	"slices"
)

// Proofs follow Cazenave and Saffidine's score-bounded search: the mover's floor
// and ceiling are the highest among its moves. In a zero-sum game of two teams
// they bound all the other roles too. In any other game the rest are bounded by
// every move that the mover may yet prefer or find as good. Where chance moves,
// bounds are on the expected goal.

// adoptBounds narrows an edge to what is proven of its child, and reports
// whether its node may have learnt something.
func (e *edge) adoptBounds(child *node, mover int) (changed bool) {
	proof := child.proof.Load()
	floor, ceiling := child.seats()[mover].getBounds()
	if proof != 0 {
		e.floor, e.ceiling, e.mean, changed = floor, ceiling, child.value(mover), true
		e.distance = uint8(min(proof-1+uint32(e.steps), math.MaxUint8))
	} else if floor, ceiling = max(floor, e.floor), min(ceiling, e.ceiling); floor <= ceiling {
		changed = floor != e.floor || ceiling != e.ceiling
		e.floor, e.ceiling = floor, ceiling
	}
	e.mean = clamp(e.mean, e.floor, e.ceiling)
	return changed
}

// tiesMatter reports whether moves that are equal for the mover can differ for another role.
func (t *Tree) tiesMatter() bool {
	_, opposed := t.opposed()
	return !opposed && len(t.players) > 1
}

// narrowing measures how much is proven at a node. It is 0 if nothing is.
func (t *Tree) narrowing(n *node) (points uint16) {
	for role, top := range t.top {
		floor, ceiling := n.seats()[role].getBounds()
		points += uint16(floor + top - ceiling)
	}
	return points
}

// A cutoff tells the moves of a node that need no more search.
type cutoff struct {
	floor uint8
	// needed is the least ceiling of a move that is still of interest.
	needed uint8
}

func (t *Tree) cutoff(n *node, role int) cutoff {
	floor, _ := n.seats()[role].getBounds()
	if t.tiesMatter() {
		return cutoff{floor, floor}
	}
	return cutoff{floor, floor + 1}
}

// beats reports whether another move is proven to be better, or as good where that is enough.
func (c cutoff) beats(e *edge) bool { return e.ceiling < c.needed && e.floor < c.floor }

// solvedScore ranks a solved edge below all others. There is nothing to learn from
// it, unless its proof was recycled and is needed.
func solvedScore(e *edge) float32 {
	if e.child == 0 {
		return -0.9
	}
	return -1
}

// takeProof is told that more is proven below an edge of a locked node, and reports whether the node's bounds have narrowed.
func (t *Tree) takeProof(n *node, place int) bool {
	if t.edges(n)[place].solved() {
		t.noteSolved(n, place)
	}
	before := t.narrowing(n)
	t.tighten(n)
	return t.narrowing(n) != before
}

// noteSolved is told of each edge of a locked node that has been solved.
func (t *Tree) noteSolved(n *node, place int) {
	if best := t.bestSolved(n); best == nil || t.compareSolved(&t.edges(n)[place], best, int(n.mover)) < 0 {
		n.solvedMoves = uint32(place) + 1
	}
}

// tighten works out a locked node's bounds from its edges.
func (t *Tree) tighten(n *node) {
	if n.solved() {
		return
	}
	if n.draw == byChance {
		t.averageBounds(n)
		return
	}
	mover, seats, edges := int(n.mover), n.seats(), t.edges(n)
	var floor, ceiling uint8
	for i := range edges {
		floor, ceiling = max(floor, edges[i].floor), max(ceiling, edges[i].ceiling)
	}
	complete := !n.thinned || !t.assumed.Load()
	if !complete || n.width < n.moves {
		ceiling = t.top[mover]
	}
	seats[mover].setBounds(floor, ceiling)
	if total, opposed := t.opposed(); opposed {
		for _, role := range t.players {
			rest := func(goal uint8) uint8 { return uint8(min(max(total-int(goal), 0), int(t.top[role]))) }
			if t.teams.Allied(role, mover) {
				seats[role].setBounds(floor, ceiling)
			} else {
				seats[role].setBounds(rest(ceiling), rest(floor))
			}
		}
	}
	switch {
	case floor == ceiling && !t.tiesMatter():
		var distance uint8
		if best := t.bestSolved(n); best != nil && best.floor == floor {
			distance = best.distance
		}
		n.proof.Store(1 + uint32(distance))
	case !complete:
	case t.tiesMatter():
		if t.boundOthers(n); len(t.players) > 2 && t.winsAlone(t.bestSolved(n), mover) {
			t.solveBy(n, t.bestSolved(n))
			return
		}
		fallthrough
	default:
		t.solveChoice(n)
	}
}

// winsAlone reports whether a move is solved, and gives its highest goal to the mover and nobody else. No
// player would gamble on it as a favour, so its equals are not searched, and the bounds stay as wide as they are.
func (t *Tree) winsAlone(e *edge, mover int) bool {
	return e != nil && e.mean >= unit(t.top[mover]) && t.atHand(e) && !slices.ContainsFunc(t.players, func(role int) bool {
		return role != mover && t.node(e.child).value(role) >= unit(t.top[role])
	})
}

// atHand reports whether an edge is solved, and its child has not been recycled.
func (t *Tree) atHand(e *edge) bool { return e.solved() && e.child != 0 && t.node(e.child).solved() }

// solveBy solves a node whose mover takes this move.
func (t *Tree) solveBy(n *node, best *edge) {
	for role := range t.roles {
		value := t.node(best.child).value(role)
		if len(t.players) > 2 && role != int(n.mover) {
			value = t.hope(n, best, role)
		}
		t.fix(&n.seats()[role], float64(value))
	}
	n.proof.Store(1 + uint32(best.distance))
}

// hope values a node for a role that waits. The mover is taken to choose among its equal moves as the tree would.
// Where even that leaves several, the value is halfway between their mean and the worst.
func (t *Tree) hope(n *node, best *edge, role int) float32 {
	var worst, sum, count float32 = 1, 0, 0
	for _, e := range t.edges(n) {
		if t.atHand(&e) && t.compareSolved(&e, best, int(n.mover)) == 0 {
			value := t.node(e.child).value(role)
			worst, sum, count = min(worst, value), sum+value, count+1
		}
	}
	return (worst + sum/count) / 2
}

// boundOthers gives the roles that wait the widest bounds among the moves that the mover may take.
func (t *Tree) boundOthers(n *node) {
	if n.width < n.moves {
		return
	}
	cut, edges := t.cutoff(n, int(n.mover)), t.edges(n)
	for _, role := range t.players {
		low, high := t.top[role], uint8(0)
		for i := 0; i < len(edges) && role != int(n.mover) && (low > 0 || high < t.top[role]); i++ {
			if e := &edges[i]; !cut.beats(e) {
				floor, ceiling := t.boundsOf(e.child, role)
				low, high = min(low, floor), max(high, ceiling)
			}
		}
		if role != int(n.mover) {
			n.seats()[role].narrow(low, high)
		}
	}
}

func (t *Tree) boundsOf(r ref, role int) (floor, ceiling uint8) {
	if r == 0 {
		return 0, t.top[role]
	}
	return t.node(r).seats()[role].getBounds()
}

// solveChoice solves a node once all the moves that its mover may take are. It takes the
// best, and among equals the worst for the others.
func (t *Tree) solveChoice(n *node) {
	if n.width < n.moves {
		return
	}
	cut, edges := t.cutoff(n, int(n.mover)), t.edges(n)
	for i := range edges {
		if e := &edges[i]; !cut.beats(e) && !t.atHand(e) {
			return
		}
	}
	// They are compared afresh, since ties may not have mattered when they were solved.
	var best *edge
	for i := range edges {
		if e := &edges[i]; !cut.beats(e) && (best == nil || t.compareSolved(e, best, int(n.mover)) < 0) {
			best = e
		}
	}
	t.solveBy(n, best)
}

// compareSolved orders solved edges, best first.
func (t *Tree) compareSolved(a, b *edge, mover int) int {
	if off := b.mean - a.mean; max(off, -off) > rounding {
		return cmp.Compare(b.mean, a.mean)
	}
	return t.compareProofs(a, b, mover)
}

// rounding is more than the error of a value in float32.
const rounding = 1e-5

// fix gives a role its value at a node that is being solved. With at most two players that is exact.
func (t *Tree) fix(s *seat, value float64) {
	if s.sum = value; len(t.players) <= 2 {
		s.setBounds(uint8(100*(value+rounding)), uint8(math.Ceil(100*(value-rounding))))
	}
}

// averageBounds is tighten for a node at which chance moves.
func (t *Tree) averageBounds(n *node) {
	edges := t.edges(n)
	for _, role := range t.players {
		low, high := 0, len(edges)-1
		for i := range edges {
			floor, ceiling := t.boundsOf(edges[i].child, role)
			low, high = low+int(floor), high+int(ceiling)
		}
		n.seats()[role].narrow(uint8(low/len(edges)), uint8(high/len(edges)))
	}
	var distance uint8
	for i := range edges {
		if !t.atHand(&edges[i]) {
			return
		}
		distance = max(distance, edges[i].distance)
	}
	for role := range t.roles {
		sum := 0.0
		for i := range edges {
			sum += float64(t.node(edges[i].child).value(role))
		}
		t.fix(&n.seats()[role], sum/float64(len(edges)))
	}
	n.proof.Store(1 + uint32(distance))
}

// compareProofs orders edges with the same floor, best first: a solved one,
// then the worst for the others, then the fastest win or the longest defence.
func (t *Tree) compareProofs(a, b *edge, mover int) int {
	if a.solved() != b.solved() {
		return cmp.Compare(b.distance, a.distance)
	}
	if !a.solved() {
		return 0
	}
	if t.tiesMatter() {
		if order := cmp.Compare(t.othersGoals(a, mover), t.othersGoals(b, mover)); order != 0 {
			return order
		}
	}
	if 2*a.mean > unit(t.top[mover])+rounding { // among three or more, the floor of a solved move may be far lower
		return cmp.Compare(a.distance, b.distance)
	}
	return cmp.Compare(b.distance, a.distance)
}

// othersGoals sums what the other roles get after a move, or the most that they might.
func (t *Tree) othersGoals(e *edge, mover int) (sum float32) {
	for _, role := range t.players {
		switch {
		case role == mover:
		case t.atHand(e):
			sum += t.node(e.child).value(role)
		default:
			sum += unit(t.top[role])
		}
	}
	return sum
}
