package ground

import (
	"slices"

	"throng/reasoner/internal/gdl"
)

// An atom such as (true (at ?x ?y)) ties its variables together, so that sums over ?x and
// over ?y must be joined at every square. If it provably has at most one answer, each
// condition can read a copy of its own, and the two sums are worked out apart.

const (
	// costlyRule is the work from which a rule is worth separating.
	costlyRule = 50_000
	// separatingProof bounds the steps of a proof that allows it.
	separatingProof = 300_000
	// maxSeparated bounds the conditions of such a rule.
	maxSeparated = 40
)

// separate rewrites a rule for as long as that is expected to halve its work.
func (g *grounder) separate(r *rule) {
	for len(r.body) <= maxSeparated {
		better := g.separated(r)
		if better == nil {
			return
		}
		better.queued, better.cost = r.queued, r.cost
		*r = *better
	}
}

func (g *grounder) separated(r *rule) *rule {
	work := r.expectedWork(g.factors(r), &g.terms)
	for at, l := range r.source.Body {
		if work < costlyRule || l.Test != gdl.Holds || int(l.Relation) >= len(g.source.Relations) || g.Static(l) {
			continue
		}
		// There may be one answer in all, or one for each value of a variable, such as the role.
		vars := gdl.VarsOf(l.Args)
		for _, key := range append([]int{-1}, vars...) {
			values := slices.DeleteFunc(slices.Clone(vars), func(v int) bool { return v == key })
			if len(values) < 2 {
				break
			}
			better := g.compile(withCopies(r.source, at, values))
			if 2*better.expectedWork(g.factors(better), &g.terms) < work && g.proofs.Unique(r.source, at, values) {
				return better
			}
		}
	}
	return nil
}

// withCopies gives a copy of the atom at this place to each other atom that reads one of its values that the head lacks.
func withCopies(r gdl.Rule, at int, values []int) gdl.Rule {
	head, body := gdl.VarsOf(r.Head.Args), []gdl.Literal(nil)
	for i, l := range r.Body {
		if i != at && l.IsAtom() && slices.ContainsFunc(gdl.VarsOf(l.Args), func(v int) bool { return slices.Contains(values, v) && !slices.Contains(head, v) }) {
			first, copied := len(r.Vars), r.Body[at]
			rename := func(v int) gdl.Expr {
				if i := slices.Index(values, v); i >= 0 {
					v = first + i
				}
				return gdl.Expr{Var: v}
			}
			copied.Args, l.Args = gdl.Substitute(copied.Args, rename), gdl.Substitute(l.Args, rename)
			body, r.Vars = append(body, copied), slices.Concat(r.Vars, make([]string, len(values)))
		}
		body = append(body, l)
	}
	r.Body = body
	return r
}
