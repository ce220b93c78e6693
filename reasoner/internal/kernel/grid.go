package kernel

import (
	"math"
	"slices"
	"strings"

	"throng/internal/term"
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
	columnSizes     []int
	// tallies is scratch for cover, and all zero between calls.
	tallies []int
}

// Cell is a move's place in its row.
type Cell struct{ Move, Column int }

func newGrid(rowOf, columnOf []int) *Grid {
	g := &Grid{Rows: make([][]Cell, slices.Max(rowOf)+1), Columns: slices.Max(columnOf) + 1, rowOf: rowOf, columnOf: columnOf}
	g.columnSizes, g.tallies = make([]int, g.Columns), make([]int, len(g.Rows)+g.Columns)
	for move, row := range rowOf {
		g.Rows[row] = append(g.Rows[row], Cell{move, columnOf[move]})
		g.columnSizes[columnOf[move]]++
	}
	return g
}

// packed returns the grid with these rows that has no gaps in them.
func packed(rowOf []int) *Grid {
	filled, columnOf := make([]int, len(rowOf)), make([]int, len(rowOf))
	for move, row := range rowOf {
		columnOf[move] = filled[row]
		filled[row]++
	}
	return newGrid(rowOf, columnOf)
}

// gridEffort bounds the words of moves and members of sets looked at in trying
// grids. A move counts as at least usualWords.
const gridEffort, usualWords = 4_000_000, 10

// bestGrid arranges moves so that choosing one, and testing for these sets of
// them, takes few gates.
func bestGrid(moves []term.Term, sets [][]int) *Grid {
	var best *Grid
	least, size, effort := math.MaxInt, usualWords*len(moves), 0
	for _, set := range sets {
		size += len(set)
	}
	try := func(g *Grid) {
		cost := g.choosingCost()
		for _, set := range sets {
			if cost < least {
				cost += g.cover(set).cost()
			}
		}
		if effort += size; cost < least {
			best, least = g, cost
		}
	}
	// A row of 2^k-1 moves is counted without waste.
	for length := 3; length/2 < len(moves) || best == nil; length = 2*length + 1 {
		if length*length*16 >= len(moves) && (length*length <= 64*len(moves) || best == nil) {
			rowOf := make([]int, len(moves))
			for move := range rowOf {
				rowOf[move] = move / length
			}
			try(packed(rowOf))
		}
	}
	words, longest := make([][]string, len(moves)), 0
	for i, move := range moves {
		words[i] = strings.Fields(string(move))
		longest = max(longest, len(words[i]))
		size += max(len(words[i])-usualWords, 0)
	}
	for from := 0; from < longest; from++ {
		for to := from + 1; to <= longest && effort < gridEffort; to++ {
			part := func(move, from, to int) string {
				return strings.Join(words[move][min(from, len(words[move])):min(to, len(words[move]))], " ")
			}
			rowOf := numbered(len(moves), func(m int) [2]string { return [2]string{part(m, from, to)} })
			try(packed(rowOf))
			try(newGrid(rowOf, numbered(len(moves), func(m int) [2]string { return [2]string{part(m, 0, from), part(m, to, longest)} })))
		}
	}
	return best
}

// numbered gives equal keys equal numbers, counting from 0.
func numbered(moves int, key func(move int) [2]string) []int {
	numbers, seen := make([]int, moves), map[[2]string]int{}
	for move := range numbers {
		k := key(move)
		if _, known := seen[k]; !known {
			seen[k] = len(seen)
		}
		numbers[move] = seen[k]
	}
	return numbers
}

// choosingCost estimates the part of the chooser that depends on the grid, on the
// scale of covering.cost. Rows and columns weigh more than their gates: their
// counts are spilled, while the gates of sets are mostly shared.
func (g *Grid) choosingCost() int {
	moves := len(g.rowOf)
	cost := 20*g.Columns + 4*width(moves)*(width(len(g.Rows)-1)+width(g.Columns-1))
	if len(g.Rows) > 1 {
		cost += 7 * moves
		for _, row := range g.Rows {
			cost += 8*width(len(row)) + 14
		}
	}
	return cost
}

// covering writes a set of moves as whole rows, whole columns and single moves.
type covering struct {
	rows, columns, moves []int
	// byRow says that the single moves lie in fewer rows than columns; lines is that number.
	byRow bool
	lines int
}

func (c covering) cost() int { return len(c.rows) + len(c.columns) + len(c.moves) + c.lines }

func (g *Grid) cover(set []int) (c covering) {
	// These count the set's moves in a line, and later mark the line as dealt with.
	inRow, inColumn := g.tallies[:len(g.Rows)], g.tallies[len(g.Rows):]
	for _, move := range set {
		inRow[g.rowOf[move]]++
		inColumn[g.columnOf[move]]++
	}
	const whole, crossed = -1, -2
	rows, columns := 0, 0
	for _, move := range set {
		switch row, column := g.rowOf[move], g.columnOf[move]; {
		case inRow[row] == whole || inColumn[column] == whole:
		case inRow[row] == len(g.Rows[row]) && (inColumn[column] < g.columnSizes[column] || inRow[row] >= inColumn[column]):
			c.rows, inRow[row] = append(c.rows, row), whole
		case inColumn[column] == g.columnSizes[column]:
			c.columns, inColumn[column] = append(c.columns, column), whole
		default:
			c.moves = append(c.moves, move)
			if inRow[row] != crossed {
				inRow[row], rows = crossed, rows+1
			}
			if inColumn[column] != crossed {
				inColumn[column], columns = crossed, columns+1
			}
		}
	}
	for _, move := range set {
		inRow[g.rowOf[move]], inColumn[g.columnOf[move]] = 0, 0
	}
	c.byRow, c.lines = rows <= columns, min(rows, columns)
	return c
}
