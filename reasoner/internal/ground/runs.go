package ground

import "slices"

// A rule such as "some piece attacks this square, but not the one just captured"
// names, for each head, all the rows of a list but a few. Naming the run before
// the first gap and the run after the last takes two rules in place of dozens,
// and all the heads with the same list share those runs.

// runs holds a list of literals, and the disjunctions of its first and last ones.
type runs struct {
	rows []int32
	// leading[i] is true if one of the first i+1 is, and trailing[i] if one of the last.
	leading, trailing []Literal
}

// recordRuns records a rule of that form, and reports whether this is one.
func (g *grounder) recordRuns(r *rule, factors []*factor) bool {
	changing := slices.DeleteFunc(slices.Clone(factors), func(f *factor) bool { return f.first == Never })
	if len(changing) != 1 {
		return false
	}
	j := g.planJoin(factors, r.vars)
	at := slices.IndexFunc(j.steps, func(s step) bool { return s.first != Never })
	if at < 0 || !r.fitsRuns(j.steps, at) {
		return false
	}
	list, passed := j.steps[at], false
	tests := join{grounder: g, steps: j.steps[at+1:], binding: j.binding, visit: func([]termID, []Literal) { passed = true }}
	lists := make([]runs, list.index.keys.rows)
	var head []termID
	var passing []int
	j.steps, j.visit = j.steps[:at], func(binding []termID, _ []Literal) {
		key := list.index.keys.find(list.keyFor(binding))
		if key < 0 {
			return
		}
		if lists[key].rows == nil {
			lists[key].rows = list.sortedRows(key)
			g.Take(12 * len(lists[key].rows))
		}
		passing = passing[:0]
		for i, row := range lists[key].rows {
			list.bind(int(row), binding)
			passed = false
			if tests.run(0); passed {
				passing = append(passing, i)
			}
		}
		if head = g.instantiate(head[:0], r.args, binding); len(passing) > 0 && r.head.find(head) >= 0 {
			g.addRuns(r.head.first+Atom(r.head.find(head)), list.factor, &lists[key], passing)
		}
	}
	j.run(0)
	return true
}

// fitsRuns reports whether the step at this place lists rows that the head does not
// name, the later steps only test them, and the earlier ones bring in no other variable.
func (r *rule) fitsRuns(steps []step, at int) bool {
	list := steps[at]
	inHead := func(v int) bool { return slices.Contains(r.headVars, v) }
	for i, s := range steps {
		if i > at && len(s.free) > 0 || slices.ContainsFunc(s.vars, func(v int) bool { return !inHead(v) && !slices.Contains(list.vars, v) }) {
			return false
		}
	}
	return at+1 < len(steps) && list.index != nil && !slices.ContainsFunc(list.free, func(column int) bool { return inHead(list.vars[column]) })
}

// sortedRows lists a key's rows in an order that like lists have in common, so that their runs become the same gates.
func (s *step) sortedRows(key int) (rows []int32) {
	for row := s.index.last[key]; row >= 0; row = s.index.before[row] {
		rows = append(rows, row)
	}
	slices.SortFunc(rows, func(a, b int32) int { return slices.Compare(s.table.row(int(a)), s.table.row(int(b))) })
	return rows
}

// addRuns derives a head from any of a list's literals at these places.
func (g *grounder) addRuns(head Atom, f *factor, list *runs, places []int) {
	literal := func(place int) Literal { return f.literal(int(list.rows[place])) }
	first, last, end := 0, 0, len(list.rows)-1
	for ; len(places) > 0 && places[0] == first; first++ {
		if places = places[1:]; first == len(list.leading) {
			list.leading = g.extendRun(list.leading, literal(first))
		}
	}
	for ; len(places) > 0 && places[len(places)-1] == end-last; last++ {
		if places = places[:len(places)-1]; last == len(list.trailing) {
			list.trailing = g.extendRun(list.trailing, literal(end-last))
		}
	}
	if first > 0 {
		g.addRule(head, list.leading[first-1:first])
	}
	if last > 0 {
		g.addRule(head, list.trailing[last-1:last])
	}
	for _, place := range places {
		g.addRule(head, []Literal{literal(place)})
	}
}

func (g *grounder) extendRun(run []Literal, next Literal) []Literal {
	if len(run) == 0 {
		return []Literal{next}
	}
	either := Atom(g.program.Atoms)
	g.program.Atoms++
	g.addRule(either, run[len(run)-1:])
	g.addRule(either, []Literal{next})
	return append(run, positive(either))
}
