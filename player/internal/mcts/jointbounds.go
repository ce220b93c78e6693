package mcts

import (
	"cmp"
	"math"
	"slices"

	"throng/player/internal/matrix"
)

// equilibriumGap is the most that rounding may let a role gain by leaving an equilibrium.
const equilibriumGap = 1e-4

// opposedPair is opposed for teams of one. Teammates who move at once cannot agree on their moves, so a matrix does not value them.
func (t *Tree) opposedPair() (total int, ok bool) {
	total, ok = t.opposed()
	return total, ok && len(t.players) == 2
}

// noteProof reports whether more is proven of a link's child than when it was last seen.
func (t *Tree) noteProof(n *node, l *link, child *node) bool {
	before, solved := l.proven, child.solved() && !l.counted
	if solved {
		l.counted = true
		n.solvedMoves++
	}
	l.proven = t.narrowing(child)
	return solved || l.proven > before
}

func (t *Tree) eachLink(r ref, visit func(*link)) {
	if r != 0 {
		l := t.link(r)
		visit(l)
		t.eachLink(l.below[0], visit)
		t.eachLink(l.below[1], visit)
	}
}

// A row is what the links say of one role's move against all the others' replies.
type row struct {
	replies        int
	floor, ceiling uint8
	distance       uint32
}

// tightenMixed works out the bounds of a locked node. A role is sure of what one of its moves gives against every reply.
func (w *worker) tightenMixed(n *node) {
	joints := matrix.Size(w.countMoves(n), maxJoints)
	if joints == 0 || n.solved() {
		return
	}
	w.rows = append(w.rows[:0], make([]row, n.width)...)
	w.eachLink(n.links, func(l *link) {
		rest, end := l.joint, len(w.rows)
		for role := w.roles - 1; role >= 0 && l.child != 0; role-- {
			count := w.counts[role]
			r := &w.rows[end-count+int(rest%uint64(count))]
			floor, ceiling := w.boundsOf(l.child, role)
			if r.replies++; r.replies == 1 || floor < r.floor {
				r.floor = floor
			}
			r.ceiling, r.distance = max(r.ceiling, ceiling), max(r.distance, w.node(l.child).proof.Load()+uint32(l.steps))
			rest, end = rest/uint64(count), end-count
		}
	})
	rows := w.rows
	for role, edges := range n.edgesByRole {
		var floor, ceiling uint8
		for i := range edges {
			e := &edges[i]
			if r := rows[i]; r.replies*len(edges) == joints {
				e.floor, e.ceiling = max(e.floor, r.floor), max(min(e.ceiling, r.ceiling), e.floor, r.floor)
				e.mean = clamp(e.mean, e.floor, e.ceiling)
			}
			floor, ceiling = max(floor, e.floor), max(ceiling, e.ceiling)
		}
		n.seats()[role].narrow(floor, ceiling)
		rows = rows[len(edges):]
	}
	total, opposed := w.opposedPair()
	for i := 0; opposed && i < 2; i++ {
		floor, _ := n.seats()[w.players[i]].getBounds()
		n.seats()[w.players[1-i]].narrow(0, uint8(max(total-int(floor), 0)))
	}
	if n.exact() {
		w.playSafest(n)
	} else if int(n.solvedMoves) == joints {
		w.proveMixed(n, joints)
	}
}

// playSafest solves a node at which each role can make sure of all that it can get, by the fastest such move.
// Of losing moves that look alike it takes one that an error could still save.
func (w *worker) playSafest(n *node) {
	rows, proof := w.rows, uint32(2)
	for role, edges := range n.edgesByRole {
		best := 0
		for i := range edges {
			e, leader := &edges[i], &edges[best]
			faster := cmp.Compare(rows[best].distance, rows[i].distance)
			if 2*int(e.floor) <= int(w.top[role]) {
				faster = 0
			}
			if e.guess = 0; cmp.Or(cmp.Compare(e.floor, leader.floor), faster, cmp.Compare(e.mean, leader.mean), cmp.Compare(e.ceiling, leader.ceiling)) > 0 {
				best = i
			}
		}
		if edges[best].guess = certain; edges[best].floor > 0 {
			proof = max(proof, rows[best].distance)
		}
		rows = rows[len(edges):]
	}
	n.proof.Store(proof)
}

// payoffs is a mixed node's children by joint move, all of them solved.
type payoffs []*node

func (m payoffs) goal(joint, role int) uint8 {
	floor, _ := m[joint].seats()[role].getBounds()
	return floor
}

// proveMixed tries to solve a locked node whose joint moves are all solved, with whole
// goals. If that takes mixing, the goals proven are expectations, rounded.
func (t *Tree) proveMixed(n *node, joints int) {
	if t.chance >= 0 && n.seats()[t.chance].only > 1 {
		return
	}
	m, proofs := make(payoffs, joints), make([]uint32, joints)
	for joint := range m {
		l := t.link(*t.linkField(n, uint64(joint)))
		if l.child == 0 || !t.node(l.child).solved() || !t.node(l.child).exact() {
			return // recycled since, or not whole
		}
		m[joint] = t.node(l.child)
		proofs[joint] = m[joint].proof.Load() + uint32(l.steps)
	}
	if saddle, ok := m.playSaddle(n, len(t.players) > 2); ok {
		n.proof.Store(proofs[saddle])
	} else if total, opposed := t.opposedPair(); opposed && t.chance < 0 && m.playEquilibrium(n, t.sides(n), total) {
		n.proof.Store(slices.Max(proofs))
	}
}

// playSaddle sets the node to each role's safest move, if no role could then do
// better than that move guarantees. With over two players, another's equal move may still give it more.
func (m payoffs) playSaddle(n *node, many bool) (saddle int, ok bool) {
	var safest, strides []int
	var guarantees []uint8
	stride := len(m)
	for role, moves := range n.edgesByRole {
		stride /= len(moves)
		worst, sums := slices.Repeat([]uint8{100}, len(moves)), make([]int, len(moves))
		for joint := range m {
			a := joint / stride % len(moves)
			worst[a], sums[a] = min(worst[a], m.goal(joint, role)), sums[a]+int(m.goal(joint, role))
		}
		best := 0
		for a := range moves {
			if worst[a] > worst[best] || worst[a] == worst[best] && sums[a] > sums[best] {
				best = a
			}
		}
		safest, strides, guarantees = append(safest, best), append(strides, stride), append(guarantees, worst[best])
		saddle += best * stride
	}
	instead := func(role, a int) uint8 { return m.goal(saddle+(a-safest[role])*strides[role], role) }
	for role, moves := range n.edgesByRole {
		for a := range moves {
			if instead(role, a) > guarantees[role] {
				return 0, false
			}
		}
	}
	for role, moves := range n.edgesByRole {
		for a := range moves {
			moves[a].guess, moves[a].mean = 0, unit(instead(role, a))
		}
		moves[safest[role]].guess = certain
		ceiling := guarantees[role]
		for joint := 0; many && joint < len(m); joint++ {
			ceiling = max(ceiling, m.goal(joint, role))
		}
		n.seats()[role].sum = float64(unit(guarantees[role]))
		n.seats()[role].setBounds(guarantees[role], ceiling)
	}
	return saddle, true
}

// playEquilibrium sets a node of two opposed roles to its mixed equilibrium.
func (m payoffs) playEquilibrium(n *node, sides [2][]edge, total int) bool {
	var z matrix.ZeroSum
	for joint := range m {
		z.Payoffs = append(z.Payoffs, unit(m.goal(joint, 0)))
	}
	rows := len(sides[0])
	value := z.Solve(rows, len(sides[1]))
	if slices.Max(z.Worth[:rows])+slices.Max(z.Worth[rows:]) > 1+equilibriumGap {
		return false
	}
	for at := rows; at < len(z.Worth); at++ {
		z.Worth[at] += float32(total-100) / 100
	}
	adoptEquilibrium(&z, sides)
	first := int(math.Round(100 * float64(value)))
	for role, goal := range []int{first, total - first} {
		n.seats()[role].setBounds(uint8(goal), uint8(goal))
	}
	return true
}
