package propnet

import (
	"slices"

	"throng/internal/circuit"
)

// maxLookahead bounds the moves times the wires that are followed for each.
const maxLookahead = 1 << 21

// lookahead builds, in a phase's graph, the wires that say how a move would end the game.
type lookahead struct {
	*Graph
	net   *circuit.Network
	phase *Phase
	// These gates of the network lead to the next values of the facts that decide
	// the game, and from those facts to the end and the goals.
	toNext, toEnd []int
	// now and then hold the graph's wire for each node, before and after the move.
	now, then []Wire
	// going marks the graph's wires that are true while the game goes on.
	going map[Wire]bool
}

// Mover returns the one role that may have a choice in the phase, or -1. Chance chooses nothing.
func (p *Phase) Mover(net *circuit.Network) int {
	chooses := func(r circuit.Role) bool {
		return slices.ContainsFunc(r.Moves, func(m circuit.Move) bool { return p.Simplify(m.Does) == m.Does })
	}
	mover := slices.IndexFunc(net.Roles, chooses)
	if mover < 0 || net.Roles[mover].Chance || slices.ContainsFunc(net.Roles[mover+1:], chooses) {
		return -1
	}
	return mover
}

// Decisive narrows the Mover's legal moves to those that end the game with its highest
// goal, where there are any. The graph is an extract of the phase, and legal has each
// role's wires for the moves that the phase allows. It reports false if that would
// be too much work.
func (g *Graph) Decisive(net *circuit.Network, phase *Phase, legal [][]Wire) bool {
	mover := phase.Mover(net)
	if mover < 0 || len(net.Roles[mover].Goals) < 2 {
		return true
	}
	l, wires := newLookahead(g, net, phase)
	if wires*len(legal[mover]) > maxLookahead {
		return false
	}
	l.narrow(net.Roles[mover], legal[mover])
	return true
}

func newLookahead(g *Graph, net *circuit.Network, phase *Phase) (l *lookahead, wires int) {
	l = &lookahead{Graph: g, net: net, phase: phase, going: map[Wire]bool{}}
	ends, nexts := []Wire{net.Terminal}, []Wire{}
	for _, role := range net.Roles {
		for _, goal := range role.Goals {
			ends = append(ends, goal.Holds)
		}
	}
	deciding := circuit.Support(net.Nodes, ends)
	for _, fact := range net.Facts {
		if deciding[fact.Now.Node()] {
			nexts = append(nexts, fact.Next)
		}
	}
	l.toNext, l.toEnd = l.gatesOf(nexts), l.gatesOf(ends)
	for _, n := range slices.Concat(l.toNext, l.toEnd) {
		wires += len(net.Nodes[n])
	}

	l.now, l.then = make([]Wire, len(net.Nodes)), make([]Wire, len(net.Nodes))
	for n := range g.inputs {
		l.now[n] = phase.Simplify(circuit.WireOf(n))
	}
	for _, n := range l.toEnd {
		l.now[n] = l.copyOf(n, l.now)
	}
	l.noteGoing(net.Terminal.Through(l.now).Not())
	return l, wires
}

func (l *lookahead) gatesOf(wires []Wire) (gates []int) {
	for n, needed := range circuit.Support(l.net.Nodes, wires) {
		if needed && n >= l.inputs {
			gates = append(gates, n)
		}
	}
	return gates
}

func (l *lookahead) copyOf(node int, images []Wire) Wire {
	switch w := l.andThrough(l.net.Nodes[node], images); {
	case l.going[w]:
		return circuit.True
	case l.going[w.Not()]:
		return circuit.False
	default:
		return w
	}
}

// noteGoing is what keeps the circuit small: a line that a move leaves alone cannot end the game.
func (l *lookahead) noteGoing(w Wire) {
	if l.going[w] || w.Node() == 0 {
		return
	}
	if l.going[w] = true; !w.Inverted() {
		for _, input := range l.Nodes[w.Node()] {
			l.noteGoing(input)
		}
	}
}

func (l *lookahead) narrow(mover circuit.Role, legal []Wire) {
	for _, move := range mover.Moves {
		l.now[move.Does.Node()] = circuit.False
	}
	var wins []Wire
	for _, move := range mover.Moves {
		if l.phase.Can(move.Does) {
			if !l.Work(len(l.toNext) + len(l.toEnd) + len(l.net.Facts)) {
				return
			}
			l.now[move.Does.Node()] = circuit.True
			l.advance()
			l.now[move.Does.Node()] = circuit.False
			best := mover.Goals[len(mover.Goals)-1].Holds
			wins = append(wins, l.And(legal[len(wins)], l.net.Terminal.Through(l.then), best.Through(l.then)))
		}
	}
	noWin := l.Or(wins...).Not()
	for i := range legal {
		legal[i] = l.Or(wins[i], l.And(noWin, legal[i]))
	}
}

// advance fills then from the facts and the moves in now.
func (l *lookahead) advance() {
	for _, n := range l.toNext {
		l.now[n] = l.copyOf(n, l.now)
	}
	for _, fact := range l.net.Facts {
		l.then[fact.Now.Node()] = fact.Next.Through(l.now)
	}
	for _, n := range l.toEnd {
		l.then[n] = l.copyOf(n, l.then)
	}
}
