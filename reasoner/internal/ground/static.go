package ground

import (
	"slices"

	"throng/reasoner/internal/budget"
	"throng/reasoner/internal/gdl"
)

// Impossible reports whether it can prove that none of these bodies, made of the conditions of a game's rules, ever holds.
func Impossible(limits budget.Limits, source *gdl.Program, bodies []gdl.Rule) bool {
	g := newGrounder(limits, plainPlan(source, firstMethods(source)))
	g.evaluateStatic()
	return !slices.ContainsFunc(bodies, func(r gdl.Rule) bool { return !g.proofs.Impossible(r) }) && g.Err() == nil
}

// The grounder is the invariant.Tables of its proofs, once it has evaluated the static relations.

func (g *grounder) Static(atom gdl.Literal) bool { return g.relations[g.relationOf(atom)].static }

func (g *grounder) Solve(source gdl.Rule, limit int) (heads [][]gdl.Expr) {
	r := g.compile(source)
	j := g.planJoin(g.factors(r), r.vars)
	j.visit = func(binding []termID, _ []Literal) {
		heads = append(heads, g.terms.exprs(g.instantiate(nil, r.args, binding)))
		j.enough = len(heads) == limit
	}
	j.run(0)
	return heads
}

func (p *termPool) exprs(ids []termID) (exprs []gdl.Expr) {
	for _, id := range ids {
		parts := p.parts(id)
		exprs = append(exprs, gdl.Expr{Name: p.names[parts[0]], Args: p.exprs(parts[1:])})
	}
	return exprs
}
