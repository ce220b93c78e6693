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
	for _, columns := range inOrder(p.exclusive(needs)) {
		tells := make([][]circuit.Wire, len(columns))
		for i, column := range columns {
			for _, a := range needs[column] {
				tells[i] = append(tells[i], p.atoms[a].conditions...)
			}
		}
		tells = p.shorten(tells)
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

// shorten leaves one fact in each tell, where each has one that all the others deny.
func (p *products) shorten(tells [][]circuit.Wire) (short [][]circuit.Wire) {
	for i, tell := range tells {
		at := slices.IndexFunc(tell, func(fact circuit.Wire) bool {
			allows := func(other []circuit.Wire) bool {
				return !slices.ContainsFunc(other, func(w circuit.Wire) bool { return p.denies(w, fact, 0) })
			}
			return !fact.Inverted() && !slices.ContainsFunc(tells[:i], allows) && !slices.ContainsFunc(tells[i+1:], allows)
		})
		if at < 0 {
			return tells
		}
		short = append(short, tell[at:at+1])
	}
	return short
}

// union returns whether any of the group's columns is legal, given each column's products. Where one
// fact allows all the moves that another does, as a queen does a rook's, those are asked of both at once.
func (g group) union(graph *propnet.Graph, columns [][][]circuit.Wire) circuit.Wire {
	type part struct {
		facts    []circuit.Wire
		products [][]circuit.Wire
	}
	var parts []part
	for i, column := range g.columns {
		p := part{facts: []circuit.Wire{graph.And(g.tells[i]...)}}
		for _, product := range columns[column] {
			p.products = append(p.products, slices.DeleteFunc(slices.Clone(product), func(w circuit.Wire) bool { return w == p.facts[0] }))
		}
		slices.SortFunc(p.products, slices.Compare)
		parts = append(parts, p)
	}
	slices.SortStableFunc(parts, func(a, b part) int { return len(b.products) - len(a.products) })
	in := func(products [][]circuit.Wire) func([]circuit.Wire) bool {
		return func(product []circuit.Wire) bool {
			_, found := slices.BinarySearchFunc(products, product, slices.Compare)
			return found
		}
	}
	var sum []circuit.Wire
	for i, p := range parts {
		for j := i + 1; j < len(parts) && graph.Work(1); j++ {
			if lesser := &parts[j]; !slices.ContainsFunc(lesser.products, func(x []circuit.Wire) bool { return !in(p.products)(x) }) {
				lesser.facts, p.products = append(lesser.facts, p.facts...), slices.DeleteFunc(p.products, in(lesser.products))
			}
		}
		sum = append(sum, graph.And(graph.Or(p.facts...), graph.SumOfProducts(p.products)))
	}
	return graph.Or(sum...)
}

// inOrder sorts groups of lines, since neighbours share gates and planes.
func inOrder(groups [][]int) [][]int {
	slices.SortFunc(groups, func(a, b []int) int { return slices.Min(a) - slices.Min(b) })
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
