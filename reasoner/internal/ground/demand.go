package ground

import (
	"slices"

	"throng/reasoner/internal/gdl"
)

// A relation may hold of far more rows than any rule asks about: a sheet that is
// written for a prover loses nothing by that. Such a relation is grounded on
// demand, by magic sets (Bancilhon, Maier, Sagiv and Ullman, 1986). A table
// collects the arguments that its callers give, and its rules apply only to those.

// demand describes the calls to a relation that is on demand.
type demand struct {
	method method
	// columns lists the arguments that every call gives, and table holds their values.
	columns []int
	table   gdl.Relation
	// positive says that some call is not negated.
	positive bool
}

// literal asks whether a call with these arguments is made.
func (d *demand) literal(args []gdl.Expr) gdl.Literal {
	l := gdl.Literal{Relation: d.table}
	for _, column := range d.columns {
		l.Args = append(l.Args, args[column])
	}
	return l
}

// planDemands makes a table for each relation on demand whose calls all give some argument.
func (g *grounder) planDemands(memory int64) {
	for id, m := range g.methods {
		if m.onDemand() && g.needed[id] {
			g.demands[gdl.Relation(id)] = &demand{method: m, columns: upTo(g.relations[id].width)}
		}
	}
	for narrowed := len(g.demands) > 0; narrowed && g.Err() == nil; {
		narrowed = false
		for r := range g.neededRules {
			narrowed = g.narrowDemands(r) || narrowed
		}
	}
	large := int(min(memory>>10, largeTable))
	for id, m := range g.methods {
		if m == wholeIfSmall || m == inherited && !g.assumed(gdl.Relation(id)) {
			g.relations[id].maxRows = large
		}
		if d := g.demands[gdl.Relation(id)]; d == nil || len(d.columns) == 0 {
			delete(g.demands, gdl.Relation(id))
		} else {
			d.table = gdl.Relation(len(g.relations))
			g.relations = append(g.relations, &relation{table: table{width: len(d.columns)}, id: gdl.Relation(id), maxRows: large})
		}
	}
}

func upTo(count int) []int {
	numbers := make([]int, count)
	for i := range numbers {
		numbers[i] = i
	}
	return numbers
}

func (g *grounder) neededRules(yield func(gdl.Rule) bool) {
	for id, definition := range g.source.Relations {
		for _, r := range definition.Rules {
			if g.needed[id] && (!g.Work(len(r.Body)) || !yield(r)) {
				return
			}
		}
	}
}

// narrowDemands drops the columns that a rule's calls do not give, and reports whether
// there were any. Values pass from left to right, as the author meant them to. A
// compound with variables is not given, or demand could build terms without end.
func (g *grounder) narrowDemands(r gdl.Rule) (narrowed bool) {
	given, found := make([]bool, len(r.Vars)), make([]bool, len(r.Vars))
	caller := g.demands[r.Head.Relation]
	if caller != nil {
		gdl.EachVar(caller.literal(r.Head.Args).Args, func(v int) { given[v], found[v] = true, true })
	}
	for _, call := range r.Body {
		if d := g.demands[call.Relation]; d != nil {
			before, known := len(d.columns), found
			if d.method == inherited && caller != nil {
				known = given
			}
			d.columns = slices.DeleteFunc(d.columns, func(column int) (free bool) {
				arg := call.Args[column]
				gdl.EachVar([]gdl.Expr{arg}, func(v int) { free = free || !known[v] || !arg.IsVar() })
				return free
			})
			d.positive, narrowed = d.positive || call.Test == gdl.Holds, narrowed || len(d.columns) < before
		}
		gdl.EachVar(call.Args, func(v int) { found[v] = true })
	}
	return narrowed
}

// guarded makes a rule apply only where its head is demanded.
func (g *grounder) guarded(r gdl.Rule) gdl.Rule {
	if d := g.demands[r.Head.Relation]; d != nil {
		r.Body = append([]gdl.Literal{d.literal(r.Head.Args)}, r.Body...)
	}
	return r
}

// assumed reports whether every demanded row of a relation is taken to be possible.
// That loses nothing where it is only negated, and spares finding them.
func (g *grounder) assumed(id gdl.Relation) bool {
	d := g.demands[id]
	return d != nil && !d.positive && len(d.columns) == g.relations[id].width
}

// assumeDemands gives the assumed relations their rows, once all demands are known.
func (g *grounder) assumeDemands() {
	for id, d := range g.demands {
		if g.assumed(id) {
			g.relations[id].table = g.relations[d.table].table
			g.relations[id].indexes = nil
		}
	}
}

// conditionBytes is what a compiled condition takes.
const conditionBytes = 128

// demandRules say that a call is made where the conditions before it may hold.
func (g *grounder) demandRules() (rules []*rule) {
	if len(g.demands) == 0 {
		return nil
	}
	for r := range g.neededRules {
		r = g.guarded(r)
		for i, call := range r.Body {
			if d := g.demands[call.Relation]; d != nil && g.Work(i) {
				g.Take(conditionBytes * i)
				rules = append(rules, g.compile(gdl.Rule{Head: d.literal(call.Args), Body: r.Body[:i], Vars: r.Vars}))
			}
		}
	}
	return rules
}
