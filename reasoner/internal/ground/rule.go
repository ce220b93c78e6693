package ground

import (
	"fmt"
	"slices"

	"throng/reasoner/internal/gdl"
	"throng/reasoner/internal/grow"
)

// relation holds the atoms of one relation that can ever hold.
type relation struct {
	table
	// id is its own, or for a table of demands that of the relation demanded.
	id gdl.Relation
	// size counts its rows, or the terms that they brought in. At maxRows, unless that is 0, it outgrows its method.
	size, maxRows int
	static        bool
	// first is the atom of row 0, once all rows are known.
	first   Atom
	readers []*rule
}

// view holds the bindings of a literal's variables, one row for each atom that
// matches. Literals that differ only in their variables' names share one.
type view struct {
	*table
	of      *relation
	args    []pattern
	scanned int
	// source gives each row's row in the relation; nil where they are the same table.
	source []int32
}

// condition is a literal of a rule's body.
type condition struct {
	test gdl.Test
	// view has one column for each of vars. A comparison has sides instead.
	view  *view
	sides []pattern
	vars  []int
	// seen counts the view's rows whose consequences have been drawn.
	seen int
}

type rule struct {
	source   gdl.Rule
	head     *relation
	args     []pattern
	headVars []int
	body     []condition
	vars     int
	// keepsFact marks a frame rule, which cannot derive a fact not yet known.
	keepsFact bool

	evaluated, queued bool
	// cost is the work that the last evaluation took.
	cost int
}

func (g *grounder) compile(source gdl.Rule) *rule {
	r := &rule{source: source, head: g.relations[source.Head.Relation], vars: len(source.Vars), keepsFact: keepsFact(source)}
	r.args = g.terms.patterns(source.Head.Args, collect(&r.headVars))
	for _, literal := range source.Body {
		c := condition{test: literal.Test}
		if literal.Test == gdl.Distinct || literal.Test == gdl.Same {
			c.sides = g.terms.patterns(literal.Args, collect(&c.vars))
		} else {
			note := collect(&c.vars)
			args := g.terms.patterns(literal.Args, func(v int) int { note(v); return slices.Index(c.vars, v) })
			c.view = g.viewOf(g.relationOf(literal), args, len(c.vars))
		}
		r.body = append(r.body, c)
	}
	return r
}

// factors returns a rule's conditions, up to date.
func (g *grounder) factors(r *rule) []*factor {
	factors := make([]*factor, len(r.body))
	for i := range r.body {
		if v := r.body[i].view; v != nil {
			g.refresh(v)
		}
		factors[i] = r.body[i].factor()
	}
	return factors
}

// collect returns a renaming that changes nothing and lists the variables it meets.
func collect(vars *[]int) func(int) int {
	return func(v int) int {
		if !slices.Contains(*vars, v) {
			*vars = append(*vars, v)
		}
		return v
	}
}

func (g *grounder) viewOf(id gdl.Relation, args []pattern, width int) *view {
	key := fmt.Sprint(id, args)
	if v := g.views[key]; v != nil {
		return v
	}
	v := &view{table: &g.relations[id].table, of: g.relations[id], args: args}
	if width != len(args) || slices.ContainsFunc(args, func(p pattern) bool { return p.id != unbound }) {
		v.table, v.source = &table{width: width}, []int32{}
	}
	g.views[key] = v
	return v
}

// refresh brings a view up to date with its relation.
func (g *grounder) refresh(v *view) {
	if v.source == nil || v.scanned == v.of.rows {
		return
	}
	binding := make([]termID, v.width)
	first, end := v.scanned, v.of.rows
	v.scanned = end
	if v.width == 0 {
		first = v.of.find(g.instantiate(nil, v.args, nil))
		if end = first + 1; first < 0 || v.rows > 0 {
			return
		}
	}
	for i := first; i < end && g.Work(1); i++ {
		for k := range binding {
			binding[k] = unbound
		}
		if g.terms.match(v.args, v.of.row(i), binding) {
			v.insert(g.Meter, binding)
			v.source = grow.Append(v.source, int32(i))
			g.Take(v.rowBytes() + 4)
		}
	}
}
