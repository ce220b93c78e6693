package mcts

import (
	"slices"

	"throng/player/internal/matrix"
)

// Where two opposed players choose at once, and their values are estimates, a node keeps a guess for
// every joint move. Its own guess is the value of that matrix, as a turn's is that of its best move.
// Each edge holds its move's probability in the equilibrium as its guess, and its worth against that as its mean.

// A cell is a joint move, at the place that node.jointOf gives it. Its guess is for the first player.
type cell struct {
	guess   guess
	pending uint16
	// visits is 0 once the child is solved.
	visits uint32
}

func (n *node) hasCells() bool { return n.mover == mixed && n.moves > 0 }

func (n *node) cells() []cell {
	return part[cell](n, nodeWords(int(n.roles), int(n.room), int(n.stateWords)), n.moves)
}

// countCells returns those of a mixed node with the moves just read, which is 0 if it is to have none.
func (w *worker) countCells() int {
	if !w.traits.Opposed || len(w.players) > 2 || w.chance >= 0 && w.counts[w.chance] > 1 {
		return 0
	}
	return matrix.Size(w.counts, maxJoints)
}

// sides returns both players' moves.
func (t *Tree) sides(n *node) (sides [2][]edge) {
	for role, edges := range n.edgesByRole {
		if side := slices.Index(t.players, role); side >= 0 {
			sides[side] = edges
		}
	}
	return sides
}

// guessCells values a new node from all its joint moves.
func (p *minimax) guessCells(n *node, places []int, values []float32) {
	for at, cells := 0, n.cells(); at < len(places); at += p.roles {
		cells[n.jointOf(places[at:])] = cell{guess: guessOf(values[at+p.players[0]]), visits: 1}
	}
	for i := range n.ownEdges() {
		n.ownEdges()[i].visits = 1
	}
	p.solveCells(n)
	n.seats()[p.players[0]].sum, n.seats()[p.players[1]].sum = float64(n.guess.share()), float64(1-n.guess.share())
}

func (p *minimax) solveCells(n *node) {
	z, sides := &p.zeroSum, p.sides(n)
	z.Payoffs = z.Payoffs[:0]
	for _, c := range n.cells() {
		z.Payoffs = append(z.Payoffs, c.guess.share())
	}
	n.guess = guessOf(z.Solve(len(sides[0]), len(sides[1])))
	adoptEquilibrium(z, sides)
}

func adoptEquilibrium(z *matrix.ZeroSum, sides [2][]edge) {
	for side, edges := range sides {
		for i := range edges {
			at := side*len(sides[0]) + i
			edges[i].guess, edges[i].mean = guessOf(z.Strategies[at]), z.Worth[at]
		}
	}
}

// chooseCell returns both players' places at a locked node, or false if the descent must wait. One of them draws
// from the equilibrium, and the other explores against that move. No other cell can change the node's value by itself.
func (p *minimax) chooseCell(n *node) (places [2]int, ok bool) {
	sides, cells, random := p.sides(n), n.cells(), p.random.Uint64()
	side, strides := int(random>>63), [2]int{len(sides[1]), 1}
	for i, left := 0, int(guess(random)); i < len(sides[1-side]) && left >= 0; i++ {
		if probability := sides[1-side][i].guess; probability > 0 {
			places[1-side], left = i, left-int(probability)
		}
	}
	reach, cut, highest := p.reach(n), p.cutoff(n, p.players[side]), ranked(-1, 0)
	for i := range sides[side] {
		e, c := &sides[side][i], &cells[i*strides[side]+places[1-side]*strides[1-side]]
		switch {
		case c.visits == 0 || cut.beats(e):
		case c.visits == 1 && c.pending > 0:
			highest = max(highest, ranked(expanding, i))
		default:
			highest = max(highest, ranked(e.mean+bonus(reach, c.visits, c.pending), i))
		}
	}
	places[side] = placeOf(highest)
	at := places[0]*strides[0] + places[1]
	switch highest {
	case ranked(expanding, places[side]):
		return places, false
	case ranked(-1, 0):
		// A proof needs the other cells too.
		at = p.random.IntN(len(cells))
		for left := len(cells); left > 0 && cells[at].visits == 0; left-- {
			at = (at + 1) % len(cells)
		}
	}
	cells[at].pending++
	return [2]int{at / strides[0], at % strides[0]}, true
}

// updateCell gives a step's cell the guess of its child, which is worth w.values.
func (p *minimax) updateCell(s step, child *node, leaves int, g guess) {
	n, value := s.node, p.values[p.players[0]]
	c, visits := &n.cells()[s.link.joint], uint32(0)
	if child.solved() {
		g = guessOf(value)
	} else {
		g, visits = p.inherited(g, child, n, value), c.visits+uint32(leaves)
	}
	if c.visits = visits; g != c.guess {
		c.guess = g
		p.solveCells(n)
	}
	if p.mixes(n) {
		p.regrets.follow(n, leaves)
	}
}
