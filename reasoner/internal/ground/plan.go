package ground

import (
	"fmt"
	"slices"

	"throng/internal/term"
	"throng/reasoner/internal/budget"
	"throng/reasoner/internal/gdl"
	"throng/reasoner/internal/invariant"
)

// plan is the rules for one attempt at grounding, and the method for each relation.
type plan struct {
	*gdl.Program
	methods []method
	// origins gives for each relation the sheet's own that it stands for.
	origins   []gdl.Relation
	exclusive func(a, b term.Term) bool
}

// plainPlan takes the rules as they are.
func plainPlan(source *gdl.Program, methods []method) *plan {
	p := &plan{Program: source, methods: slices.Clone(methods)}
	for id := range methods {
		p.origins = append(p.origins, gdl.Relation(id))
	}
	return p
}

// newPlan rewrites the rules if some relation is on demand.
func newPlan(limits budget.Limits, source *gdl.Program, methods []method) (*plan, error) {
	p := plainPlan(source, methods)
	if !slices.ContainsFunc(methods, method.onDemand) {
		return p, nil
	}
	p.Program = &gdl.Program{Roles: source.Roles, Relations: slices.Clone(source.Relations)}
	p.mergeAlternatives()
	p.FindStrata()
	g := newGrounder(limits, p)
	if g.evaluateStatic(); g.Err() != nil {
		return p, g.Err()
	}
	p.Program = &gdl.Program{Roles: source.Roles, Relations: slices.Clone(p.Relations)}
	g.proofs = invariant.New(g.Meter, g.source, g, lookupProof)
	g.pushLookups(p)
	p.FindStrata()
	p.negateCertain()
	p.FindStrata()
	p.exclusive = g.proofs.Exclusive
	return p, g.Err()
}

// add makes a relation, as yet without rules, that stands for another.
func (p *plan) add(origin gdl.Relation, arity int, m method) gdl.Relation {
	id := gdl.Relation(len(p.Relations))
	p.Relations = append(p.Relations, gdl.Definition{Name: fmt.Sprintf("%s$%d", p.Relations[origin].Name, id), Arity: arity})
	p.methods, p.origins = append(p.methods, m), append(p.origins, p.origins[origin])
	return id
}
