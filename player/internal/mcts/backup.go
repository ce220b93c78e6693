package mcts

// settle backs up the value of the node at which a descent stands, because that
// is solved, closes a cycle or has just been guessed. It weighs as much as any other descent.
func (w *worker) settle(d *descent) {
	n, weight := d.at, w.policy.weight()
	open := !n.solved()
	if open {
		w.lock(n)
	}
	for role := range w.values {
		w.values[role] = n.value(role)
		w.sums[role] = float64(w.values[role]) * float64(weight)
	}
	var g guess
	if open {
		g = n.guess
		w.unlock(n)
	}
	d.returning = n == d.landmark // or it would go round the cycle again, on an ever longer path
	w.seen -= weight - 1          // it is one leaf
	w.backUp(d, weight, 0, g)
}

// credit adds w.sums, the results of this many leaves, to a locked node at the end of a path.
// It leaves in w.values those of the node's values that the last step needs, and returns its visits.
func (w *worker) credit(n *node, path []step, leaves int) uint32 {
	n.visits += uint32(leaves)
	if seats := n.seats(); !n.solved() {
		for role, sum := range w.sums[:len(seats)] {
			seats[role].sum += sum
		}
	}
	if len(path) == 0 {
		return n.visits
	}
	if mover := int(path[len(path)-1].node.mover); mover != mixed {
		w.values[mover] = n.value(mover)
	} else {
		for role := range w.values {
			w.values[role] = n.value(role)
		}
	}
	return n.visits
}

// backUp ends a descent, unless it lingers. Its last node has been credited, and has
// this many visits and this guess.
func (w *worker) backUp(d *descent, leaves int, childVisits uint32, g guess) {
	child, narrowed := d.at, true
	w.seen += leaves
	for ; len(d.path) > 0; d.path = d.path[:len(d.path)-1] {
		s := &d.path[len(d.path)-1]
		n := s.node
		leaves += w.repay(d, s)
		w.lock(n)
		e := w.edgeOf(*s)
		if w.lingers(d, n, e, child, leaves, g) {
			w.unlock(n)
			w.linger(d, child, leaves)
			return
		}
		if e != nil {
			e.pending--
			e.visits += uint32(leaves)
			// The child knows best, since transpositions reach it too, unless it was recycled.
			mean := w.values[n.mover]
			if childVisits < e.visits/2 {
				mean = e.mean + (float32(w.sums[n.mover])-float32(float32(leaves)*e.mean))/float32(e.visits)
			}
			if !e.solved() { // as it can be while its child is rebuilt
				e.mean = mean
			}
			if narrowed = e.adoptBounds(child, int(n.mover)) || narrowed && w.tiesMatter() && w.narrowing(child) > 0; narrowed {
				narrowed = w.takeProof(n, s.place)
			}
			g = w.policy.update(n, e, child, g)
			if sure := w.bestSolved(n); sure != nil && e.mean < sure.mean {
				w.fallBack(sure, leaves)
			}
		} else {
			w.updateMixed(*s, child, d.popPicks(w.roles), leaves, g)
			g, narrowed = n.guess, true
		}
		childVisits = w.credit(n, d.path[:len(d.path)-1], leaves)
		w.unlock(n)
		child = n
	}
	w.idle = append(w.idle, d)
}

// fallBack replaces the results by those of a solved move, which the mover
// would rather play than the one that was searched.
func (w *worker) fallBack(e *edge, leaves int) {
	if w.atHand(e) {
		for role := range w.sums {
			w.sums[role] = float64(w.node(e.child).value(role)) * float64(leaves)
		}
	}
}

// abandon takes back a descent's virtual losses, backs up what it owes, and values
// the moves that it was to sample like their node.
func (w *worker) abandon(d *descent) {
	if len(d.edges) > 0 {
		w.lock(d.at)
		for i := range d.edges {
			d.edges[i].visits, d.edges[i].mean = 1, d.at.mean(int(d.at.mover))
		}
		w.unlock(d.at)
	}
	if d.lanes > 0 && d.at != nil && d.at.mover == mixed {
		w.lock(d.at)
		d.at.tried = 0
		w.unlock(d.at)
	}
	for len(d.path) > 0 && d.path[len(d.path)-1].owed == 0 {
		s := d.path[len(d.path)-1]
		w.lock(s.node)
		if e := w.edgeOf(s); e != nil {
			e.pending--
		} else {
			s.release(d.popPicks(w.roles))
		}
		w.unlock(s.node)
		d.at, d.path = s.node, d.path[:len(d.path)-1]
	}
	clear(w.sums)
	w.lock(d.at)
	visits, g := w.credit(d.at, d.path, 0), d.at.guess
	w.unlock(d.at)
	d.returning = true
	w.backUp(d, 0, visits, g)
}
