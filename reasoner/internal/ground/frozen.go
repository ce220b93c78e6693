package ground

import "throng/reasoner/internal/gdl"

// functor is a compound's name and arity.
type functor struct {
	name  string
	arity int
}

func functorOf(e gdl.Expr) functor { return functor{e.Name, len(e.Args)} }

// frozenFacts finds the kinds of fact that a sheet keeps in the state but never
// changes, such as the walls of a maze. Reading them from init instead makes
// what depends on them static, and their negations exact.
func frozenFacts(source *gdl.Program) map[functor]bool {
	frozen, changed := map[functor]bool{}, map[functor]bool{}
	for _, r := range source.Relations[gdl.Next].Rules {
		fact := r.Head.Args[0]
		switch {
		case !keepsFact(r) && fact.IsVar():
			return nil
		case !keepsFact(r):
			changed[functorOf(fact)] = true
		case len(r.Body) == 1 && !fact.IsVar() && allDifferentVariables(fact.Args):
			frozen[functorOf(fact)] = true
		}
	}
	for kind := range changed {
		delete(frozen, kind)
	}
	return frozen
}

// relationOf returns the relation that an atom is read from.
func (g *grounder) relationOf(atom gdl.Literal) gdl.Relation {
	if atom.Relation == gdl.True && g.frozen[functorOf(atom.Args[0])] {
		return gdl.Init
	}
	return atom.Relation
}

// keepsFact reports whether this is a frame rule: one for a fact that is true already.
func keepsFact(r gdl.Rule) bool {
	for _, literal := range r.Body {
		if r.Head.Relation == gdl.Next && literal.Test == gdl.Holds && literal.Relation == gdl.True && gdl.EqualExprs(literal.Args, r.Head.Args) {
			return true
		}
	}
	return false
}

func allDifferentVariables(args []gdl.Expr) bool {
	seen := map[int]bool{}
	for _, arg := range args {
		if !arg.IsVar() || seen[arg.Var] {
			return false
		}
		seen[arg.Var] = true
	}
	return true
}
