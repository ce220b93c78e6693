package ground

import (
	"math"
	"slices"

	"throng/reasoner/internal/gdl"
)

// estimate guesses the sizes of joins. It takes columns to be independent.
type estimate struct {
	// values counts those of each variable.
	values []float64
	parts  []part
}

// part is a factor, with the share of its variables' bindings that it has.
type part struct {
	vars    []int
	density float64
}

func newEstimate(vars int, factors []*factor, terms *termPool) estimate {
	e := estimate{make([]float64, vars), make([]part, len(factors))}
	for i, f := range factors {
		if e.parts[i] = (part{f.vars, 1}); f.test != gdl.Holds {
			continue
		}
		e.parts[i].density = float64(f.table.rows)
		for column, count := range f.table.valueCounts(terms) {
			e.parts[i].density /= max(count, 1)
			if v := f.vars[column]; e.values[v] == 0 || count < e.values[v] {
				e.values[v] = count
			}
		}
	}
	return e
}

// cheapest returns the variable, but for the kept ones, whose factors have the smallest join, or -1.
func (e estimate) cheapest(kept []int) int {
	mentions := make([][]part, len(e.values))
	for _, p := range e.parts {
		for _, v := range p.vars {
			mentions[v] = append(mentions[v], p)
		}
	}
	best, smallest := -1, math.Inf(1)
	for v, bucket := range mentions {
		if len(bucket) == 0 || slices.Contains(kept, v) {
			continue
		}
		if size := e.size(joined(bucket)); best < 0 || size < smallest {
			best, smallest = v, size
		}
	}
	return best
}

func joined(parts []part) part {
	all := part{density: 1}
	for _, p := range parts {
		all = part{append(all.vars, p.vars...), all.density * p.density}
	}
	slices.Sort(all.vars)
	return part{slices.Compact(all.vars), all.density}
}

func (e estimate) size(p part) float64 {
	for _, v := range p.vars {
		p.density *= e.values[v]
	}
	return p.density
}

// expectedWork adds up the joins that evaluating the rule on these factors would make.
func (r *rule) expectedWork(factors []*factor, terms *termPool) (work float64) {
	e := newEstimate(r.vars, factors, terms)
	for v := e.cheapest(r.headVars); v >= 0; v = e.cheapest(r.headVars) {
		mentions := func(p part) bool { return slices.Contains(p.vars, v) }
		bucket := joined(slices.DeleteFunc(slices.Clone(e.parts), func(p part) bool { return !mentions(p) }))
		work += e.size(bucket)
		projected := part{slices.DeleteFunc(bucket.vars, func(other int) bool { return other == v }), min(1, bucket.density*e.values[v])}
		e.parts = append(slices.DeleteFunc(e.parts, mentions), projected)
	}
	return work + e.size(joined(e.parts))
}
