package ground

import (
	"math"
	"slices"

	"throng/reasoner/internal/gdl"
)

// factor is one conjunct of a body during evaluation: a table of bindings that
// must hold or fail, or a comparison.
type factor struct {
	test  gdl.Test
	table *table
	sides []pattern
	vars  []int
	// Row i stands for atom first+source[i], or first+i without source. Rows
	// stand for no atom if first is Never: they are simply true.
	first  Atom
	source []int32
	// leads puts it first in a join.
	leads bool
}

func (f *factor) literal(row int) Literal {
	if f.source != nil {
		row = int(f.source[row])
	}
	return positive(f.first + Atom(row))
}

// step is one loop or test of a nested-loop join.
type step struct {
	*factor
	// The values of known find rows through index, and a row binds the free columns.
	known, free []int
	index       *index
	key         []termID
}

func (s *step) keyFor(binding []termID) []termID {
	for i, v := range s.known {
		s.key[i] = binding[v]
	}
	return s.key
}

func (s *step) bind(row int, binding []termID) {
	cells := s.table.row(row)
	for _, column := range s.free {
		binding[s.vars[column]] = cells[column]
	}
}

// join enumerates the bindings under which all its factors may hold.
type join struct {
	*grounder
	steps   []step
	binding []termID
	// body holds the literals that the current binding rests on.
	body  []Literal
	visit func(binding []termID, body []Literal)
	// enough lets visit end the join.
	enough bool
}

func (g *grounder) join(factors []*factor, vars int, visit func([]termID, []Literal)) {
	j := g.planJoin(factors, vars)
	j.visit = visit
	j.run(0)
}

func (g *grounder) planJoin(factors []*factor, vars int) join {
	j := join{grounder: g, binding: make([]termID, vars)}
	bound := make([]bool, vars)
	// Tests go first once their variables are known, which keeps planning a long ground body linear.
	for len(factors) > 0 && g.Work(1) {
		var waiting []*factor
		for _, f := range factors {
			if slices.ContainsFunc(f.vars, func(v int) bool { return !bound[v] }) {
				waiting = append(waiting, f)
			} else {
				j.addStep(f, bound)
			}
		}
		if factors = waiting; len(factors) > 0 {
			next := g.narrowest(factors, bound)
			j.addStep(factors[next], bound)
			factors = slices.Delete(factors, next, next+1)
		}
	}
	return j
}

// narrowest picks the factor that is expected to offer the fewest rows.
func (g *grounder) narrowest(factors []*factor, bound []bool) int {
	best, fewest := 0, math.Inf(1)
	for i, f := range factors {
		if f.test != gdl.Holds {
			continue
		} else if f.leads {
			return i
		}
		rows := float64(f.table.rows)
		for column, values := range f.table.valueCounts(&g.terms) {
			if bound[f.vars[column]] {
				rows /= max(values, 1)
			}
		}
		if rows < fewest {
			best, fewest = i, rows
		}
	}
	return best
}

func (j *join) addStep(f *factor, bound []bool) {
	s := step{factor: f}
	var columns []int
	for column, v := range f.vars {
		if bound[v] {
			s.known, columns = append(s.known, v), append(columns, column)
		} else {
			s.free, bound[v] = append(s.free, column), true
		}
	}
	s.key = make([]termID, len(s.known))
	if len(s.known) > 0 && len(s.free) > 0 {
		s.index = j.indexOn(f.table, columns)
	}
	j.steps = append(j.steps, s)
}

func (j *join) run(depth int) {
	if !j.Work(1) {
		return
	}
	if depth == len(j.steps) {
		j.visit(j.binding, j.body)
		return
	}
	s := &j.steps[depth]
	if s.table == nil {
		s.key = j.instantiate(s.key[:0], s.sides, j.binding)
		if (s.key[0] == s.key[1]) == (s.test == gdl.Same) {
			j.run(depth + 1)
		}
		return
	}
	switch s.keyFor(j.binding); {
	case s.test == gdl.Fails:
		if row := s.table.find(s.key); row < 0 {
			j.run(depth + 1)
		} else if s.first != Never {
			j.assume(s.literal(row)^1, depth)
		}
	case len(s.free) == 0:
		if row := s.table.find(s.key); row >= 0 {
			j.take(row, depth)
		}
	case s.index == nil:
		for row := 0; row < s.table.rows && !j.enough; row++ {
			j.take(row, depth)
		}
	default:
		if key := s.index.keys.find(s.key); key >= 0 {
			for row := s.index.last[key]; row >= 0 && !j.enough; row = s.index.before[row] {
				j.take(int(row), depth)
			}
		}
	}
}

func (j *join) take(row, depth int) {
	s := &j.steps[depth]
	s.bind(row, j.binding)
	if s.first == Never {
		j.run(depth + 1)
	} else {
		j.assume(s.literal(row), depth)
	}
}

func (j *join) assume(literal Literal, depth int) {
	j.body = append(j.body, literal)
	j.run(depth + 1)
	j.body = j.body[:len(j.body)-1]
}
