package kernel

import (
	"math"
	"slices"

	"throng/internal/circuit"
	"throng/reasoner/internal/budget"
	"throng/reasoner/internal/propnet"
)

// census holds the wires from which a chooser learns which moves of its grid are legal.
type census struct {
	rows []rowCensus
	// leaves, if there are any, split the rows so that at most one guard of each holds.
	leaves [][]int
	// columns say, once the row is chosen, which of its moves are legal. Without
	// them a row's terms are the legality of its cells, and the chooser gathers those.
	columns []circuit.Wire
	// groups, if there are any, split the columns so that at most one of each is legal.
	groups []group
}

// rowCensus has as many legal moves as true terms, or none unless the guard holds.
type rowCensus struct {
	guard circuit.Wire
	terms []circuit.Wire
	// cells has a wire for each of its moves, unless the census has columns.
	cells []circuit.Wire
}

func (c *census) eachWire(visit func(*circuit.Wire)) {
	for i := range c.rows {
		visit(&c.rows[i].guard)
		for j := range c.rows[i].terms {
			visit(&c.rows[i].terms[j])
		}
		for j := range c.rows[i].cells {
			visit(&c.rows[i].cells[j])
		}
	}
	for i := range c.columns {
		visit(&c.columns[i])
	}
}

// plainCensus has a wire for each move.
func plainCensus(graph *propnet.Graph, g *Grid, legal []circuit.Wire, p *products) census {
	c := census{rows: make([]rowCensus, len(g.Rows))}
	for i, row := range g.Rows {
		c.rows[i].guard = circuit.True
		for _, cell := range row {
			c.rows[i].cells = append(c.rows[i].cells, legal[cell.Move])
		}
		for _, group := range p.plainTerms(g, row) {
			var sum []circuit.Wire
			for _, cell := range group {
				sum = append(sum, c.rows[i].cells[cell])
			}
			c.rows[i].terms = append(c.rows[i].terms, graph.Or(sum...))
		}
	}
	return c
}

// maxMerged bounds the moves of a grid whose plain census has fewer terms than moves. That is tried for every grid.
const maxMerged = 512

// plainTerms groups the cells of a row that are counted as one. The products may be nil.
func (p *products) plainTerms(g *Grid, row []Cell) (groups [][]int) {
	if p != nil && len(g.rowOf) <= maxMerged {
		return inOrder(p.fewestExclusive(p.of(row)))
	}
	for cell := range row {
		groups = append(groups, []int{cell})
	}
	return groups
}

// merged counts the terms that a grid's plain census saves.
func (p *products) merged(g *Grid) (saved int) {
	for i := 0; i < len(g.Rows) && len(g.rowOf) <= maxMerged; i++ {
		saved += len(g.Rows[i]) - len(p.plainTerms(g, g.Rows[i]))
	}
	return saved
}

// factoredCensus has no wire for a move. What a whole row needs is its guard, and
// moves that exclude each other are one term. Terms and columns are factored, so
// those along one line of a board share their gates.
func (p *products) factoredCensus(graph *propnet.Graph, g *Grid, groups []group, atoms []circuit.Wire, firstRow int) (c census) {
	product := func(of, omitted []int, wires ...circuit.Wire) []circuit.Wire {
		for _, a := range of {
			if !propnet.Contains(omitted, a) {
				wires = append(wires, atoms[a])
			}
		}
		slices.Sort(wires)
		return slices.Compact(wires)
	}
	columns, guards := make([][][]circuit.Wire, g.Columns), make([][]int, len(g.Rows))
	for i, row := range g.Rows {
		needs := p.of(row)
		guard := p.guard(needs)
		guards[i] = propnet.Intersection(needs)
		counted := rowCensus{guard: graph.And(product(guard, nil)...)}
		for _, group := range p.fewestExclusive(needs) {
			sum := make([][]circuit.Wire, len(group))
			for j, move := range group {
				sum[j] = product(needs[move], guard)
			}
			counted.terms = append(counted.terms, graph.SumOfProducts(sum))
		}
		// Rows with the same terms are then counted by the same gates.
		slices.Sort(counted.terms)
		c.rows = append(c.rows, counted)
		for _, cell := range row {
			columns[cell.Column] = append(columns[cell.Column], product(p.ofMove[cell.Move], guard, circuit.WireOf(firstRow+i)))
		}
	}
	c.columns, c.groups = make([]circuit.Wire, g.Columns), groups
	for _, group := range groups {
		if group.tells != nil {
			// The chooser never asks which it is, so the first stands for all.
			c.columns[group.columns[0]] = group.union(graph, columns)
			for _, column := range group.columns {
				columns[column] = nil
			}
		}
	}
	for i, sum := range columns {
		c.columns[i] = graph.Or(c.columns[i], graph.SumOfProducts(sum))
	}
	if len(guards) <= maxGrouped {
		c.leaves = inOrder(p.fewestExclusive(guards))
	}
	return c
}

// factoredCost estimates what a grid's factored census and its counting take.
func (p *products) factoredCost(limits budget.Limits, g *Grid) (cost int) {
	graph, atoms := propnet.NewGraph(limits, 1+len(p.atoms)+len(g.Rows), p.size), make([]circuit.Wire, len(p.atoms))
	for a := range atoms {
		atoms[a] = circuit.WireOf(1 + a)
	}
	c := p.factoredCensus(graph, g, nil, atoms, 1+len(atoms))
	if graph.Err() != nil {
		return math.MaxInt / 2
	}
	if groups := p.groupColumns(g, 0); groups != nil {
		cost -= (columnCost - groupedCost) * (g.Columns - len(groups))
	}
	counted := map[string]bool{}
	for _, row := range c.rows {
		if key := keyOf(row.terms); !counted[key] {
			counted[key], cost = true, cost+countCost*len(row.terms)
		}
		if cost += rowCost(len(row.terms)); row.guard != circuit.True {
			cost += width(len(row.terms))
		}
	}
	for _, leaf := range c.leaves {
		for _, row := range leaf[1:] {
			cost -= rowCost(len(c.rows[row].terms)) / 2
		}
	}
	c.eachWire(func(w *circuit.Wire) { graph.Outputs = append(graph.Outputs, *w) })
	// These gates are scattered, and half of them have to load an input.
	return cost + graph.Size()*3/2
}
