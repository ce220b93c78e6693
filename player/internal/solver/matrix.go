package solver

import "slices"

// matrix is a choice among joint moves whose verdicts are known.
type matrix struct {
	pool *verdictPool
	// counts has each role's number of moves, and cells a verdict for each joint
	// move, in the order of jointMoves.
	counts []int
	cells  []verdictID
}

// stride is how far apart two cells lie that differ by one in a role's move.
func (m matrix) stride(role int) int {
	stride := 1
	for _, count := range m.counts[:role] {
		stride *= count
	}
	return stride
}

func (m matrix) at(cell int) *verdict { return &m.pool.all[m.cells[cell]] }

func (m matrix) exact() bool {
	return !m.pool.inexact || !slices.ContainsFunc(m.cells, func(id verdictID) bool { return !m.pool.all[id].exact })
}

// worstReplies returns, for each of a role's moves, the cell it likes least.
func (m matrix) worstReplies(role int) []int {
	stride, worst := m.stride(role), make([]int, m.counts[role])
	for move := range worst {
		worst[move] = move * stride
	}
	for cell, id := range m.cells {
		if move := cell / stride % len(worst); m.pool.compare(role, id, m.cells[worst[move]]) < 0 {
			worst[move] = cell
		}
	}
	return worst
}

// safest returns the move whose worst reply a role likes best, and that reply's cell.
func (m matrix) safest(role int) (move, cell int) {
	worst := m.worstReplies(role)
	for other := range worst {
		if m.pool.compare(role, m.cells[worst[other]], m.cells[worst[move]]) > 0 {
			move = other
		}
	}
	return move, worst[move]
}

// bestReply returns the most a role may get by changing only its own move in a cell.
func (m matrix) bestReply(role, cell int) (goal byte) {
	stride := m.stride(role)
	first := cell - cell/stride%m.counts[role]*stride
	for move := range m.counts[role] {
		goal = max(goal, m.at(first + move*stride).high[role])
	}
	return goal
}

// hasEqualMove reports whether a role can leave a cell for one that differs only for the others.
func (m matrix) hasEqualMove(role, cell int) bool {
	stride, goals := m.stride(role), m.at(cell).low
	first := cell - cell/stride%m.counts[role]*stride
	for move := range m.counts[role] {
		if other := m.at(first + move*stride).low; other[role] == goals[role] && !slices.Equal(other, goals) {
			return true
		}
	}
	return false
}

// ceiling returns the most a role can expect. An opposed role holds it to the
// least of its best replies; others may have reason to help it.
func (m matrix) ceiling(role int) byte {
	least, most, stride := byte(255), byte(0), m.stride(role)
	for cell := range m.cells {
		if cell/stride%m.counts[role] == 0 {
			goal := m.bestReply(role, cell)
			least, most = min(least, goal), max(most, goal)
		}
	}
	if m.pool.opposed() {
		return least
	}
	return most
}

// bounds returns what each role can make sure of, and the most it can expect.
func (m matrix) bounds() verdictID {
	low, high := make([]byte, len(m.counts)), make([]byte, len(m.counts))
	played := 0
	for role := range m.counts {
		move, worst := m.safest(role)
		low[role], high[role] = m.at(worst).low[role], m.ceiling(role)
		played += move * m.stride(role)
	}
	return m.pool.intern(low, high, m.at(played).steps)
}

// equilibrium returns the cell with the greatest sum of goals among those that
// no role gains by leaving alone. Opposed roles need none: their bounds meet there.
// Among more than two players, none may be able to change the others' goals at no cost.
func (m matrix) equilibrium() (best int, found bool) {
	if m.pool.opposed() || !m.exact() || m.pool.chance >= 0 && m.counts[m.pool.chance] > 1 {
		return 0, false
	}
	for cell := range m.cells {
		goals := m.at(cell).low
		stable := !found || sum(goals) > sum(m.at(best).low)
		for role := 0; role < len(goals) && stable; role++ {
			stable = m.bestReply(role, cell) == goals[role] && !(m.pool.manyPlayers() && m.hasEqualMove(role, cell))
		}
		if stable {
			best, found = cell, true
		}
	}
	return best, found
}

// needsTrust reports whether some role's move in a cell could give it less against other replies.
func (m matrix) needsTrust(cell int) bool {
	for role, count := range m.counts {
		worst := m.worstReplies(role)[cell/m.stride(role)%count]
		if m.at(worst).low[role] < m.at(cell).low[role] {
			return true
		}
	}
	return false
}
