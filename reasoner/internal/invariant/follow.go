package invariant

import (
	"slices"

	"throng/reasoner/internal/gdl"
)

// deduction finds what follows from suppositions, whatever their variables stand for.
type deduction struct {
	*Prover
	known []supposition
	// rigid is the first variable that is not theirs.
	rigid int
	// derives lets an atom follow from rules and tables too, not only from being supposed.
	derives bool
}

// derivesNegated reports whether an atom that is supposed to fail follows from the rest.
func (p *Prover) derivesNegated(known []supposition) bool {
	d := deduction{p, known, len(p.values), true}
	return slices.ContainsFunc(known, func(s supposition) bool {
		return s.Test == gdl.Fails && d.atom(gdl.Literal{Relation: s.Relation, Args: s.Args}, func() bool { return true })
	})
}

// conclusions lists the pairs of terms that a lemma shows to be the same.
func (p *Prover) conclusions(known []supposition, lemma gdl.Rule) (pairs [][]gdl.Expr) {
	if !p.work(1) || !mayApply(known, lemma) || !p.work(len(lemma.Vars)) {
		return nil
	}
	defer p.undo(p.mark())
	d := deduction{p, known, len(p.values), false}
	sides, body := p.fresh(lemma)
	d.all(body, func() bool {
		if !p.equal(sides[:1], sides[1:]) {
			pairs = append(pairs, p.resolve(sides))
		}
		return false
	})
	return pairs
}

// mayApply reports whether there are as many suppositions like a lemma's atoms as it has atoms.
func mayApply(known []supposition, lemma gdl.Rule) bool {
	atoms := lemma.Body[:1]
	if len(lemma.Body) > 1 && lemma.Body[1].IsAtom() {
		atoms = lemma.Body[:2]
	}
	like := 0
	for _, s := range known {
		if s.Test == gdl.Holds && s.Relation == atoms[0].Relation &&
			slices.ContainsFunc(atoms, func(l gdl.Literal) bool { return gdl.MayMatch(l.Args, s.Args) }) {
			like++
		}
	}
	return like >= len(atoms)
}

// all calls found for each instance of a body that follows, until that returns true.
func (d deduction) all(body []gdl.Literal, found func() bool) bool {
	if len(body) == 0 {
		return found()
	}
	l, rest := body[0], func() bool { return d.all(body[1:], found) }
	switch l.Test {
	case gdl.Same:
		return d.equal(l.Args[:1], l.Args[1:]) && rest()
	case gdl.Distinct:
		return d.differ(l.Args) && rest()
	}
	return d.atom(l, rest)
}

func (d deduction) differ(sides []gdl.Expr) bool {
	defer d.undo(d.mark())
	return !d.unify(sides[:1], sides[1:], 0) || d.clash(d.known)
}

// atom is all for one atom, or its negation.
func (d deduction) atom(l gdl.Literal, found func() bool) bool {
	if !d.work(1) {
		return false
	}
	supposed := func(s supposition) bool {
		defer d.undo(d.mark())
		return d.unify(s.Args, l.Args, d.rigid) && found()
	}
	for _, s := range d.known {
		if s.Test == l.Test && s.Relation == l.Relation && supposed(s) {
			return true
		}
	}
	return d.derives && d.derive(l, found)
}

func (d deduction) derive(l gdl.Literal, found func() bool) bool {
	l.Args = d.resolve(l.Args)
	by := func(r gdl.Rule) bool {
		if !gdl.MayMatch(r.Head.Args, l.Args) {
			return false
		}
		defer d.undo(d.mark())
		head, body := d.fresh(r)
		return d.unify(head, l.Args, d.rigid) && d.all(body, found)
	}
	if !d.fixed(l) {
		// A move that is legal need not be played.
		return l.Relation != gdl.Does && slices.ContainsFunc(d.rulesOf(l), by)
	}
	if slices.ContainsFunc(gdl.VarsOf(l.Args), func(v int) bool { return v < d.rigid }) {
		return false
	}
	rows, few := d.solve(gdl.Literal{Relation: l.Relation, Args: l.Args})
	if l.Test == gdl.Fails {
		return len(rows) == 0 && found()
	}
	return few && slices.ContainsFunc(facts(rows), by)
}
