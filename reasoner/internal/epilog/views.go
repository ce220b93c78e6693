package epilog

import (
	"fmt"
	"slices"
	"strconv"

	"throng/internal/infix"
)

// sameView holds of two terms that unify. No author can write its name.
var (
	sameView  = signature{"#same", 2}
	sameRules = []*rule{{head: compound(sameView.name, variable("X"), variable("X"))}}
)

func (l *lowering) rulesOf(view signature) []*rule {
	if view == sameView {
		return sameRules
	}
	return l.views[view]
}

// classifyViews finds the modal and the stateful views.
func (l *lowering) classifyViews() {
	l.modal, l.stateful = map[signature]bool{sameView: true}, map[signature]bool{}
	// A view is modal if it passes an unbound variable of its head to one that is.
	passedBy, calledBy := map[signature][]signature{}, map[signature][]signature{}
	for view, rules := range l.views {
		for _, r := range rules {
			unbound := namesOf(r.head)
			for _, condition := range r.conditions {
				eachAtom(condition, func(atom *infix.Term) {
					calledBy[signatureOf(atom)] = append(calledBy[signatureOf(atom)], view)
					l.stateful[view] = l.stateful[view] || !l.defined[atom.Name]
				})
				passed, _ := unbound.split(condition)
				if len(passed) > 0 && (condition.Kind != infix.Symbol || isBuiltIn(condition)) {
					l.modal[view] = true
				} else if len(passed) > 0 {
					passedBy[signatureOf(condition)] = append(passedBy[signatureOf(condition)], view)
				}
				for _, v := range passed {
					delete(unbound, v.Name)
				}
			}
			l.modal[view] = l.modal[view] || len(unbound) > 0
		}
	}
	spread(l.modal, passedBy)
	spread(l.stateful, calledBy)
}

// eachAtom visits what a condition looks up in the state or the sheet.
func eachAtom(t *infix.Term, visit func(*infix.Term)) {
	switch {
	case t.Kind == infix.Operator:
		for _, part := range t.Args {
			eachAtom(part, visit)
		}
	case signatureOf(t) == signature{"countofall", 3}:
		eachAtom(t.Args[1], visit)
	case !isBuiltIn(t):
		visit(t)
	}
}

// spread marks all that can be reached from what is marked.
func spread(marked map[signature]bool, edges map[signature][]signature) {
	var queue []signature
	for s, on := range marked {
		if on {
			queue = append(queue, s)
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		for _, s := range edges[queue[0]] {
			if !marked[s] {
				marked[s], queue = true, append(queue, s)
			}
		}
	}
}

// A pattern is the shape of a call: its inputs stand for what the caller has
// bound, and its outputs for the variables whose values the caller wants.
type pattern struct {
	atom            *infix.Term
	inputs, outputs []*infix.Term
}

// callView returns the literal for a call. Most views become one relation; a
// modal one becomes one for each pattern in which it is called.
func (l *lowering) callView(in setting, atom *infix.Term, bound, wanted names) literal {
	view, args := signatureOf(atom), atom.Args
	in.stateless = in.stateless && l.stateful[view]
	if view == (signature{"role", 1}) {
		return l.role.of(atom.Pos, args...)
	}
	shape := pattern{outputs: freshList("out", view.arity)}
	shape.atom = compound(view.name, shape.outputs...)
	if l.modal[view] || in.ordered > 0 {
		shape, args = patternOf(atom, bound, wanted)
	}
	key := fmt.Sprint(in, shape.atom)
	if l.instances[key] == nil {
		r := l.newRelation(view.name, len(shape.inputs))
		l.instances[key] = r
		l.pending = append(l.pending, func() { l.defineView(in, r, shape) })
	}
	return l.instances[key].of(atom.Pos, args...)
}

// patternOf also returns the call's own terms for the inputs and outputs.
func patternOf(atom *infix.Term, bound, wanted names) (shape pattern, args []*infix.Term) {
	var results []*infix.Term
	free := map[string]*infix.Term{}
	shape.atom = compound(atom.Name, mapTerms(atom.Args, func(t *infix.Term) *infix.Term {
		switch {
		case t.Kind == infix.Symbol && (len(t.Args) == 0 || !bound.covers(t)):
			return nil
		case bound.covers(t):
			input := fresh("in" + strconv.Itoa(len(args)+1))
			shape.inputs, args = append(shape.inputs, input), append(args, t)
			return input
		case free[t.Name] != nil:
		case wanted[t.Name]:
			free[t.Name] = fresh("out" + strconv.Itoa(len(results)+1))
			shape.outputs, results = append(shape.outputs, free[t.Name]), append(results, t)
		default:
			free[t.Name] = fresh("any" + strconv.Itoa(len(free)+1))
		}
		return free[t.Name]
	})...)
	return shape, append(args, results...)
}

// defineView lowers the rules that match a pattern.
func (l *lowering) defineView(in setting, r *relation, shape pattern) {
	var matches []rule
	for _, source := range l.rulesOf(signatureOf(shape.atom)) {
		if u := l.newUnifier(source.head.Pos); u.unify(shape.atom, source.head) {
			head := &infix.Term{Args: u.apply(with(shape.inputs, shape.outputs...)...), Pos: source.head.Pos}
			matches = append(matches, rule{head, u.apply(source.conditions...)})
		}
	}
	if in.ordered > 0 && len(matches) > 1 {
		if slices.ContainsFunc(matches, func(m rule) bool { return len(m.conditions) > 0 || len(variables(m.head)) > 0 }) {
			l.defineInOrder(in, r, shape, matches)
			return
		}
		seen := map[string]bool{}
		matches = slices.DeleteFunc(matches, func(fact rule) (repeated bool) {
			inputs := compound("", fact.head.Args[:r.given]...).String()
			repeated, seen[inputs] = seen[inputs], true
			return repeated
		})
	}
	for _, m := range matches {
		l.lowerRule(in, r.of(m.head.Pos, m.head.Args...), m.conditions)
	}
}

// defineInOrder lets a rule answer only if no earlier one does.
func (l *lowering) defineInOrder(in setting, r *relation, shape pattern, rules []rule) {
	answer, overruled := l.newRelation(r.stem+"_by_rule", r.given), l.newRelation(r.stem+"_overruled", r.given)
	after := l.newRelation(r.stem+"_next_rule", 0)
	pos := rules[0].head.Pos
	for i, m := range rules {
		l.lowerRule(in, answer.of(m.head.Pos, with(m.head.Args, integer(i+1))...), m.conditions)
		if i > 0 {
			l.define(after.of(pos, integer(i), integer(i+1)))
		}
	}
	this, later, args := fresh("rule"), fresh("later"), with(shape.inputs, shape.outputs...)
	answers := answer.of(pos, with(args, this)...)
	thisOverruled, laterOverruled := overruled.of(pos, with(shape.inputs, this)...), overruled.of(pos, with(shape.inputs, later)...)
	l.define(laterOverruled, after.of(pos, this, later), answers)
	l.define(laterOverruled, after.of(pos, this, later), thisOverruled)
	l.define(r.of(pos, args...), answers, not(thisOverruled))
}
