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
}

func (c *census) eachWire(visit func(*circuit.Wire)) {
	for i := range c.rows {
		visit(&c.rows[i].guard)
		for j := range c.rows[i].terms {
			visit(&c.rows[i].terms[j])
		}
	}
	for i := range c.columns {
		visit(&c.columns[i])
	}
}

// plainCensus has a wire for each move.
func plainCensus(g *Grid, legal []circuit.Wire) census {
	c := census{rows: make([]rowCensus, len(g.Rows))}
	for i, row := range g.Rows {
		c.rows[i].guard = circuit.True
		for _, cell := range row {
			c.rows[i].terms = append(c.rows[i].terms, legal[cell.Move])
		}
	}
	return c
}

// factoredCensus has no wire for a move. What a whole row needs is its guard, and
// moves that exclude each other are one term. Terms and columns are factored, so
// those along one line of a board share their gates.
func (p *products) factoredCensus(graph *propnet.Graph, g *Grid, atoms []circuit.Wire, firstRow int) (c census) {
	product := func(of, omitted []int, wires ...circuit.Wire) []circuit.Wire {
		for _, a := range of {
			if !propnet.Contains(omitted, a) {
				wires = append(wires, atoms[a])
			}
		}
		slices.Sort(wires)
		return slices.Compact(wires)
	}
	columns := make([][][]circuit.Wire, g.Columns)
	for i, row := range g.Rows {
		needs := p.of(row)
		guard := propnet.Intersection(needs)
		counted := rowCensus{guard: graph.And(product(guard, nil)...)}
		for _, group := range p.exclusive(needs) {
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
	for _, sum := range columns {
		c.columns = append(c.columns, graph.SumOfProducts(sum))
	}
	return c
}

// factoredCost estimates what a grid's factored census and its counting take.
func (p *products) factoredCost(limits budget.Limits, g *Grid) (cost int) {
	graph, atoms := propnet.NewGraph(limits, 1+len(p.atoms)+len(g.Rows), p.size), make([]circuit.Wire, len(p.atoms))
	for a := range atoms {
		atoms[a] = circuit.WireOf(1 + a)
	}
	c := p.factoredCensus(graph, g, atoms, 1+len(atoms))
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
	c.eachWire(func(w *circuit.Wire) { graph.Outputs = append(graph.Outputs, *w) })
	// These gates are scattered, and half of them have to load an input.
	return cost + graph.Size()*3/2
}
