package ground

import (
	"slices"

	"throng/reasoner/internal/budget"
	"throng/reasoner/internal/gdl"
)

// A recursion may carry a list of the squares that it has visited, only so that a prover
// ends. It then has a row for every path. Without the list it holds at least as often, and
// may well hold exactly as often: witness.go finds out.

// groundRelaxed returns nil unless the game is the same without the large static conditions of its recursions.
func groundRelaxed(limits budget.Limits, source *gdl.Program, methods []method) *Program {
	relaxed, doubtful := relax(source, methods)
	if len(doubtful) == 0 {
		return nil
	}
	g := newGrounder(limits, plainPlan(relaxed, firstMethods(relaxed)))
	if program, err := g.run(); err == nil && g.witnessed(limits, source, doubtful) {
		return program
	}
	return nil
}

// relaxation blanks the columns that nothing gives a value once some conditions are gone.
type relaxation struct {
	blanked [][]int
	// loosened marks the relations that may have gained rows.
	loosened []bool
}

// relax returns the looser rules, and those of their relations that keep all their columns but may have
// gained rows. The game is the same if these have not. There are none if the rules cannot be loosened.
func relax(source *gdl.Program, methods []method) (relaxed *gdl.Program, doubtful []gdl.Relation) {
	x := relaxation{make([][]int, len(source.Relations)), make([]bool, len(source.Relations))}
	relaxed = &gdl.Program{Roles: source.Roles, Relations: slices.Clone(source.Relations)}
	large := func(l gdl.Literal) bool {
		return l.IsAtom() && methods[l.Relation] == sideways && source.Relations[l.Relation].Depends == gdl.Static
	}
	for _, stratum := range source.Strata {
		for again := true; again; {
			again = false
			for _, id := range stratum.Relations {
				rules, before := slices.Clone(source.Relations[id].Rules), len(x.blanked[id])
				for i, r := range rules {
					if stratum.Recursive && source.Relations[id].Depends == gdl.OnState && slices.ContainsFunc(r.Body, large) {
						r.Body, x.loosened[id] = slices.DeleteFunc(slices.Clone(r.Body), large), true
					}
					rules[i] = x.loosen(r)
				}
				relaxed.Relations[id].Rules, again = rules, again || len(x.blanked[id]) > before
			}
		}
	}
	for id, needed := range neededBy(source, outputs...) {
		if needed && x.loosened[id] && x.blanked[id] == nil {
			doubtful = append(doubtful, gdl.Relation(id))
		} else if x.blanked[id] != nil && id <= int(gdl.Sees) {
			return nil, nil
		}
	}
	if slices.ContainsFunc(doubtful, func(id gdl.Relation) bool { return !monotone(source, id) }) {
		return nil, nil
	}
	relaxed.FindStrata()
	return relaxed, doubtful
}

// loosen drops the tests of variables that have lost their values, and blanks the head's columns that have one.
func (x *relaxation) loosen(r gdl.Rule) gdl.Rule {
	id, bound := r.Head.Relation, make([]bool, len(r.Vars))
	unbound := func(args ...gdl.Expr) (found bool) {
		gdl.EachVar(args, func(v int) { found = found || !bound[v] })
		return found
	}
	var body []gdl.Literal
	for _, l := range r.Body {
		if l.IsAtom() && x.blanked[l.Relation] != nil {
			l, x.loosened[id] = x.blank(l), true
		}
		if l.Test == gdl.Holds {
			gdl.EachVar(l.Args, func(v int) { bound[v] = true })
		}
		if !unbound(l.Args...) {
			body = append(body, l)
		}
	}
	for column, arg := range r.Head.Args {
		if unbound(arg) && !slices.Contains(x.blanked[id], column) {
			x.blanked[id] = append(x.blanked[id], column)
		}
	}
	r.Head, r.Body = x.blank(r.Head), body
	return r
}

func (x *relaxation) blank(l gdl.Literal) gdl.Literal {
	l.Args = slices.Clone(l.Args)
	for _, column := range x.blanked[l.Relation] {
		l.Args[column] = gdl.Expr{Name: "_"}
	}
	return l
}

// monotone reports whether a relation rests on the state alone, and loses no row when a fact is added.
func monotone(source *gdl.Program, id gdl.Relation) bool {
	negatesChanging := func(r gdl.Rule) bool {
		return slices.ContainsFunc(r.Body, func(l gdl.Literal) bool {
			return l.Test == gdl.Fails && source.Relations[l.Relation].Depends != gdl.Static
		})
	}
	for below, needed := range neededBy(source, id) {
		if needed && slices.ContainsFunc(source.Relations[below].Rules, negatesChanging) {
			return false
		}
	}
	return source.Relations[id].Depends == gdl.OnState
}
