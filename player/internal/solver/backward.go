package solver

// backwardPass values the states, a page at a time from the last to the first.
//
// One sweep is enough where every move leads to a later ply. Where a state can
// be reached at several plies, sweeps repeat until they add nothing. States then
// left over can reach a cycle: they start as endless play and are revised until
// first their goals, and then their steps, no longer change.
type backwardPass struct {
	stage int
	// left counts the pages that this sweep has still to visit.
	left    int
	changed bool
	// cycling lists, by page, the states that can reach a cycle.
	cycling [][]uint16

	reader pageReader
	cells  []verdictID
	counts []int
	// fetched keeps the compiler from dropping loads that only warm the cache.
	fetched verdictID
}

const (
	stageAcyclic = iota
	stageGoals
	stageSteps
	stageDone
)

// step does a page's worth of work, and reports whether the pass is complete.
func (b *backwardPass) step(g *graph) (done bool) {
	if b.left == 0 {
		b.left, b.changed = len(g.pages), false
	}
	b.left--
	if b.stage == stageAcyclic {
		b.resolve(g, g.pages[b.left])
	} else {
		b.revise(g, g.pages[b.left], b.cycling[b.left])
	}
	if b.left == 0 && !b.changed {
		b.nextStage(g)
	}
	return b.stage == stageDone || g.valued == g.states.count
}

// resolve values the states whose successors all have values.
func (b *backwardPass) resolve(g *graph, page *graphPage) {
	if page.open == 0 {
		return
	}
	nodes := b.reader.read(page, g.roles)
	// Touching every value first lets the cache misses overlap.
	for _, child := range b.reader.children {
		b.fetched += g.value(child)
	}
	for i := len(nodes) - 1; i >= 0; i-- {
		if page.values[i] == unknown && b.gather(g, nodes[i]) {
			page.values[i] = g.verdicts.later(b.backUp(g, nodes[i]))
			page.open--
			g.valued++
			b.changed = true
		}
	}
}

func (b *backwardPass) revise(g *graph, page *graphPage, cycling []uint16) {
	if len(cycling) == 0 {
		return
	}
	nodes := b.reader.read(page, g.roles)
	for _, i := range cycling {
		b.gather(g, nodes[i])
		id := g.verdicts.later(b.backUp(g, nodes[i]))
		revised, old := &g.verdicts.all[id], &g.verdicts.all[page.values[i]]
		switch sameGoals := revised.compareGoals(0, old) == 0; {
		case b.stage == stageGoals && !sameGoals:
			page.values[i], b.changed = g.verdicts.intern(revised.low, revised.high, Endless), true
		case b.stage == stageSteps && sameGoals && revised.steps < old.steps:
			page.values[i], b.changed = id, true
		}
	}
}

func (b *backwardPass) nextStage(g *graph) {
	b.stage++
	if b.stage != stageGoals || g.valued == g.states.count {
		return
	}
	g.cyclic = true
	endless := g.verdicts.endless()
	b.cycling = make([][]uint16, len(g.pages))
	for number, page := range g.pages {
		for i := min(pageSize, g.states.count-number*pageSize) - 1; i >= 0 && page.open > 0; i-- {
			if page.values[i] == unknown {
				page.values[i] = endless
				b.cycling[number] = append(b.cycling[number], uint16(i))
			}
		}
	}
}

// gather reads the successors' values into cells, and reports whether all are known.
func (b *backwardPass) gather(g *graph, n node) bool {
	b.cells = b.cells[:0]
	for _, child := range n.children {
		value := g.value(child)
		if value == unknown {
			return false
		}
		b.cells = append(b.cells, value)
	}
	return true
}

// backUp returns the verdict that best play picks from the gathered cells.
func (b *backwardPass) backUp(g *graph, n node) verdictID {
	if n.shape == shapeForced {
		return b.cells[0]
	}
	// Round a cycle, roles that each seek their own goal may never settle on a
	// choice. Bounds always do.
	settles := b.stage == stageAcyclic || g.roles == 1 || g.verdicts.opposed()
	m := matrix{pool: g.verdicts, counts: n.detail, cells: b.cells}
	if n.shape == shapeMatrix {
		if settles {
			if cell, found := m.equilibrium(); found {
				g.trusting = g.trusting || m.needsTrust(cell)
				return b.cells[cell]
			}
		}
		return m.bounds()
	}
	chooser := n.shape - firstChooser
	switch pool := g.verdicts; {
	case !settles:
	case chooser == pool.chance:
		return pool.average(b.cells)
	case pool.manyPlayers() || pool.chance >= 0 && !m.exact():
		return pool.anyGoodMove(chooser, b.cells)
	case m.exact():
		best := b.cells[0]
		for _, id := range b.cells[1:] {
			if id != best && g.verdicts.compare(chooser, id, best) > 0 {
				best = id
			}
		}
		return best
	}
	b.counts = b.counts[:0]
	for range g.roles {
		b.counts = append(b.counts, 1)
	}
	b.counts[chooser] = len(b.cells)
	m.counts = b.counts
	return m.bounds()
}
