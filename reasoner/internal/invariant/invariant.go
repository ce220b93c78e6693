// Package invariant proves, from the rules as written, that a condition has at most
// one answer in every state that play can reach: one king, one mark in a square.
//
// A proof supposes two answers and looks for a contradiction. Where it finds none, it
// guesses a lemma from the facts that it has had to suppose, and proves that by
// induction over the steps of play. It may fail to prove what is true, never the reverse.
package invariant

import (
	"slices"

	"throng/reasoner/internal/budget"
	"throng/reasoner/internal/gdl"
)

// Tables holds the rows of what never changes.
type Tables interface {
	// Static reports whether it has all the rows of an atom.
	Static(atom gdl.Literal) bool
	// Solve returns the head's arguments for each instance of a static body, up to a limit.
	Solve(r gdl.Rule, limit int) [][]gdl.Expr
}

// questions is how many of them may use a whole allowance before the prover keeps to the easy ones.
const questions = 3

// Prover answers questions about one game, and keeps its lemmas between them.
type Prover struct {
	meter     *budget.Meter
	source    *gdl.Program
	tables    Tables
	recursive []bool
	bindings
	// allowance bounds the steps for one question. left is what remains of it, and reserve of those for all.
	allowance, left, reserve int
	// Each lemma is a rule whose head says that two terms are the same. The
	// last ones may be the hypotheses of inductions that are under way.
	lemmas []gdl.Rule

	// These are keyed by the text of a rule.
	guessed, answers map[string]bool
	solutions        map[string][][]gdl.Expr
}

// New returns a prover that knows only that a role plays one move at a time.
// It spends at most the allowance of steps on a question.
func New(meter *budget.Meter, source *gdl.Program, tables Tables, allowance int) *Prover {
	p := &Prover{
		meter: meter, source: source, tables: tables, allowance: allowance, reserve: questions * allowance,
		recursive: make([]bool, len(source.Relations)),
		guessed:   map[string]bool{}, answers: map[string]bool{}, solutions: map[string][][]gdl.Expr{},
	}
	for _, stratum := range source.Strata {
		for _, id := range stratum.Relations {
			p.recursive[id] = stratum.Recursive
		}
	}
	one := gdl.Literal{Relation: gdl.Does, Args: gdl.VarExprs([]int{0, 1})}
	other := gdl.Literal{Relation: gdl.Does, Args: gdl.VarExprs([]int{0, 2})}
	p.lemmas = []gdl.Rule{{Head: compare(gdl.Same, one, other), Body: []gdl.Literal{one, other}, Vars: make([]string, 3)}}
	return p
}

// Unique reports whether, wherever a rule's body holds, its atom at this place has no
// other answer for these variables while the rest keep their values.
func (p *Prover) Unique(r gdl.Rule, at int, variables []int) bool {
	one, other := r.Body[at], r.Body[at]
	other.Args = gdl.Substitute(one.Args, func(v int) gdl.Expr {
		if slices.Contains(variables, v) {
			v += len(r.Vars)
		}
		return gdl.Expr{Var: v}
	})
	// Static conditions may narrow the rest, as "a king" narrows "a piece". Those that read
	// the answer are left out, since a rewritten rule may give each of them an answer of its own.
	reads := func(l gdl.Literal, some []int) bool {
		return slices.ContainsFunc(gdl.VarsOf(l.Args), func(v int) bool { return slices.Contains(some, v) })
	}
	body := slices.DeleteFunc(slices.Clone(r.Body), func(l gdl.Literal) bool {
		return !p.fixed(l) || !reads(l, gdl.VarsOf(other.Args)) || reads(l, variables)
	})
	return p.Impossible(gdl.NewRule(gdl.Literal{}, append(body, one, other, compare(gdl.Distinct, one, other)), slices.Concat(r.Vars, r.Vars)))
}

// Impossible reports whether a rule's body is proved never to hold.
func (p *Prover) Impossible(question gdl.Rule) bool {
	key := question.Key()
	if _, asked := p.answers[key]; !asked {
		p.left = max(min(p.allowance, p.reserve), p.allowance/100)
		p.answers[key] = p.refuteBody(question)
	}
	return p.answers[key]
}

// compare returns a test of the arguments of two atoms.
func compare(test gdl.Test, a, b gdl.Literal) gdl.Literal {
	return gdl.Literal{Test: test, Args: []gdl.Expr{{Name: "_", Args: a.Args}, {Name: "_", Args: b.Args}}}
}

// fixed reports whether a literal is a comparison or static.
func (p *Prover) fixed(l gdl.Literal) bool { return !l.IsAtom() || p.tables.Static(l) }

// work counts steps, and reports whether to go on.
func (p *Prover) work(steps int) bool {
	p.left, p.reserve = p.left-steps, p.reserve-steps
	return p.meter.Work(steps) && p.left > 0
}
