package kernel

import (
	"slices"

	"throng/internal/circuit"
	"throng/reasoner/internal/propnet"
)

// Columns that exclude each other, such as those of the different pieces that might move
// from one square, are counted and chosen as one group. Often the facts alone tell which
// of them it is. Then they all get the group's signal, and only a rule that cares reads those facts.

// group lists columns of which at most one is legal.
type group struct {
	columns []int
	// tells, unless it is nil, has for each column the facts, plain or inverted, that hold just if it is the one.
	tells [][]circuit.Wire
}

// maxGrouped bounds the columns that are compared in pairs.
const maxGrouped = 2048

// groupColumns returns nil if no two exclude each other. The first nodes after the constant are facts.
func (p *products) groupColumns(g *Grid, facts int) (groups []group) {
	if g.Columns > maxGrouped {
		return nil
	}
	columns, needs := make([][]Cell, g.Columns), make([][]int, g.Columns)
	for _, cell := range slices.Concat(g.Rows...) {
		columns[cell.Column] = append(columns[cell.Column], cell)
	}
	for i, cells := range columns {
		needs[i] = propnet.Intersection(p.of(cells))
	}
	for _, columns := range p.exclusive(needs) {
		tells := make([][]circuit.Wire, len(columns))
		for i, column := range columns {
			for _, a := range needs[column] {
				tells[i] = append(tells[i], p.atoms[a].conditions...)
			}
		}
		if len(columns) == 1 || slices.ContainsFunc(slices.Concat(tells...), func(w circuit.Wire) bool { return w.Node() > facts }) {
			tells = nil
		}
		groups = append(groups, group{columns, tells})
	}
	if len(groups) == g.Columns {
		return nil
	}
	return groups
}

// lineWires builds the wires that say which of a grid's lines is chosen.
type lineWires struct {
	*propnet.Graph
	// first is the node of the first line's signal.
	first int
	// told has the group and the tell of each line that shares its signal.
	told map[int]toldLine
}

type toldLine struct {
	group *group
	tell  []circuit.Wire
}

func newLineWires(graph *propnet.Graph, first int, g *Grid, groups []group) lineWires {
	l := lineWires{graph, first, map[int]toldLine{}}
	for i, group := range groups {
		for j, tell := range group.tells {
			l.told[len(g.Rows)+group.columns[j]] = toldLine{&groups[i], tell}
		}
	}
	return l
}

// among returns wires of which one is true just if one of these lines is chosen.
func (l lineWires) among(lines []int) (sum []circuit.Wire) {
	var groups []*group
	tells, signals := map[*group][]circuit.Wire{}, map[*group]circuit.Wire{}
	for _, line := range slices.Compact(slices.Sorted(slices.Values(lines))) {
		signal := circuit.WireOf(l.first + line)
		t, isTold := l.told[line]
		if !isTold {
			sum = append(sum, signal)
			continue
		}
		if tells[t.group] == nil {
			groups, signals[t.group] = append(groups, t.group), signal
		}
		tells[t.group] = append(tells[t.group], l.And(t.tell...))
	}
	for _, g := range groups {
		if len(tells[g]) == len(g.columns) {
			sum = append(sum, signals[g])
		} else {
			sum = append(sum, l.And(signals[g], l.Or(tells[g]...)))
		}
	}
	return sum
}
