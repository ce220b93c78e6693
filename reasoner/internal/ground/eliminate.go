package ground

import (
	"slices"

	"throng/reasoner/internal/gdl"
)

// Joining a whole body at once multiplies its variables' domains. Instead, the
// variables that the head lacks are eliminated one by one: the factors that
// mention one are joined and replaced by their projection. The other factors
// take part as filters, so that no row is made that they would rule out. This
// is the InsideOut algorithm of Abo Khamis, Ngo and Rudra (FAQ, 2016).

// evaluate derives a rule's heads from these factors, or, with record, the
// ground rules for heads that are known already.
func (g *grounder) evaluate(r *rule, factors []*factor, record bool) {
	defer g.release()
	for g.Work(1 + len(factors) + r.vars) {
		for _, f := range factors {
			if f.test == gdl.Holds && f.table.rows == 0 {
				return
			}
		}
		v := newEstimate(r.vars, factors, &g.terms).cheapest(r.headVars)
		if v < 0 {
			break
		}
		var bucket, rest []*factor
		for _, f := range factors {
			if slices.Contains(f.vars, v) {
				bucket = append(bucket, f)
			} else {
				rest = append(rest, f)
			}
		}
		if len(rest) == 0 {
			break
		}
		factors = append(rest, g.project(r, bucket, rest))
	}
	var row []termID
	g.join(factors, r.vars, func(binding []termID, body []Literal) {
		terms := len(g.terms.entries)
		row = g.instantiate(row[:0], r.args, binding)
		if record {
			// A rule that was separated only now may offer heads that cannot hold.
			if number := r.head.find(row); number >= 0 {
				g.addRule(r.head.first+Atom(number), body)
			}
		} else if _, fresh := r.head.insert(g.Meter, row); fresh {
			g.Take(r.head.rowBytes())
			// A row of long lists takes as much as many.
			if r.head.size += max(1, len(g.terms.entries)-terms); r.head.maxRows > 0 && r.head.size >= r.head.maxRows {
				g.Fail(outgrown(r.head.id))
			}
		}
	})
}

// project joins a bucket and keeps the variables that the head or the rest need.
func (g *grounder) project(r *rule, bucket, rest []*factor) *factor {
	inside, needed := make([]bool, r.vars), make([]bool, r.vars)
	result := &factor{test: gdl.Holds}
	for _, f := range bucket {
		for _, v := range f.vars {
			inside[v] = true
		}
		if f.first != Never {
			result.first = Atom(g.program.Atoms)
		}
	}
	for _, v := range r.headVars {
		needed[v] = true
	}
	for _, f := range rest {
		for _, v := range f.vars {
			needed[v] = true
		}
		if filter := g.filterFrom(f, inside); filter != nil {
			filter.leads = f.leads
			bucket = append(bucket, filter)
		}
	}
	for v := range inside {
		if inside[v] && needed[v] {
			result.vars = append(result.vars, v)
		}
	}
	result.table = &table{width: len(result.vars), temporary: true}
	row := make([]termID, len(result.vars))
	g.join(bucket, r.vars, func(binding []termID, body []Literal) {
		for i, v := range result.vars {
			row[i] = binding[v]
		}
		number, fresh := result.table.insert(g.Meter, row)
		if fresh {
			g.takeFor(result.table, result.table.rowBytes())
		}
		if result.first != Never {
			g.addRule(result.first+Atom(number), body)
		}
	})
	if result.first != Never {
		g.program.Atoms += result.table.rows
	}
	return result
}

// filterFrom returns what a factor demands of the inside variables, without the
// atoms that it stands for, or nil if it demands nothing.
func (g *grounder) filterFrom(f *factor, inside []bool) *factor {
	var columns, vars []int
	for column, v := range f.vars {
		if inside[v] {
			columns, vars = append(columns, column), append(vars, v)
		}
	}
	whole := len(vars) == len(f.vars)
	switch {
	case len(vars) == 0:
		return nil
	case f.test == gdl.Holds && whole:
		return &factor{test: gdl.Holds, table: f.table, vars: vars}
	case f.test == gdl.Holds:
		return &factor{test: gdl.Holds, table: &g.indexOn(f.table, columns).keys, vars: vars}
	case whole && f.first == Never:
		return f
	}
	return nil
}
