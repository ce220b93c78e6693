package mcts

import (
	"slices"

	"throng/internal/engine"
)

// maxSkipped is the longest run of forced moves that one edge stands for.
const maxSkipped = 64

// plant finds or builds the root's node.
func (w *worker) plant() error {
	if w.hasRoot() {
		return nil
	}
	d := &descent{steps: maxSkipped}
	w.batch.Load([]engine.State{w.rootState})
	w.fresh = w.fresh[:0]
	w.fetchStates([]*descent{d})
	w.read(d, 0)
	if err := w.probe([]*descent{d}); err != nil {
		return err
	}
	w.root = w.finish(d.built)
	return nil
}

// grow plays one move for each growing descent, builds the nodes reached, and
// sends the descents on into them.
func (w *worker) grow() error {
	count := min(len(w.growing), w.lanes)
	if count == 0 {
		return nil
	}
	w.states, w.joints, w.fresh = w.states[:0], w.joints[:0], w.fresh[:0]
	for _, d := range w.growing[:count] {
		w.states, w.joints = append(w.states, d.state), append(w.joints, d.joint...)
	}
	w.batch.Load(w.states)
	for lane, d := range w.growing[:count] {
		if d.steps == 0 {
			d.built = w.buildAfterChoice(d, lane)
		}
	}
	w.batch.Apply(w.joints)
	w.fetchStates(w.growing[:count])
	for lane, d := range w.growing[:count] {
		if d.steps > 0 {
			w.read(d, lane)
		}
	}
	if err := w.probe(w.growing[:count]); err != nil {
		return err
	}

	w.built = append(w.built[:0], w.growing[:count]...)
	w.growing = slices.Delete(w.growing, 0, count)
	for i, d := range w.built {
		w.built[min(i+2, count-1)].prefetchPath()
		if d.built == 0 {
			w.growing = append(w.growing, d)
			continue
		}
		last, built := d.path[len(d.path)-1], w.node(d.built)
		expanded := built.next == unfinished
		child := w.finish(d.built)
		w.lock(last.node)
		if e := w.edgeOf(last); e != nil {
			e.child, e.steps = child, uint8(d.steps)
		} else {
			last.link.child, last.link.steps = child, uint8(d.steps)
		}
		w.unlock(last.node)
		if d.at = w.node(child); expanded {
			w.policy.arrive(d, built)
		} else {
			w.descend(d)
		}
	}
	return nil
}

// read sets d.built to the node for a lane's position, once that has been fetched, which may be new and
// still need probing. At a forced move it sets 0, and readies that move.
func (w *worker) read(d *descent, lane int) {
	d.built = 0
	if w.batch.Terminal(lane) {
		d.built = w.end(lane)
		return
	}
	if w.batch.Err() != nil {
		return
	}
	if d.built = w.find(d.position, false); d.built != 0 {
		return
	}
	w.legal = w.legal[:0]
	mover, choosers := 0, 0
	for role := range w.roles {
		before := len(w.legal)
		w.legal = w.batch.Legal(lane, role, w.legal)
		if w.counts[role] = len(w.legal) - before; w.counts[role] > 1 {
			mover = role
			choosers++
		}
	}
	if w.relevance.Contested(w.legal, w.counts) {
		w.assumed.Store(true)
	}
	switch {
	case w.batch.Err() != nil:
	case slices.Contains(w.counts, 0):
		w.noteFaults(engine.NoLegalMove)
		d.built = w.end(lane)
	case choosers > 1:
		if mover = w.thinEach(); mover != mixed {
			d.built = w.buildTurn(d.position, mover)
		} else if player, ok := w.playsWithChance(); ok {
			d.built = w.buildBeforeChance(d.position, player)
		} else {
			d.built = w.buildMixed(d.position)
		}
	case choosers == 0 && d.steps < maxSkipped:
		d.joint = append(d.joint[:0], w.legal...)
		d.steps++
	default:
		d.built = w.buildTurn(d.position, mover)
	}
}

// thinEach leaves out the needless moves of those just read, and returns the one role that still has a choice, or mixed.
func (w *worker) thinEach() (mover int) {
	from, to, choosers := 0, 0, 0
	for role, count := range w.counts {
		moves := w.legal[from:][:count]
		if role != w.chance {
			moves = w.relevance.ThinAlone(role, moves)
		}
		w.counts[role] = copy(w.legal[to:], moves)
		if from, to = from+count, to+len(moves); len(moves) > 1 {
			mover, choosers = role, choosers+1
		}
	}
	if w.legal = w.legal[:to]; choosers > 1 {
		return mixed
	}
	return mover
}

// end returns the node for a game that is over with a lane's goals.
func (w *worker) end(lane int) ref {
	for role := range w.goals {
		goal := w.batch.Goal(lane, role)
		if role == w.chance {
			goal = 0
		}
		w.goals[role] = uint64(goal)
	}
	faults := w.batch.GoalFaults(lane)
	if w.batch.Err() != nil {
		return 0
	}
	w.noteFaults(faults)
	goals := position{w.goals, w.hashOf(w.goals, true)}
	if r := w.find(goals, true); r != 0 {
		return r
	}
	if first, second := w.teams.Captains(); w.teams != nil {
		w.noteTotal(int32(w.goals[first] + w.goals[second]))
	}
	r := w.newNode(&w.cursor, ended, 0, 0, goals)
	n := w.node(r)
	for role, goal := range w.goals {
		n.seats()[role].setBounds(uint8(goal), uint8(goal))
	}
	n.proof.Store(1)
	return w.publish(r)
}

// unfinished stands in node.next until a node is published.
const unfinished = ^ref(0)

// buildTurn makes a node of the legal moves just read.
func (w *worker) buildTurn(at position, mover int) ref {
	legal := w.readMoves(mover)
	if mover == w.chance && len(w.players) > 0 {
		return w.newTurn(at, w.players[0], legal, byChance)
	}
	moves := w.relevance.Thin(mover, legal, w.firsts)
	r := w.newTurn(at, mover, moves, noDraw)
	w.node(r).thinned = len(moves) < len(legal)
	return r
}

// readMoves returns a role's moves of those just read, and puts the first of every role's in w.firsts.
func (w *worker) readMoves(of int) (moves []engine.Move) {
	legal := w.legal
	for role, count := range w.counts {
		if w.firsts[role] = legal[0]; role == of {
			moves = legal[:count]
		}
		legal = legal[count:]
	}
	return moves
}

// newTurn makes a node that is still to be probed, at which the other roles play w.firsts.
func (w *worker) newTurn(at position, mover int, moves []engine.Move, draw draw) ref {
	room := len(moves)
	if w.canWait(moves, draw) {
		room = firstEdges
	}
	r := w.newNode(&w.cursor, mover, len(moves), room, at)
	n := w.node(r)
	n.next, n.draw = unfinished, draw
	for role, move := range w.firsts {
		n.seats()[role].only = int32(move)
	}
	if room < len(moves) {
		n.setWaiting(moves)
	} else {
		w.shuffleInto(n.ownEdges(), moves, edge{ceiling: w.top[mover]})
	}
	w.fresh = append(w.fresh, n)
	return r
}

// shuffleInto makes edges like blank for the first moves, in an order that keeps that of the rules from biasing ties.
func (w *worker) shuffleInto(edges []edge, moves []engine.Move, blank edge) {
	random := w.random.Uint64() | 1
	for i := range edges {
		// One number serves all, since drawing is dearer than the rest.
		random *= 0xd1342543de82ef95
		j := random >> 32 * uint64(i+1) >> 32
		blank.move = moves[i]
		edges[i] = edges[j]
		edges[j] = blank
	}
}

// finish publishes a node if it is new, with the moves that end the game
// counted as tried, and returns the node that the table holds.
func (w *worker) finish(r ref) ref {
	n := w.node(r)
	if n.next != unfinished {
		return r
	}
	if n.mover == mixed {
		if n.tried = n.visits; n.links != 0 {
			w.eachLink(n.links, func(l *link) {
				if w.noteProof(n, l, w.node(l.child)); n.hasCells() {
					n.cells()[l.joint].visits = 0
				}
			})
			w.tightenMixed(n)
		}
		return w.publish(r)
	}
	edges := w.edges(n)
	for i := range edges {
		if e := &edges[i]; e.child != 0 {
			e.steps, e.visits = 1, 1
			e.adoptBounds(w.node(e.child), int(n.mover))
			edges[i], edges[n.tried] = edges[n.tried], edges[i]
			w.noteSolved(n, int(n.tried))
			n.tried++
		}
	}
	if n.tried > 0 {
		w.tighten(n)
	}
	w.policy.admit(n)
	return w.publish(r)
}
