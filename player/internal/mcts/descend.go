package mcts

import (
	"cmp"
	"math"

	"throng/internal/engine"
	"throng/player/internal/matrix"
)

// A descent is one walk from the root. Each edge on its path carries a virtual
// loss until the walk is backed up or abandoned.
type descent struct {
	path  []step
	picks []pick // one for each role at each mixed node of the path
	at    *node  // where the path has led; nil while that is being built
	// landmark is an earlier node of the path, by which a cycle is noticed.
	landmark *node
	// owed has the sums of results for each step that is owed some; see linger.go.
	owed []float64
	// returning says that it is not to linger.
	returning bool

	// A growing descent plays joint in state, as its steps-th move since the last node. With no steps it waits for chance.
	position
	joint []engine.Move
	steps int
	built ref

	// A sampling descent values these edges of at, or lanes of its joint moves, which are in worker.places from first on.
	edges []edge
	first int
	lanes int
}

// A step leaves a node by an edge, or a mixed node by a link.
type step struct {
	node *node
	link *link
	// place is that of the edge.
	place int
	// owed counts the leaves below that have not been backed up through it.
	owed int
}

// popPicks takes those of the last mixed node.
func (d *descent) popPicks(roles int) (picks []pick) {
	d.picks, picks = d.picks[:len(d.picks)-roles], d.picks[len(d.picks)-roles:]
	return picks
}

// prefetchPath readies the steps that a backup reaches first.
func (d *descent) prefetchPath() {
	for _, s := range d.path[max(len(d.path)-3, 0):] {
		s.node.prefetch()
	}
}

// edgeOf returns the edge of a step, or nil. Its node must be locked.
func (t *Tree) edgeOf(s step) *edge {
	if s.link != nil {
		return nil
	}
	return &t.edges(s.node)[s.place]
}

func (w *worker) newDescent(from *node) *descent {
	var d *descent
	if last := len(w.idle) - 1; last >= 0 {
		d, w.idle = w.idle[last], w.idle[:last]
	} else {
		d = new(descent)
	}
	d.path, d.picks, d.at, d.landmark, d.edges, d.returning = d.path[:0], d.picks[:0], from, nil, nil, false
	return d
}

// descend walks on until the descent has been backed up or put in one of the worker's lists.
func (w *worker) descend(d *descent) {
	for w.advance(d) {
	}
}

// advance takes one step, and reports whether the descent is to walk on.
func (w *worker) advance(d *descent) bool {
	n := d.at
	if n.solved() || n == d.landmark {
		w.settle(d)
		return false
	}
	if depth := len(d.path); depth&(depth-1) == 0 {
		d.landmark = n
	}
	w.lock(n)
	child, moved := w.leave(d, n)
	w.unlock(n)
	switch {
	case !moved && d.lanes > 0:
		w.sampling = append(w.sampling, d)
	case !moved:
		if d.landmark == n {
			d.landmark = nil
		}
		w.parked = append(w.parked, d)
	case child == 0:
		d.at, d.state, d.steps = nil, append(d.state[:0], n.state()...), 1
		if n.draw == beforeChance {
			d.steps = 0
		}
		w.growing = append(w.growing, d)
	default:
		d.at = w.node(child)
		d.at.prefetch()
		return true
	}
	return false
}

// leave adds a step to the path, or else takes lanes to value moves of the
// node if it needs them and they are to be had.
func (w *worker) leave(d *descent, n *node) (child ref, moved bool) {
	d.lanes = 0
	if n.mover == mixed {
		if n.tried == 0 {
			w.takeLanes(d, cmp.Or(matrix.Size(w.countMoves(n), w.fan), w.fan))
			n.tried = uint32(d.lanes)
			return 0, false
		}
		return w.leaveMixed(d, n)
	}
	if n.tried < n.width && w.policy.try(d, n) {
		return 0, false
	}
	var place int
	if n.draw == byChance {
		place = w.leastVisited(n)
	} else if place = w.policy.choose(n, int(n.mover), w.edges(n)[:n.tried]); place+1 == int(n.tried) {
		w.admitBest(n)
	}
	if place < 0 {
		return 0, false
	}
	e := &w.edges(n)[place]
	e.pending++
	d.path = append(d.path, step{node: n, place: place})
	if e.child == 0 {
		d.joint = w.appendJoint(d.joint[:0], n, e.move)
	}
	return e.child, true
}

func (w *worker) takeLanes(d *descent, wanted int) {
	d.lanes = min(wanted, w.fan, w.room()-w.taken)
	w.taken += d.lanes
}

// leastVisited picks chance's move, or returns -1 while first values are still out.
func (w *worker) leastVisited(n *node) (best int) {
	edges, weight, least := n.ownEdges(), uint32(w.policy.weight()), uint32(math.MaxUint32)
	for i := range edges {
		e := &edges[i]
		if e.visits == 0 {
			return -1
		}
		if visits := e.visits + weight*uint32(e.pending); visits < least {
			best, least = i, visits
		}
	}
	return best
}

func sqrt(x float32) float32 { return float32(math.Sqrt(float64(x))) }

// roughLog is the natural logarithm, drawn straight between powers of two.
func roughLog(x uint32) float32 {
	return float32(math.Float32bits(float32(x))-math.Float32bits(1)) * (math.Ln2 / (1 << 23))
}
