package mcts

import (
	"slices"

	"throng/player/internal/matrix"
)

// Where several roles choose at once, the node's edges are each role's moves in turn, and
// have no children. Unless the node has cells (cells.go), each role picks among its own as it would in a turn,
// which goes as deep. That need not tend to an equilibrium, so at the root they match regrets instead (regret.go).

const (
	// maxJoints is the most joint moves of a node that are all estimated, or proven.
	maxJoints = 1024
	// maxProbedJoints is the most that are searched for ends of the game beside playouts.
	maxProbedJoints = 96
	// strayShare of picks are random, lest the roles' choices keep in step.
	strayShare = 0.03
	// waryShare takes its place in a wary tree.
	waryShare = 0.4
	// minGuessRate is the least that one result moves the guess of a role's move.
	minGuessRate = 1.0 / 16
)

// A pick is the move that one role took at a mixed node.
type pick struct {
	edge *edge
	// At the root, wanted is its probability in the role's strategy, and drawn with exploration added.
	wanted, drawn float32
	place         int // among the role's moves
}

// buildMixed makes a node of the legal moves just read, which is still to be probed.
func (w *worker) buildMixed(at position) ref {
	r := w.newNode(&w.cursor, mixed, w.countCells(), len(w.legal), at)
	n := w.node(r)
	n.next = unfinished
	for role, count := range w.counts {
		n.seats()[role].only = int32(count)
	}
	legal := w.legal
	for role, edges := range n.edgesByRole {
		w.shuffleInto(edges, legal, edge{child: unfinished, ceiling: w.top[role]})
		legal = legal[len(edges):]
	}
	w.fresh = append(w.fresh, n)
	return r
}

// edgesByRole iterates over the roles of a mixed node and their moves.
func (n *node) edgesByRole(yield func(int, []edge) bool) {
	edges, seats := n.ownEdges(), n.seats()
	for role := range seats {
		count := seats[role].only
		if !yield(role, edges[:count]) {
			return
		}
		edges = edges[count:]
	}
}

func (w *worker) countMoves(n *node) []int {
	for role := range w.counts {
		w.counts[role] = int(n.seats()[role].only)
	}
	return w.counts
}

// jointOf numbers a joint move, given the place of each role's move.
func (n *node) jointOf(places []int) (joint uint64) {
	for role := range n.seats() {
		joint = joint*uint64(n.seats()[role].only) + uint64(places[role])
	}
	return joint
}

// listJoints appends up to limit joint moves of a node to w.joints, and to w.places as places among each role's moves.
func (w *worker) listJoints(n *node, limit int) {
	first := len(w.places)
	w.places = matrix.AppendJoints(w.places, w.countMoves(n), limit, w.random)
	for places := range slices.Chunk(w.places[first:], w.roles) {
		for role, edges := range n.edgesByRole {
			w.joints = append(w.joints, edges[places[role]].move)
		}
	}
}

// leaveMixed picks a joint move at a locked node, and adds it to the path. It reports false if the descent must wait.
func (w *worker) leaveMixed(d *descent, n *node) (child ref, moved bool) {
	if n.visits == 0 {
		return 0, false
	}
	var places [2]int
	if n.hasCells() {
		if places, moved = w.minimax.chooseCell(n); !moved {
			return 0, false
		}
	}
	d.joint = d.joint[:0]
	var joint uint64
	for role, edges := range n.edgesByRole {
		var p pick
		switch {
		case n.hasCells() && role != w.chance:
			p.place = places[slices.Index(w.players, role)]
		case w.mixes(n) && !n.hasCells():
			p = w.drawByRegret(role, len(edges))
		case len(edges) == 1:
		case role == w.chance || w.random.Float32() < w.strays():
			p.place = w.random.IntN(len(edges))
		default:
			p.place = w.policy.choose(n, role, edges)
		}
		p.edge = &edges[p.place]
		p.edge.pending++
		d.picks, d.joint = append(d.picks, p), append(d.joint, p.edge.move)
		joint = joint*uint64(len(edges)) + uint64(p.place)
	}
	l := w.linkOf(n, joint)
	d.path = append(d.path, step{node: n, link: l})
	return l.child, true
}

// BeWary has the tree expect that players who are not opposed will often fail to agree on their moves.
// In a small game it would otherwise find a line that suits all, however long they put it off.
func (t *Tree) BeWary() { t.wary = true }

func (t *Tree) strays() float32 {
	if t.wary && t.tiesMatter() {
		return waryShare
	}
	return strayShare
}

// linkOf returns a joint move's link, which it makes if need be.
func (w *worker) linkOf(n *node, joint uint64) *link {
	field := w.linkField(n, joint)
	if *field == 0 {
		*field = w.arena.allocate(&w.cursor, linkWords)
		*w.link(*field) = link{joint: joint}
	}
	return w.link(*field)
}

// linkField returns the field that refers to a joint move's link, or would.
func (t *Tree) linkField(n *node, joint uint64) *ref {
	field := &n.links
	for rest := joint; *field != 0 && t.link(*field).joint != joint; rest >>= 1 {
		field = &t.link(*field).below[rest&1]
	}
	return field
}

// valueMoves gives each role's moves at a mixed node their first means, from the values of some joint moves.
func (w *worker) valueMoves(n *node, places []int, values []float32) {
	for role, edges := range n.edgesByRole {
		for at := role; at < len(places); at += w.roles {
			e := &edges[places[at]]
			e.visits++
			e.mean += (values[at] - e.mean) / float32(e.visits)
		}
		for i := range edges {
			e := &edges[i]
			if e.visits == 0 {
				e.visits, e.mean = 1, n.mean(role)
			}
			e.mean = clamp(e.mean, e.floor, e.ceiling)
		}
	}
}

// release takes back the virtual losses of a step from a locked mixed node.
func (s step) release(picks []pick) {
	for _, p := range picks {
		p.edge.pending--
	}
	if s.node.hasCells() {
		s.node.cells()[s.link.joint].pending--
	}
}

// updateMixed teaches a locked node that the picks led to a child with this guess, and were worth w.values.
func (w *worker) updateMixed(s step, child *node, picks []pick, leaves int, g guess) {
	n := s.node
	if s.release(picks); n.solved() {
		return
	}
	for _, p := range picks {
		p.edge.visits += uint32(leaves)
	}
	if n.hasCells() {
		w.minimax.updateCell(s, child, leaves, g)
	} else {
		w.updatePicks(n, picks, leaves)
	}
	if w.noteProof(n, s.link, child) {
		w.tightenMixed(n)
	}
}

func (w *worker) updatePicks(n *node, picks []pick, leaves int) {
	if w.mixes(n) {
		w.updateRegrets(n, picks, leaves)
	}
	for role, p := range picks {
		e := p.edge
		rate := float32(leaves) / float32(e.visits)
		e.mean = clamp(e.mean+float32((w.values[role]-e.mean)*max(rate, 1.0/1024)), e.floor, e.ceiling)
		e.guess = guessOf(e.guess.share() + float32((w.values[role]-e.guess.share())*max(rate, minGuessRate)))
	}
}
