package kernel

import (
	"slices"

	"throng/internal/circuit"
	"throng/reasoner/internal/budget"
)

// cover writes tests of moves in terms of a grid's lines, which are its rows and
// then its columns.
type cover struct {
	*Grid
	tests    []covering
	patterns []pattern
	// cost estimates the gates.
	cost int

	// crossings lists, for each line, the lines that it shares a move with.
	crossings [][]int
	// offers holds the latest patterns to take each line without a condition, and then each condition.
	offers [][triedPatterns]int32
	// marks has a number for each line, and is all zero between calls.
	marks []int
}

// covering writes one test as whole lines, and parts of lines.
type covering struct {
	whole []int
	parts []part
}

// part is where a line crosses a pattern.
type part struct{ line, pattern int }

// pattern is true if the line of an entry is chosen while its condition holds. It may
// have any line that does not cross its users, so one pattern, such as "the piece
// that moves is a rook", can serve the tests of every square.
type pattern struct {
	entries []entry
	users   []int
}

type entry struct{ line, condition int }

// newCover returns nil if the cost would reach the limit, or the meter stops it.
func newCover(meter *budget.Meter, g *Grid, tests []test, limit int) *cover {
	if limit <= 0 || !meter.Work(len(g.rowOf)) {
		return nil
	}
	c := &cover{Grid: g, crossings: make([][]int, g.lines()), marks: make([]int, g.lines())}
	for move := range g.rowOf {
		row, column := g.linesOf(move)
		c.crossings[row], c.crossings[column] = append(c.crossings[row], column), append(c.crossings[column], row)
	}
	for _, t := range tests {
		if c.add(t); c.cost >= limit || !meter.Work(len(t)) {
			return nil
		}
	}
	return c
}

func (c *cover) add(t test) {
	whole, rest := c.wholeLines(t)
	made := covering{whole: whole}
	row := func(move int) int { return c.rowOf[move] }
	column := func(move int) int { return len(c.Rows) + c.columnOf[move] }
	along, across, lines := row, column, c.distinct(rest, row)
	if columns := c.distinct(rest, column); len(columns) < len(lines) {
		along, across, lines = column, row, columns
	}
	wanted := make([][]entry, len(lines))
	for i, line := range lines {
		c.marks[line] = i
	}
	for _, m := range rest {
		at := c.marks[along(m.move)]
		wanted[at] = append(wanted[at], entry{across(m.move), m.condition})
	}
	c.mark(lines, 0)
	for i, line := range lines {
		made.parts = append(made.parts, part{line, c.patternFor(line, wanted[i])})
	}
	c.tests, c.cost = append(c.tests, made), c.cost+len(made.whole)+2*len(made.parts)
}

// wholeLines returns lines on which a test is always true, and its moves on none of them.
func (c *cover) wholeLines(t test) (whole []int, rest test) {
	for _, m := range t {
		if row, column := c.linesOf(m.move); m.condition == always {
			c.marks[row]++
			c.marks[column]++
		}
	}
	const taken = -1
	full := func(line int) bool { return c.marks[line] == len(c.crossings[line]) }
	for _, m := range t {
		switch row, column := c.linesOf(m.move); {
		case c.marks[row] == taken || c.marks[column] == taken:
		case full(row) && (!full(column) || c.marks[row] >= c.marks[column]):
			whole, c.marks[row] = append(whole, row), taken
		case full(column):
			whole, c.marks[column] = append(whole, column), taken
		default:
			rest = append(rest, m)
		}
	}
	for _, m := range t {
		row, column := c.linesOf(m.move)
		c.marks[row], c.marks[column] = 0, 0
	}
	return whole, rest
}

func (c *cover) distinct(t test, lineOf func(move int) int) (lines []int) {
	for _, m := range t {
		if line := lineOf(m.move); c.marks[line] == 0 {
			lines, c.marks[line] = append(lines, line), 1
		}
	}
	c.mark(lines, 0)
	return lines
}

func (c *cover) mark(lines []int, value int) {
	for _, line := range lines {
		c.marks[line] = value
	}
}

// triedPatterns bounds the search for a pattern to widen.
const triedPatterns = 4

// patternFor returns a pattern that crosses the line in just the wanted entries.
func (c *cover) patternFor(line int, wanted []entry) int {
	worthSharing := len(wanted) > 1 || wanted[0].condition != always
	tried := make([]int, 0, 2*triedPatterns)
	for i := 0; worthSharing && i < len(wanted) && len(tried) < triedPatterns; i++ {
		for _, offer := range c.offersFor(wanted[i]) {
			if p := int(offer) - 1; p >= 0 && !slices.Contains(tried, p) {
				if tried = append(tried, p); c.widen(p, line, wanted) {
					return p
				}
			}
		}
	}
	// The first entry needs no gate to join it to others.
	c.patterns, c.cost = append(c.patterns, pattern{}), c.cost-1
	c.extend(len(c.patterns)-1, line, wanted, worthSharing)
	return len(c.patterns) - 1
}

// offersFor numbers patterns from 1.
func (c *cover) offersFor(e entry) *[triedPatterns]int32 {
	at := e.line
	if e.condition != always {
		at = c.lines() + e.condition
	}
	if at >= len(c.offers) {
		c.offers = append(c.offers, make([][triedPatterns]int32, at+1-len(c.offers))...)
	}
	return &c.offers[at]
}

// widen makes a pattern serve one more line, if it can and that saves gates.
func (c *cover) widen(p, line int, wanted []entry) bool {
	marked := func(line int) bool { return c.marks[line] != 0 }
	has, users := c.patterns[p].entries, c.patterns[p].users
	for _, e := range has {
		c.marks[e.line] = 1 + e.condition
	}
	var missing []entry
	for _, e := range wanted {
		if c.marks[e.line] == 1+e.condition {
			c.marks[e.line] = 0
		} else {
			missing = append(missing, e)
		}
	}
	alone := gatesOf(wanted) - 1
	fits := gatesOf(missing) < alone && !slices.ContainsFunc(c.crossings[line], marked)
	for _, e := range has {
		c.marks[e.line] = 0
	}
	if !fits {
		return false
	}
	c.mark(users, 1)
	fits = !slices.ContainsFunc(missing, func(e entry) bool { return slices.ContainsFunc(c.crossings[e.line], marked) })
	c.mark(users, 0)
	if fits {
		c.extend(p, line, missing, true)
	}
	return fits
}

func gatesOf(entries []entry) int {
	gates := len(entries)
	for _, e := range entries {
		if e.condition != always {
			gates++
		}
	}
	return gates
}

func (c *cover) extend(p, user int, entries []entry, offered bool) {
	c.patterns[p].entries, c.patterns[p].users = append(c.patterns[p].entries, entries...), append(c.patterns[p].users, user)
	for i := 0; offered && i < len(entries); i++ {
		offers := c.offersFor(entries[i])
		copy(offers[1:], offers[:])
		offers[0] = int32(1 + p)
	}
	c.cost += gatesOf(entries)
}

// wires builds the tests, given each condition's wire.
func (c *cover) wires(lines lineWires, conditions []circuit.Wire) (wires []circuit.Wire) {
	patterns := make([]circuit.Wire, len(c.patterns))
	for i, p := range c.patterns {
		var sum lineSum
		for _, e := range p.entries {
			sum.add(e.line, conditions[e.condition])
		}
		patterns[i] = lines.Or(sum.terms(lines)...)
	}
	for _, t := range c.tests {
		if !lines.Work(len(t.whole) + len(t.parts)) {
			break
		}
		var sum lineSum
		var terms []circuit.Wire
		for _, line := range t.whole {
			sum.add(line, circuit.True)
		}
		for _, part := range t.parts {
			if len(c.Rows) == 1 && part.line == 0 {
				// Every column implies the only row.
				terms = append(terms, patterns[part.pattern])
			} else {
				sum.add(part.line, patterns[part.pattern])
			}
		}
		wires = append(wires, lines.Or(append(terms, sum.terms(lines)...)...))
	}
	return wires
}

// lineSum is a disjunction of lines, each with a condition.
type lineSum struct {
	conditions []circuit.Wire
	lines      map[circuit.Wire][]int
}

func (s *lineSum) add(line int, condition circuit.Wire) {
	if s.lines == nil {
		s.lines = map[circuit.Wire][]int{}
	}
	if s.lines[condition] == nil {
		s.conditions = append(s.conditions, condition)
	}
	s.lines[condition] = append(s.lines[condition], line)
}

func (s *lineSum) terms(lines lineWires) (terms []circuit.Wire) {
	for _, condition := range s.conditions {
		if chosen := lines.among(s.lines[condition]); condition == circuit.True {
			terms = append(terms, chosen...)
		} else {
			terms = append(terms, lines.And(condition, lines.Or(chosen...)))
		}
	}
	return terms
}
