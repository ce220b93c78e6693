package gdl

import (
	"slices"

	"throng/internal/term"
)

// BaseName and InputName are the optional relations that list facts and moves.
var (
	BaseName  = signature{"base", 1}
	InputName = signature{"input", 2}
)

// Find returns the relation of this name that has rules, or -1.
func (p *Program) Find(name signature) Relation {
	return Relation(slices.IndexFunc(p.Relations, func(d Definition) bool {
		return d.Name == name.name && d.Arity == name.arity && len(d.Rules) > 0
	}))
}

// Locate returns the place of the rule that best fits a relation's first
// arguments: one that spells out the last of them, or one that may derive them,
// or any rule of the relation, or else the start of the sheet.
func (p *Program) Locate(r Relation, first ...term.Term) Pos {
	var args []Expr
	for _, t := range first {
		args = append(args, termNode(t).expr())
	}
	return p.locate(r, args, maxHandOvers)
}

// maxHandOvers is how far Locate follows rules that leave the answer to another
// relation, as those that come from Epilog's goals do.
const maxHandOvers = 3

func (p *Program) locate(r Relation, args []Expr, handOvers int) Pos {
	var chosen *Rule
	best := 0
	for _, rule := range p.Relations[r].Rules {
		fit := 1
		if MayMatch(rule.Head.Args[:len(args)], args) {
			if fit++; len(args) > 0 && !rule.Head.Args[len(args)-1].IsVar() {
				fit++
			}
		}
		if fit > best && rule.Head.Pos != (Pos{}) {
			chosen, best = &rule, fit
		}
	}
	if chosen == nil {
		return start
	}
	sameVar := func(a, b Expr) bool { return a.IsVar() && b.IsVar() && a.Var == b.Var }
	for _, literal := range chosen.Body {
		if len(args) > 1 && handOvers > 0 && literal.Test == Holds && len(p.Relations[literal.Relation].Rules) > 0 &&
			len(literal.Args) >= len(args) && slices.EqualFunc(literal.Args[:len(args)], chosen.Head.Args[:len(args)], sameVar) {
			return p.locate(literal.Relation, args, handOvers-1)
		}
	}
	return chosen.Head.Pos
}

func (n Node) expr() Expr {
	e := Expr{Name: n.Name}
	for _, arg := range n.Args {
		e.Args = append(e.Args, arg.expr())
	}
	return e
}
