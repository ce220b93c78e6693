package kernel

import (
	"math"
	"slices"

	"throng/internal/term"
	"throng/reasoner/internal/budget"
)

// Grid sets out the moves that a role can have in one phase. The chooser yields
// a row and a column, and no wire for each move. Where rows are the squares
// moved from and columns those moved to, the rules need little else; so grids
// are tried along the moves' arguments, and the cheapest is kept.
type Grid struct {
	Rows    [][]Cell
	Columns int

	// rowOf and columnOf place each move.
	rowOf, columnOf []int
	// byArguments says that both are taken from the move's arguments.
	byArguments bool
}

// Cell is a move's place in its row.
type Cell struct{ Move, Column int }

func newGrid(rowOf, columnOf []int) *Grid {
	g := &Grid{Rows: make([][]Cell, slices.Max(rowOf)+1), Columns: slices.Max(columnOf) + 1, rowOf: rowOf, columnOf: columnOf}
	for move, row := range rowOf {
		g.Rows[row] = append(g.Rows[row], Cell{move, columnOf[move]})
	}
	return g
}

func (g *Grid) lines() int { return len(g.Rows) + g.Columns }

// linesOf numbers a move's row and column among all lines: the rows, and then the columns.
func (g *Grid) linesOf(move int) (row, column int) {
	return g.rowOf[move], len(g.Rows) + g.columnOf[move]
}

func (g *Grid) suitsFactoring() bool {
	return g.byArguments && len(g.Rows) > 1 && !slices.ContainsFunc(g.Rows, func(row []Cell) bool { return len(row) > maxFactored })
}

// gridEffort bounds the moves and tested moves looked at in trying grids.
const gridEffort = 1_000_000

// factoredTries is for how many grids a factored census is worked out.
const factoredTries = 3

// bestGrid arranges moves so that choosing one, and these tests of it, take few gates.
// The moves' products may be nil. It returns them if the census is to be factored.
// There is no cover if the context ends first.
func bestGrid(limits budget.Limits, moves []term.Term, tests []test, legal *products) (best *cover, factored *products) {
	meter := limits.Meter(1)
	grids, size := candidates(meter, moves), len(moves)
	slices.SortStableFunc(grids, func(a, b *Grid) int { return a.linesCost() - b.linesCost() })
	for _, t := range tests {
		size += len(t)
	}
	least, legalCost := math.MaxInt, 0
	if legal != nil {
		// A wire that is computed for a move must also be stored.
		legalCost = legal.gates + min(legal.gates, len(moves))
	}
	// promising holds the grids to factor: those along arguments that are cheapest but for their moves.
	var promising []*cover
	fixedCost := func(c *cover) int { return c.linesCost() + c.cost }
	for _, g := range grids[:min(len(grids), 1+gridEffort/size)] {
		// A grid is promising if its fixed cost is below toBeat.
		movesCost, toBeat := legalCost, 0
		if len(g.Rows) > 1 {
			movesCost += (countCost+gatherCost)*len(moves) - (countCost-1)*legal.merged(g)
		}
		if legal != nil && g.suitsFactoring() {
			if toBeat = least; len(promising) == factoredTries {
				toBeat = min(least, fixedCost(promising[factoredTries-1]))
			}
		}
		c := newCover(meter, g, tests, max(least-movesCost, toBeat)-g.linesCost())
		if c == nil {
			continue
		}
		if fixedCost(c) < toBeat {
			promising = append(promising, c)
			slices.SortStableFunc(promising, func(a, b *cover) int { return fixedCost(a) - fixedCost(b) })
			promising = promising[:min(len(promising), factoredTries)]
		}
		if fixedCost(c)+movesCost < least {
			best, least = c, fixedCost(c)+movesCost
		}
	}
	for _, c := range promising {
		cost := c.cost + c.descentCost() + legal.factoredCost(limits, c.Grid)
		if cost < least {
			best, factored, least = c, legal, cost
		}
	}
	return best, factored
}

// Costs estimate instructions. Lines weigh more than their gates: their counts are
// spilled, while the gates of a cover are mostly shared.
const countCost, gatherCost, columnCost, groupedCost = 5, 2, 20, 4

func rowCost(terms int) int { return 8*width(terms) + 14 }

// descentCost is for the way from a rank to a column.
func (g *Grid) descentCost() int {
	return columnCost*g.Columns + 4*width(len(g.rowOf))*(width(len(g.Rows)-1)+width(g.Columns-1))
}

// linesCost is for all but the moves themselves.
func (g *Grid) linesCost() int {
	cost := g.descentCost()
	if len(g.Rows) > 1 {
		for _, row := range g.Rows {
			cost += rowCost(len(row))
		}
	}
	return cost
}
