package gdl

import (
	"cmp"
	"slices"
)

// makeSafe gives every variable a literal that binds it, or reports it. A rule
// that cannot be mended is dropped, which is fatal only if play needs it.
func (b *builder) makeSafe() {
	needed := b.needed()
	for r := range len(b.Relations) {
		rules := b.Relations[r].Rules
		kept := rules[:0]
		for _, rule := range rules {
			if b.mend(&rule, needed[r]) {
				rule.order()
				kept = append(kept, rule)
			}
		}
		b.Relations[r].Rules = kept
	}
}

// binders gives for each variable the first literal that binds it, or -1.
func (r *Rule) binders() []int {
	first := slices.Repeat([]int{-1}, len(r.Vars))
	for i, literal := range slices.Backward(r.Body) {
		if literal.Test == Holds {
			EachVar(literal.Args, func(v int) { first[v] = i })
		}
	}
	return first
}

// order moves each test down to just after the last literal that it waits for.
func (r *Rule) order() {
	if !slices.ContainsFunc(r.Body, func(l Literal) bool { return l.Test != Holds }) {
		return
	}
	type placed struct {
		Literal
		place int
	}
	binders, body := r.binders(), make([]placed, len(r.Body))
	for i, literal := range r.Body {
		body[i] = placed{literal, 2 * i}
		if literal.Test != Holds {
			EachVar(literal.Args, func(v int) { body[i].place = max(body[i].place, 2*binders[v]+1) })
		}
	}
	slices.SortStableFunc(body, func(a, b placed) int { return cmp.Compare(a.place, b.place) })
	for i := range body {
		r.Body[i] = body[i].Literal
	}
}

// mend reports a rule's unsafe variables, and whether it is safe now. Two
// kinds are read as every prover reads them: an unbound role in legal, goal or sees
// is each role, and a variable that only one "not" holds means "there is none".
func (b *builder) mend(rule *Rule, needed bool) bool {
	binders := rule.binders()
	if !slices.Contains(binders, -1) {
		return true
	}
	literals := append([]Literal{rule.Head}, rule.Body...)
	first, last := slices.Repeat([]int{-1}, len(binders)), make([]int, len(binders))
	for i, literal := range literals {
		EachVar(literal.Args, func(v int) {
			if last[v] = i; first[v] < 0 {
				first[v] = i
			}
		})
	}
	safe, open := true, map[int]bool{}
	for v, binder := range binders {
		if binder >= 0 {
			continue
		}
		name, literal, severity := Clip(rule.Vars[v]), literals[first[v]], Tolerated
		switch head := rule.Head; {
		case head.Relation.takesRole() && head.Args[0].IsVar() && head.Args[0].Var == v:
			rule.Body = append(rule.Body, Literal{Relation: Role, Args: head.Args[:1], Pos: head.Pos})
			binders[v] = len(rule.Body) - 1
		case literal.Test == Fails && first[v] == last[v]:
			open[first[v]-1] = true
		default:
			safe, severity = false, fatalIf(needed)
		}
		switch {
		case first[v] == 0:
			b.found.add(severity, literal.Pos, "unsafe variable %s in the head of %s: no positive condition binds it", name, b.title(literal.Relation))
		case literal.Test == Fails:
			b.found.add(severity, literal.Pos, "unsafe variable %s under not: no positive condition binds it", name)
		default:
			b.found.add(severity, literal.Pos, "unsafe variable %s in distinct: no positive condition binds it", name)
		}
	}
	if !safe {
		return false
	}
	for i := range rule.Body {
		if open[i] {
			b.closeNegation(&rule.Body[i], rule.Vars, binders)
		}
	}
	*rule = NewRule(rule.Head, rule.Body, rule.Vars)
	return true
}

// closeNegation moves a negated atom to a relation over its bound variables alone.
func (b *builder) closeNegation(negation *Literal, names []string, binders []int) {
	atom := *negation
	atom.Test = Holds
	bound := slices.DeleteFunc(literalFormula(atom).vars, func(v int) bool { return binders[v] < 0 })
	some := Literal{Relation: b.invent("some", len(bound)), Args: VarExprs(bound), Pos: atom.Pos}
	b.addRule(NewRule(some, []Literal{atom}, names))
	*negation = some
	negation.Test = Fails
}
