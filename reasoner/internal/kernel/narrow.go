package kernel

import (
	"slices"

	"throng/internal/circuit"
	"throng/reasoner/internal/propnet"
)

// A decisive step counts a move only if it wins or no legal move does. Whether one does is read
// from a first census, of the winning moves alone. Where a whole row wins or not, as the moves
// to a king's square do, that is in its guard, and the two censuses share all their terms.

// These bound how many times its gates a step may have with the wires for wins, in a large game and in others.
// Beyond them it would take seconds to compile, and then be found too slow.
const maxLargeGrowth, maxGrowth = 4, 16

// findWins reports false if that takes too much work, or too many gates.
func (g *Game) findWins(graph *propnet.Graph, now *propnet.Phase, wires *stepWires) (ok bool) {
	before := graph.Size()
	if wires.wins, ok = graph.Wins(g.Net, now, g.Rivals, wires.legal); !ok {
		return false
	}
	graph.Outputs = propnet.Outputs(wires.each).List()
	return graph.Size() <= maxLargeGrowth*before || !g.Large && graph.Size() <= maxGrowth*before
}

// narrow gives each move a further atom, one for each wire that says when a move wins.
func (p *products) narrow(wins []circuit.Wire) {
	atomOf := map[circuit.Wire]int{}
	for move, w := range wins {
		if _, known := atomOf[w]; !known {
			atomOf[w], p.atoms, p.wins = len(p.atoms), append(p.atoms, atom{}), append(p.wins, w)
		}
		p.ofMove[move] = append(p.ofMove[move], atomOf[w])
		p.atoms[atomOf[w]].moves++
	}
	p.size += len(wins)
}

// narrowed is given a way to take a census under further conditions, and the wires that stand for those where a move must win.
func narrowed(graph *propnet.Graph, wins []circuit.Wire, take func(conditions []circuit.Wire) census) census {
	if len(wins) == 0 {
		return take(nil)
	}
	var winning []circuit.Wire
	for _, row := range take(wins).rows {
		winning = append(winning, graph.And(row.guard, graph.Or(row.terms...)))
	}
	noWin, allowed := graph.Or(winning...).Not(), slices.Clone(wins)
	for i, w := range wins {
		allowed[i] = graph.Or(w, noWin)
	}
	return take(allowed)
}
