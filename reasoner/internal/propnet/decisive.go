package propnet

import (
	"slices"

	"throng/internal/circuit"
)

// maxLookahead bounds the wires that are followed for all moves together.
const maxLookahead = 1 << 22

// lookahead builds, in a phase's graph, the wires that say how a move would end the game.
type lookahead struct {
	*Graph
	net    *circuit.Network
	rivals map[int][]Wire
	// winning lists the network's wires that hold where the mover has won, and deciding the facts that they read.
	winning  []Wire
	deciding []circuit.Fact
	// now and then hold the graph's wire for each node of the network, before and after the move.
	now, then *ripple
	// going marks the graph's wires that are true while the game goes on.
	going map[Wire]bool
	// legality holds what makes the move legal.
	legality knowledge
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

// Wins returns, for each move of the Mover, a wire that says whether playing it would end the game
// with that role's highest goal. The graph is an extract of the phase, and legal has each role's
// wires for the moves that the phase allows. It reports false if that would be too much work.
func (g *Graph) Wins(net *circuit.Network, phase *Phase, rivals map[int][]Wire, legal [][]Wire) (byRole [][]Wire, ok bool) {
	mover, byRole := phase.Mover(net), make([][]Wire, len(legal))
	if mover < 0 || len(net.Roles[mover].Goals) < 2 {
		return byRole, true
	}
	l, moves := newLookahead(g, net, phase, rivals, net.Roles[mover]), len(legal[mover])
	var wins []Wire
	for _, move := range net.Roles[mover].Moves {
		if !phase.Can(move.Does) {
			continue
		}
		wins = append(wins, l.wouldWin(move.Does, legal[mover][len(wins)]))
		// The first few moves tell well enough what all would take.
		if work := l.now.work + l.then.work; work/max(len(wins), moves/16) > maxLookahead/moves || !g.Work(len(l.deciding)) {
			return nil, false
		}
	}
	if slices.Max(wins) != circuit.False {
		byRole[mover] = wins
	}
	return byRole, true
}

func newLookahead(g *Graph, net *circuit.Network, phase *Phase, rivals map[int][]Wire, mover circuit.Role) *lookahead {
	l := &lookahead{Graph: g, net: net, rivals: rivals, going: map[Wire]bool{}, legality: knowledge{Graph: g}}
	// A goal that ends the game spares a look at the other endings, such as that no move is left.
	l.winning = []Wire{mover.Goals[len(mover.Goals)-1].Holds}
	goal := knowledge{Graph: &Graph{Nodes: net.Nodes}}
	if goal.assume(l.winning[0]); !goal.follows(net.Terminal, impliedDepth) {
		l.winning = append(l.winning, net.Terminal)
	}
	read := circuit.Support(net.Nodes, l.winning)
	var nexts []Wire
	for _, fact := range net.Facts {
		if read[fact.Now.Node()] {
			l.deciding, nexts = append(l.deciding, fact), append(nexts, fact.Next)
		}
	}

	now, then := make([]Wire, len(net.Nodes)), make([]Wire, len(net.Nodes))
	for n := range g.inputs {
		now[n] = phase.Simplify(circuit.WireOf(n))
	}
	l.noteGoing(newRipple(net.Nodes, []Wire{net.Terminal}, now, l.copyOf).of(net.Terminal).Not())
	for _, move := range mover.Moves {
		now[move.Does.Node()] = circuit.False
	}
	l.now = newRipple(net.Nodes, nexts, now, l.copyOf)
	for _, fact := range l.deciding {
		then[fact.Now.Node()] = l.now.of(fact.Next)
	}
	l.then = newRipple(net.Nodes, l.winning, then, l.copyOf)
	return l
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

// wouldWin returns a wire that says, where a move is legal, whether it wins.
func (l *lookahead) wouldWin(move, legal Wire) Wire {
	defer l.now.undo()
	defer l.then.undo()
	l.now.set(move.Node(), circuit.True)
	l.now.settle()
	l.legality.assume(legal)
	for _, fact := range l.deciding {
		next := l.now.of(fact.Next)
		if next == circuit.False && l.rulesOut(fact.Now) {
			next = l.now.of(fact.Now) // clearing an empty square changes nothing
		}
		l.then.set(fact.Now.Node(), next)
	}
	l.then.settle()
	return l.andThrough(l.winning, l.then.images)
}

// rulesOut reports whether a fact is false where the move is legal.
func (l *lookahead) rulesOut(fact Wire) bool {
	return l.legality.has(fact.Not()) || slices.ContainsFunc(l.rivals[fact.Node()], l.legality.has)
}
