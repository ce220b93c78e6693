package mcts

// A line of the tree can be fifty nodes long, and a leaf that leaves a guess as it was changes hardly a choice
// above it. So a backup may stop there, and its descent go on from that node in the next round. Until it
// returns, it owes its results to the steps above.

// patience is how many times what its descents may owe it a move must have been visited.
const patience = 2

// lingers reports whether a guided descent that brings this many leaves to an edge of a locked node, if it took one, should stay at the child.
func (w *worker) lingers(d *descent, n *node, e *edge, child *node, leaves int, g guess) bool {
	return !w.traits.Sampled && e != nil && patience*leaves*int(e.pending) < int(e.visits) && !d.returning && !child.solved() && w.minimax.steady(n, e, child, g)
}

// linger keeps a descent at the child of its last step, to which it owes w.sums.
func (w *worker) linger(d *descent, child *node, leaves int) {
	d.path[len(d.path)-1].owed, d.owed = leaves, append(d.owed, w.sums...)
	d.at, d.landmark = child, nil
	w.lingering = append(w.lingering, d)
}

// repay adds what is owed to a step to w.sums, and returns its leaves.
func (w *worker) repay(d *descent, s *step) (leaves int) {
	if leaves, s.owed = s.owed, 0; leaves > 0 {
		rest := len(d.owed) - w.roles
		for role, sum := range d.owed[rest:] {
			w.sums[role] += sum
		}
		d.owed = d.owed[:rest]
	}
	return leaves
}

// nextDescent returns the one that has lingered longest, or else one at the root.
func (w *worker) nextDescent(root *node) *descent {
	if len(w.lingering) == 0 {
		return w.newDescent(root)
	}
	d := w.lingering[0]
	w.lingering = w.lingering[:copy(w.lingering, w.lingering[1:])]
	return d
}
