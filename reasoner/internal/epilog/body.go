package epilog

import (
	"cmp"
	"strconv"

	"throng/internal/infix"
)

// setting is where a rule is asked.
type setting struct {
	// stateless is set under init, which is asked in the empty state.
	stateless bool
	// ordered is above 0 where only the first answer counts, and says through
	// how many more views that order is followed.
	ordered int
}

// A body lowers one rule's conditions from left to right.
type body struct {
	*lowering
	setting
	pos   infix.Pos
	bound names
	// lastUse is the last condition that mentions each variable; the head comes after all.
	lastUse map[string]int
	at, end int
	parts   []literal
	// impossible is set once a condition can never hold.
	impossible bool
}

// lowerBody lowers conditions, given the variables in known. The variables of
// results must be bound at the end. It returns false if the rule cannot hold.
func (l *lowering) lowerBody(in setting, pos infix.Pos, known, conditions, results []*infix.Term) ([]literal, bool) {
	b := &body{lowering: l, setting: in, pos: pos, bound: namesOf(known...), lastUse: map[string]int{}, end: len(conditions)}
	for i, condition := range append(with(conditions), compound("", results...)) {
		for _, v := range variables(condition) {
			b.lastUse[v.Name] = i
		}
	}
	for ; b.at < b.end && !b.impossible; b.at++ {
		condition := conditions[b.at]
		b.impossible = !l.afford(size(condition), condition.Pos)
		b.lower(condition)
	}
	if _, unbound := b.bound.split(results...); !b.impossible && len(unbound) > 0 {
		if v := unbound[0]; v.Pos == (infix.Pos{}) {
			l.fail(pos, "this rule leaves part of its answer unbound, and its caller needs a value")
		} else {
			l.fail(v.Pos, "nothing binds the variable %s: it needs a condition without ~ that gives it a value", show(v))
		}
		return nil, false
	}
	return b.parts, !b.impossible
}

// lowerRule adds a clause, unless it cannot hold.
func (l *lowering) lowerRule(in setting, head literal, conditions []*infix.Term) {
	if parts, possible := l.lowerBody(in, head.pos, head.args[:head.given], conditions, head.args); possible {
		l.define(head, parts...)
	}
}

func (b *body) lower(t *infix.Term) {
	switch {
	case b.impossible:
	case t.Is(infix.Not):
		b.negation(t)
	case t.Is(infix.Or):
		inputs, free := b.bound.split(t)
		b.add(b.auxiliary("either", t.Pos, inputs, b.stillUsed(free), t.Args...))
	case isVariable(t) && !b.bound[t.Name]:
		b.fail(cmp.Or(t.Pos, b.pos), "the variable %s is a condition, but nothing has bound it", show(t))
	case isBuiltIn(t):
		b.builtIn(t)
	default:
		if isVariable(t) {
			b.warn(t.Pos, "the variable %s is a condition, and is looked up only in the state", show(t))
		}
		if atom, possible := b.atom(t); possible {
			b.add(atom)
		} else {
			b.impossible = true
		}
	}
}

func (b *body) add(part literal) {
	b.parts = append(b.parts, part)
	if !part.negated {
		b.bound.add(part.args...)
	}
}

func (b *body) stillUsed(vars []*infix.Term) (used []*infix.Term) {
	for _, v := range vars {
		if b.lastUse[v.Name] > b.at {
			used = append(used, v)
		}
	}
	return used
}

// auxiliary makes a relation that holds when any of the conjunctions does.
func (b *body) auxiliary(stem string, pos infix.Pos, inputs, outputs []*infix.Term, conjunctions ...*infix.Term) literal {
	head := b.newRelation(stem, len(inputs)).of(pos, with(inputs, outputs...)...)
	for _, conjunction := range conjunctions {
		b.lowerRule(setting{stateless: b.stateless}, head, conjunction.Args)
	}
	return head
}

// negation is failure: a variable that is not yet bound stands for any value.
func (b *body) negation(t *infix.Term) {
	inputs, free := b.bound.split(t)
	if later := b.stillUsed(free); len(later) > 0 {
		b.warn(t.Pos, "%s is not yet bound, so this condition asks that there be no such %[1]s at all", show(later[0]))
	}
	only := t.Args[0].Args[0]
	simple := len(free) == 0 && len(t.Args[0].Args) == 1 && only.Kind == infix.Symbol && !isBuiltIn(only)
	if !simple {
		b.add(not(b.auxiliary("some", t.Pos, inputs, nil, t.Args[0])))
	} else if atom, possible := b.atom(only); possible {
		b.add(not(atom))
	}
}

// atom looks a condition up in the state or in the sheet.
func (b *body) atom(t *infix.Term) (atom literal, possible bool) {
	if isVariable(t) || !b.defined[t.Name] && t.Name != sameView.name {
		return b.truth.of(t.Pos, t), !b.stateless
	}
	if len(b.rulesOf(signatureOf(t))) == 0 {
		b.warn(t.Pos, "%s never holds: the sheet defines %s, but not as a view of arity %d", show(t), t.Name, len(t.Args))
		return literal{}, false
	}
	_, free := b.bound.split(t)
	wanted, in := b.stillUsed(free), b.setting
	if in.ordered--; in.ordered < 0 || b.at < b.end-1 || len(wanted) == 0 {
		in.ordered = 0
	}
	return b.callView(in, t, b.bound, namesOf(wanted...)), true
}

func (b *body) builtIn(t *infix.Term) {
	switch t.Name {
	case "true":
	case "false":
		b.impossible = true
	case "distinct":
		if b.bound.covers(t) {
			b.parts = append(b.parts, b.distinct.of(t.Pos, t.Args...))
			return
		}
		same := &infix.Term{Name: sameView.name, Args: t.Args, Pos: t.Pos}
		b.negation(operator(infix.Not, t.Pos, operator(infix.And, t.Pos, same)))
	case "countofall":
		b.count(t)
	default:
		b.arithmetic(t)
	}
}

func (b *body) arithmetic(t *infix.Term) {
	inputs := t.Args
	if t.Name != "leq" {
		inputs = inputs[:len(inputs)-1]
	}
	if _, free := b.bound.split(inputs...); len(free) > 0 {
		b.warn(t.Pos, "%s never holds, because %s is not yet bound", show(t), show(free[0]))
		b.impossible = true
		return
	}
	// A long sum is a chain of short ones, whose tables are far smaller.
	args := t.Args
	for len(args) > 3 {
		partial := fresh("sum" + strconv.Itoa(len(b.tables)))
		b.add(b.newTable(t.Name, t.Pos).of(t.Pos, args[0], args[1], partial))
		if !b.afford(len(args), t.Pos) {
			return
		}
		args = with([]*infix.Term{partial}, args[2:]...)
	}
	b.add(b.newTable(t.Name, t.Pos).of(t.Pos, args...))
}
