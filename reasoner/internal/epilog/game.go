package epilog

import (
	"slices"

	"throng/internal/infix"
)

// waitingMove is what GDL has a role play while another is in control.
const waitingMove = "noop"

// orderDepth is how many views deep the first answer to goal or control is followed.
const orderDepth = 4

var top = infix.Pos{Line: 1, Column: 1}

// lowerGame defines GDL's keywords, and through them all that they call.
func (l *lowering) lowerGame() {
	l.role, l.init, l.legal, l.next = l.newKeyword("role"), l.newKeyword("init"), l.newKeyword("legal"), l.newKeyword("next")
	l.goal, l.terminal = l.newKeyword("goal"), l.newKeyword("terminal")
	l.truth, l.does, l.distinct = l.newKeyword("true"), l.newKeyword("does"), l.newKeyword("distinct")
	l.mover, l.deleted = l.newRelation("mover", 0), l.newRelation("deleted", 0)
	l.classifyViews()

	l.lowerTurns(l.lowerRoles())
	for _, r := range l.views[signature{"init", 1}] {
		l.lowerRule(setting{stateless: true}, l.init.of(r.head.Pos, r.head.Args...), r.conditions)
	}
	for _, r := range l.views[signature{"terminal", 0}] {
		l.lowerRule(setting{}, l.terminal.of(r.head.Pos), r.conditions)
	}
	l.lowerLegal()
	l.lowerGoals()
	l.lowerOperations()
	l.finishPending()
	l.checkState()
}

// placeOf returns the place of a view's first rule.
func (l *lowering) placeOf(view signature) infix.Pos {
	if rules := l.views[view]; len(rules) > 0 {
		return rules[0].head.Pos
	}
	return top
}

func (l *lowering) lowerRoles() (roles []*infix.Term) {
	seen := map[string]bool{}
	for _, r := range l.views[signature{"role", 1}] {
		role := r.head.Args[0]
		if len(r.conditions) > 0 || len(variables(role)) > 0 {
			l.fail(r.head.Pos, "role must be a plain fact, without conditions or variables")
		} else if !seen[role.String()] {
			seen[role.String()], roles = true, append(roles, role)
			l.define(l.role.of(r.head.Pos, role))
		}
	}
	if len(roles) == 0 && !l.failed {
		l.fail(top, "no role is declared")
	}
	return roles
}

// lowerTurns defines the mover. If several roles have control, it is the first of them.
func (l *lowering) lowerTurns(roles []*infix.Term) {
	view, pos := signature{"control", 1}, l.placeOf(signature{"role", 1})
	inControl := func(role *infix.Term) literal { return l.truth.of(pos, compound(view.name, role)) }
	if l.defined[view.name] {
		role := fresh("role")
		first := l.callView(setting{ordered: orderDepth}, compound(view.name, role), nil, namesOf(role))
		inControl = func(role *infix.Term) literal { return first.of(l.placeOf(view), role) }
	}
	var earlier []literal
	for _, role := range roles {
		if l.room >= 0 {
			l.define(l.mover.of(pos, role), append([]literal{inControl(role)}, earlier...)...)
			earlier = append(earlier, not(inControl(role)))
		}
	}
}

func (l *lowering) lowerLegal() {
	view := signature{"legal", 1}
	if len(l.views[view]) == 0 {
		l.fail(top, "no rule defines legal(MOVE)")
		return
	}
	pos, role, mover, move := l.placeOf(view), fresh("role"), fresh("mover"), fresh("move")
	playable := l.callView(setting{}, &infix.Term{Name: view.name, Args: []*infix.Term{move}, Pos: pos}, nil, namesOf(move))
	l.define(l.legal.of(pos, role, move), l.mover.of(pos, role), playable)
	if len(l.role.clauses) > 1 {
		l.define(l.legal.of(pos, role, compound(waitingMove)),
			l.mover.of(pos, mover), l.role.of(pos, role), l.distinct.of(pos, role, mover))
	}
}

// lowerGoals gives each role its first answer, or 0.
func (l *lowering) lowerGoals() {
	view, role, value := signature{"goal", 2}, fresh("role"), fresh("value")
	pos := l.placeOf(view)
	if len(l.views[view]) == 0 {
		l.warn(pos, "no rule defines goal(ROLE,VALUE), so every role scores 0")
		l.define(l.goal.of(pos, role, integer(0)), l.role.of(pos, role))
		return
	}
	asked := &infix.Term{Name: view.name, Args: []*infix.Term{role, value}, Pos: pos}
	first, scored := l.callView(setting{ordered: orderDepth}, asked, namesOf(role), namesOf(value)), l.newRelation("scored", 0)
	l.define(l.goal.of(pos, role, value), l.role.of(pos, role), first)
	l.define(scored.of(pos, role), l.role.of(pos, role), first)
	l.define(l.goal.of(pos, role, integer(0)), l.role.of(pos, role), not(scored.of(pos, role)))
}

// checkState reports the conditions on facts that are never in the state, and
// takes them out: one that differs only in arity from a real fact crashes ggp-base.
func (l *lowering) checkState() {
	stored := map[signature]bool{}
	for _, r := range []*relation{l.init, l.next} {
		for _, c := range r.clauses {
			if isVariable(c.head.args[0]) {
				return
			}
			stored[signatureOf(c.head.args[0])] = true
		}
	}
	if control := (signature{"control", 1}); !stored[control] && len(l.views[control]) == 0 && !l.failed {
		l.fail(l.placeOf(signature{"role", 1}), "no role is ever in control: add init(control(ROLE))")
	}
	absent := func(fact *infix.Term) bool { return !isVariable(fact) && !stored[signatureOf(fact)] }
	never, warned := l.newRelation("never", 0), map[signature]bool{}
	l.eachCall(func(c call) {
		if part := &c.body[c.index]; part.relation == l.truth && absent(part.args[0]) {
			if part.relation = never; !warned[signatureOf(part.args[0])] && !l.failed {
				warned[signatureOf(part.args[0])] = true
				l.warn(part.pos, "%s never holds: no rule defines it, and no init or effect adds it", show(part.args[0]))
			}
		}
	})
	l.deleted.clauses = slices.DeleteFunc(l.deleted.clauses, func(c *clause) bool { return absent(c.head.args[0]) })
}

func (l *lowering) eachCall(visit func(call)) {
	for _, r := range l.relations {
		for _, c := range r.clauses {
			for i := range c.body {
				visit(call{c, i})
			}
		}
	}
}
