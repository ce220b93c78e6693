package invariant

import (
	"slices"

	"throng/reasoner/internal/gdl"
)

// A supposition is a literal that a proof takes to hold, in one state and joint move.
type supposition struct {
	gdl.Literal
	// opened says that the proof has chosen the rule or row by which it holds.
	opened bool
}

const (
	// maxSupposed is where a proof stops opening derived atoms.
	maxSupposed = 120
	// fewRows is the most rows of a static atom that are tried one by one.
	fewRows = 8
)

func (p *Prover) refuteBody(r gdl.Rule) bool {
	defer p.undo(p.mark())
	_, body := p.fresh(r)
	return p.refute(nil, body)
}

// refute reports whether the suppositions contradict each other once these join them.
// It tries the cases of an atom in turn, and gives up at the first that stands.
func (p *Prover) refute(earlier []supposition, more []gdl.Literal) bool {
	known := slices.Clone(earlier)
	for _, l := range more {
		known = append(known, supposition{Literal: l})
	}
	if !p.work(10 * len(known)) {
		return false
	} else if !p.equate(known) || p.clash(known) || p.derivesNegated(known) {
		return true
	} else if p.learnTurns(known) {
		return p.refute(known, nil)
	}
	if at := slices.IndexFunc(known, func(s supposition) bool { return !s.opened && p.rulesOf(s.Literal) != nil }); at >= 0 && len(known) < maxSupposed {
		return p.refuteCases(known, at, p.rulesOf(known[at].Literal))
	}
	if p.learn(known) {
		return p.refute(known, nil)
	}
	for at := range known {
		if rows, few := p.rowsOf(known, at); few {
			return p.refuteCases(known, at, facts(rows))
		}
	}
	return false
}

// refuteCases refutes each rule by which an atom could hold.
func (p *Prover) refuteCases(known []supposition, at int, cases []gdl.Rule) bool {
	atom := known[at].Literal
	for i, s := range known {
		known[i].opened = s.opened || s.Equal(atom)
	}
	return !slices.ContainsFunc(cases, func(r gdl.Rule) (stands bool) {
		if !gdl.MayMatch(r.Head.Args, atom.Args) {
			return false
		}
		defer p.undo(p.mark())
		head, body := p.fresh(r)
		return p.unify(head, atom.Args, 0) && !p.refute(known, body)
	})
}

// playedIfLegal is the one way for does to hold.
var playedIfLegal = gdl.Rule{
	Head: gdl.Literal{Args: gdl.VarExprs([]int{0, 1})},
	Body: []gdl.Literal{{Relation: gdl.Role, Args: gdl.VarExprs([]int{0})}, {Relation: gdl.Legal, Args: gdl.VarExprs([]int{0, 1})}},
	Vars: make([]string, 2),
}

// rulesOf returns the rules of which one must apply for a changing atom to hold, or nil.
func (p *Prover) rulesOf(l gdl.Literal) []gdl.Rule {
	switch {
	case l.Test != gdl.Holds || p.recursive[l.Relation] || p.fixed(l):
		return nil
	case l.Relation == gdl.Does:
		return []gdl.Rule{playedIfLegal}
	}
	return p.source.Relations[l.Relation].Rules
}

func facts(rows [][]gdl.Expr) (rules []gdl.Rule) {
	for _, row := range rows {
		rules = append(rules, gdl.Rule{Head: gdl.Literal{Args: row}})
	}
	return rules
}

// equate binds the variables whose values follow from the lemmas or from a static atom
// with one row, and resolves the suppositions. It reports false at a contradiction.
func (p *Prover) equate(known []supposition) bool {
	for bound := -1; bound < len(p.trail); {
		bound = len(p.trail)
		for _, lemma := range p.lemmas {
			for _, sides := range p.conclusions(known, lemma) {
				if !p.unify(sides[:1], sides[1:], 0) {
					return false
				}
			}
		}
		for i, s := range known {
			if p.anyBound(s.Args) {
				known[i].Args = p.resolve(s.Args)
			}
		}
		for i, s := range known {
			rows, few := p.rowsOf(known, i)
			if few && (len(rows) == 0 || len(rows) == 1 && !p.unify(s.Args, rows[0], 0)) || s.Test == gdl.Same && !p.unify(s.Args[:1], s.Args[1:], 0) {
				return false
			}
			known[i].opened = s.opened || len(rows) == 1
		}
	}
	return true
}

// rowsOf returns the rows, if they are few, of a static atom that is not yet opened.
// They pass the other static literals that have only its variables.
func (p *Prover) rowsOf(known []supposition, at int) (rows [][]gdl.Expr, few bool) {
	atom := known[at]
	if atom.opened || atom.Test != gdl.Holds || !p.fixed(atom.Literal) {
		return nil, false
	}
	body, own := []gdl.Literal{atom.Literal}, gdl.VarsOf(atom.Args)
	for i, s := range known {
		if i == at || !p.fixed(s.Literal) {
			continue
		}
		test, mentions, covered := narrowed(s.Literal), false, true
		gdl.EachVar(test.Args, func(v int) { mentions, covered = true, covered && slices.Contains(own, v) })
		if mentions && covered {
			body = append(body, test)
		}
	}
	return p.solve(body...)
}

// solve returns the rows of the first atom of a static body, and whether they are few.
func (p *Prover) solve(body ...gdl.Literal) (rows [][]gdl.Expr, few bool) {
	r := p.rule(body[0], body...)
	key := r.Key()
	rows, solved := p.solutions[key]
	if !solved {
		rows = p.tables.Solve(r, fewRows+1)
		p.solutions[key] = rows
	}
	return rows, len(rows) <= fewRows
}

// narrowed turns a test that two compounds differ into one of the only argument that can.
func narrowed(l gdl.Literal) gdl.Literal {
	if l.Test != gdl.Distinct || l.Args[0].Name != l.Args[1].Name || len(l.Args[0].Args) != len(l.Args[1].Args) {
		return l
	}
	var differing []gdl.Expr
	for i, arg := range l.Args[0].Args {
		if pair := []gdl.Expr{arg, l.Args[1].Args[i]}; !gdl.EqualExprs(pair[:1], pair[1:]) {
			differing = append(differing, pair...)
		}
	}
	if len(differing) != 2 {
		return l
	}
	return narrowed(gdl.Literal{Test: gdl.Distinct, Args: differing})
}

// clash reports whether a term is supposed to differ from itself, or an atom both to hold and to fail.
func (p *Prover) clash(known []supposition) bool {
	return slices.ContainsFunc(known, func(s supposition) bool {
		return s.Test == gdl.Distinct && p.equal(s.Args[:1], s.Args[1:]) ||
			s.Test == gdl.Fails && slices.ContainsFunc(known, func(other supposition) bool {
				return other.Test == gdl.Holds && other.Relation == s.Relation && p.equal(other.Args, s.Args)
			})
	})
}
