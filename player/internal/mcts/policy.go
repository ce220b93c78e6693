package mcts

import "throng/player/internal/evaluator"

// A policy is the part of a worker that depends on the kind of values that it gets:
// averaging suits noisy samples, and minimax suits estimates.
type policy interface {
	// fill starts a round's descents, and builds the nodes that they ask for.
	fill() error
	// choose returns the place of a role's move to follow at a locked node whose moves
	// have all been tried, or -1 if the descent must wait for others.
	choose(n *node, role int, edges []edge) int
	// try reports whether a descent stays at a locked node to value some of its untried moves.
	try(d *descent, n *node) bool
	// admit counts as tried those moves of a new node that are ready to choose from.
	admit(n *node)
	// reached is called while the batch holds the positions at which some descents have built nodes.
	reached([]*descent) error
	// probed is called whenever the batch holds children of the new nodes, and
	// expand once it has held them all.
	probed()
	expand() error
	// arrive carries on a descent that has just built its node.
	arrive(d *descent, built *node)
	// weight is how many leaves a descent counts for if it ends without valuing any.
	weight() int
	// update is told that an edge of a locked node has been backed up from a
	// child with this guess. It returns the node's.
	update(n *node, e *edge, child *node, g guess) guess
	// rank gives copies of a role's edges the means to show, and returns their merit as moves to play.
	rank(role int, edges []edge) func(*edge) float32
}

// SetEvaluator empties the tree, and from now on values leaves by e.
func (t *Tree) SetEvaluator(e evaluator.Evaluator) {
	t.options.Evaluator, t.traits, t.root, t.regrets = e, e.Traits(), 0, nil
	for _, w := range t.workers {
		w.bind()
	}
	if t.workers != nil {
		t.collect()
	}
}

// bind takes up the tree's evaluator.
func (w *worker) bind() {
	w.valueLeaves, w.policy = w.options.Evaluator.NewFunc(), &w.minimax
	if w.traits.Sampled {
		w.policy = &w.averaging
	}
}

// evaluate has the evaluator value w.pending.
func (w *worker) evaluate() error {
	w.valueLeaves(&w.pending)
	if err := w.batch.Err(); err != nil {
		return err
	}
	w.noteFaults(w.pending.Faults)
	w.playouts.Add(w.pending.Playouts)
	return nil
}
