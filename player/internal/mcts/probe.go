package mcts

import (
	"slices"

	"throng/internal/engine"
	"throng/player/internal/matrix"
)

// An ending is a leaf of w.pending at which the game is over.
type ending struct {
	leaf int
	end  ref
}

// probe plays the moves of the nodes that some descents have built, has the policy value them, and marks those that end the game.
func (w *worker) probe(descents []*descent) error {
	if err := w.policy.reached(descents); err != nil {
		return err
	}
	w.states, w.joints, w.endings, w.places = w.states[:0], w.joints[:0], w.endings[:0], w.places[:0]
	w.pending.Reset(w.batch)
	for _, n := range w.fresh {
		w.listProbes(n)
	}
	for first := 0; first < len(w.states) && w.batch.Err() == nil; first += w.lanes {
		w.batch.Load(w.states[first:min(first+w.lanes, len(w.states))])
		w.batch.Apply(w.joints[first*w.roles:])
		w.ends = w.batch.Ended(w.ends[:0])
		for _, lane := range w.ends {
			w.endings = append(w.endings, ending{first + lane, w.end(lane)})
		}
		w.policy.probed()
	}
	if err := w.batch.Err(); err != nil || len(w.fresh) == 0 {
		return err
	}
	if err := w.policy.expand(); err != nil {
		return err
	}
	w.markEndings()
	return nil
}

// listProbes lists every move of a node. Of too many joint moves it lists none.
func (w *worker) listProbes(n *node) {
	if n.draw == beforeChance {
		for _, outcome := range w.outcomes[n] {
			w.setColumn(w.listTurn(n), w.chance, outcome)
		}
		delete(w.outcomes, n)
	} else if n.mover != mixed {
		w.listTurn(n)
	} else if all := matrix.Size(w.countMoves(n), maxJoints); all > 0 && (all <= maxProbedJoints || !w.traits.Sampled) {
		w.listJoints(n, all)
	}
	first, end := len(w.states), len(w.joints)/w.roles
	w.states = slices.Grow(w.states, end-first)[:end]
	for i, states, state := 0, w.states[first:], n.state(); i < len(states); i++ {
		states[i] = state
	}
	w.pending.Add(w.lastMover(n), end-first)
}

// listTurn appends a joint move to w.joints for each of a new node's moves, and returns them.
func (w *worker) listTurn(n *node) []engine.Move {
	first, size := len(w.joints), int(n.moves)*w.roles
	w.joints = slices.Grow(w.joints, size)[:first+size]
	joints, chooser := w.joints[first:], w.chooser(n)
	for role := range w.roles {
		if role != chooser {
			w.setColumn(joints, role, engine.Move(n.seats()[role].only))
		}
	}
	n.listWaiting(joints[chooser:], w.roles)
	for i, e := range n.ownEdges() {
		joints[i*w.roles+chooser] = e.move
	}
	return joints
}

// setColumn gives a role the same move in some joint moves.
func (t *Tree) setColumn(joints []engine.Move, role int, move engine.Move) {
	for at, roles := role, t.roles; at < len(joints); at += roles {
		joints[at] = move
	}
}

// markEndings goes backwards, since a move that stops waiting gives its place to the last.
func (w *worker) markEndings() {
	endings, places := w.endings, len(w.places)
	for i := len(w.fresh) - 1; len(endings) > 0; i-- {
		n, g := w.fresh[i], w.pending.Groups[i]
		if n.mover == mixed {
			places -= g.Count * w.roles
		}
		for last := len(endings) - 1; last >= 0 && endings[last].leaf >= g.First; last-- {
			switch at, end := endings[last].leaf-g.First, endings[last].end; {
			case n.mover == mixed:
				l := w.linkOf(n, n.jointOf(w.places[places+at*w.roles:]))
				l.child, l.steps = end, 1
			case n.room < n.moves:
				w.addEdge(n, at).child = end
			case n.draw != beforeChance:
				n.ownEdges()[at].child = end
			}
			endings = endings[:last]
		}
	}
}
