package invariant

import (
	"slices"

	"throng/internal/term"
	"throng/reasoner/internal/gdl"
)

// learn proves a new lemma about the suppositions, if it can. The shortest are tried first.
func (p *Prover) learn(known []supposition) bool {
	var guesses, exclusions []gdl.Rule
	for i, s := range known {
		if s.Test != gdl.Holds {
			continue
		}
		for _, other := range known[:i] {
			a, b := other.Literal, s.Literal
			if a.Test != gdl.Holds || a.Relation != b.Relation || a.Equal(b) || p.fixed(a) != p.fixed(b) {
				continue
			}
			// Each guess is that both hold only if they are one atom.
			if (a.Relation == gdl.True || p.fixed(a)) && p.unifiable(a.Args, b.Args) {
				guesses = append(guesses, p.rule(compare(gdl.Same, a, b), a, b))
			} else if a.Relation == gdl.True && (gdl.VarsOf(a.Args) == nil || gdl.VarsOf(b.Args) == nil) {
				exclusions = append(exclusions, p.rule(compare(gdl.Same, a, b), a, b))
			}
		}
		guesses = append(guesses, p.oneOfTheNegated(known, s.Literal)...)
	}
	byLength := func(a, b gdl.Rule) int { return gdl.ExprSize(a.Head.Args) - gdl.ExprSize(b.Head.Args) }
	slices.SortStableFunc(guesses, byLength)
	slices.SortStableFunc(exclusions, byLength)
	// A wrong guess costs more than a right one, and its proof makes guesses of its own.
	patience := p.left - p.allowance/20
	return slices.ContainsFunc(append(guesses, exclusions...), func(lemma gdl.Rule) bool { return p.left > patience && p.prove(lemma) })
}

// learnTurns proves, if it can, that two roles never make moves of the supposed kinds at
// once. It comes before the cases, since it spares trying each legal rule with each other.
func (p *Prover) learnTurns(known []supposition) bool {
	var plays []gdl.Literal
	defer p.undo(p.mark())
	for _, s := range known {
		if s.Test == gdl.Holds && s.Relation == gdl.Does && !s.opened && !s.Args[1].IsVar() {
			move := gdl.Expr{Name: s.Args[1].Name, Args: p.variables(len(s.Args[1].Args))}
			plays = append(plays, gdl.Literal{Relation: gdl.Does, Args: append(p.variables(1), move)})
		}
	}
	return len(plays) == 2 && p.prove(p.rule(compare(gdl.Same, plays[0], plays[1]), plays...))
}

// oneOfTheNegated guesses that a fact is always among some that are supposed
// to fail, as a mark is among the nine that an empty square is tested for.
func (p *Prover) oneOfTheNegated(known []supposition, fact gdl.Literal) []gdl.Rule {
	body, own := []gdl.Literal{fact}, gdl.VarsOf(fact.Args)
	for _, s := range known {
		if s.Test == gdl.Fails && s.Relation == gdl.True && fact.Relation == gdl.True && p.unifiable(s.Args, fact.Args) &&
			!slices.ContainsFunc(gdl.VarsOf(s.Args), func(v int) bool { return !slices.Contains(own, v) }) {
			body = append(body, compare(gdl.Distinct, fact, s.Literal))
		}
	}
	if last := len(body) - 1; last > 0 {
		return []gdl.Rule{p.rule(gdl.Literal{Test: gdl.Same, Args: body[last].Args}, body[:last]...)}
	}
	return nil
}

// prove adds a lemma if it can. One about facts must hold at the start, and after
// any step from a state in which it and the other lemmas do.
func (p *Prover) prove(lemma gdl.Rule) bool {
	key, proved := lemma.Key(), len(p.lemmas)
	if p.guessed[key] || !p.work(1) {
		return false
	}
	p.guessed[key] = true
	switch first := lemma.Body[0]; {
	case first.Relation == gdl.Does:
		if p.refuteBody(counterexample(lemma, gdl.True)) {
			p.lemmas = append(p.lemmas, lemma)
			return true
		}
	case p.tables.Solve(counterexample(lemma, gdl.Init), 1) == nil:
		if p.lemmas = append(p.lemmas, lemma); p.fixed(first) || p.refuteBody(counterexample(lemma, gdl.Next)) {
			return true
		}
	}
	// Later lemmas may rest on this one, so they must be proved again.
	for _, later := range p.lemmas[proved:] {
		delete(p.guessed, later.Key())
	}
	p.lemmas, p.guessed[key] = p.lemmas[:proved], p.left > 0
	return false
}

// counterexample returns a rule that applies where a lemma fails of the facts in a relation.
func counterexample(lemma gdl.Rule, facts gdl.Relation) gdl.Rule {
	body := append(slices.Clone(lemma.Body), gdl.Literal{Test: gdl.Distinct, Args: lemma.Head.Args})
	for i := range body {
		if body[i].Relation == gdl.True {
			body[i].Relation = facts
		}
	}
	return gdl.Rule{Body: body, Vars: lemma.Vars}
}

// Exclusive reports whether the lemmas proved so far keep two different facts from holding together.
func (p *Prover) Exclusive(a, b term.Term) bool {
	known := []supposition{{Literal: fact(a)}, {Literal: fact(b)}}
	p.left = p.allowance
	return slices.ContainsFunc(p.lemmas, func(lemma gdl.Rule) bool {
		return lemma.Body[0].Relation == gdl.True && p.conclusions(known, lemma) != nil
	})
}

func fact(t term.Term) gdl.Literal {
	return gdl.Literal{Relation: gdl.True, Args: exprs([]term.Term{t})}
}

func exprs(terms []term.Term) (list []gdl.Expr) {
	for _, t := range terms {
		list = append(list, gdl.Expr{Name: t.Name(), Args: exprs(t.Args())})
	}
	return list
}
