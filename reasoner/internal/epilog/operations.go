package epilog

import (
	"cmp"
	"maps"
	"slices"

	"throng/internal/infix"
)

// Each operation becomes a relation that holds of the calls that a move makes
// to it. An addition is then a next rule, and a deletion bars the frame rule.

// operationLowering lowers the operations that legal moves can set off.
type operationLowering struct {
	*lowering
	// certain holds the effects that every move has, by effectKey, and whether
	// each is still to be lowered.
	certain map[string]bool
}

func (l *lowering) lowerOperations() {
	o := &operationLowering{lowering: l}
	moves, complete := l.findMoves()
	if complete {
		o.certain = l.certainEffects(moves)
	} else {
		moves = slices.SortedFunc(maps.Keys(l.heads), func(a, b signature) int {
			return cmp.Or(cmp.Compare(a.name, b.name), a.arity-b.arity)
		})
	}
	pos, role := l.placeOf(signature{"legal", 1}), fresh("role")
	for _, move := range moves {
		args := freshList("x", move.arity)
		played := []literal{l.does.of(pos, role, compound(move.name, args...))}
		if move == (signature{waitingMove, 0}) {
			played = append(played, l.mover.of(pos, role))
		}
		l.define(o.called(move, pos).of(pos, args...), played...)
	}
	if !complete {
		known, move := l.newRelation("operation", 0), fresh("move")
		for _, s := range moves {
			args := freshList("x", s.arity)
			l.define(known.of(pos, compound(s.name, args...)), o.called(s, pos).of(pos, args...))
		}
		l.define(l.next.of(pos, move), l.mover.of(pos, role), l.does.of(pos, role, move), not(known.of(pos, move)))
	}
}

// called returns the relation that holds of an operation's calls.
func (o *operationLowering) called(operation signature, pos infix.Pos) *relation {
	if o.operations[operation] == nil {
		o.operations[operation] = o.newRelation("do_"+operation.name, 0)
		o.pending = append(o.pending, func() {
			for _, c := range o.changes[operation] {
				o.lowerChange(c)
			}
			o.storeUnmatched(operation, pos)
		})
	}
	return o.operations[operation]
}

// storeUnmatched adds to the state each call that no head matches.
func (o *operationLowering) storeUnmatched(operation signature, pos infix.Pos) {
	heads, calls, args := o.heads[operation], o.operations[operation], freshList("x", operation.arity)
	if slices.ContainsFunc(heads, isGeneral) {
		return
	}
	conditions := []literal{calls.of(pos, args...)}
	if len(heads) > 0 {
		matched := o.newRelation("matched_"+operation.name, 0)
		for _, head := range heads {
			o.define(matched.of(head.Pos, head.Args...), calls.of(head.Pos, head.Args...))
		}
		conditions = append(conditions, not(matched.of(pos, args...)))
	}
	o.define(o.next.of(pos, compound(operation.name, args...)), conditions...)
}

func (o *operationLowering) lowerChange(c *change) {
	var always, sometimes []*infix.Term
	for _, effect := range c.effects {
		key := o.effectKey(c, effect)
		if due, certain := o.certain[key]; !certain {
			sometimes = append(sometimes, effect)
		} else if due {
			always, o.certain[key] = append(always, effect), false
		}
	}
	o.lowerEffects(nil, c.conditions, always)
	o.lowerEffects(c.head, c.conditions, sometimes)
}

// lowerEffects makes effects follow from conditions and from a call of the head, if there is one.
func (o *operationLowering) lowerEffects(head *infix.Term, conditions, effects []*infix.Term) {
	if len(effects) == 0 {
		return
	}
	var known []*infix.Term
	var cause []literal
	if head != nil {
		known, cause = head.Args, []literal{o.operations[signatureOf(head)].of(head.Pos, head.Args...)}
	}
	parts, possible := o.lowerBody(setting{}, effects[0].Pos, known, conditions, effects)
	if cause = append(cause, parts...); !possible {
		return
	}
	if len(effects) > 1 && len(parts) > 0 {
		shared := o.newRelation("change", 0).of(effects[0].Pos, variables(effects...)...)
		o.define(shared, cause...).inPlay = true
		cause = []literal{shared}
	}
	for _, effect := range effects {
		result := o.next.of(effect.Pos, effect)
		switch {
		case effect.Is(infix.Not):
			result = o.deleted.of(effect.Pos, effect.Args[0])
		case len(o.heads[signatureOf(effect)]) > 0:
			result = o.called(signatureOf(effect), effect.Pos).of(effect.Pos, effect.Args...)
		case o.defined[effect.Name]:
			o.warn(effect.Pos, "%s is added to the state, but no condition can see it, because the sheet defines %s", show(effect), effect.Name)
		}
		o.define(result, cause...).inPlay = true
	}
}

// effectKey names an effect that does not depend on the arguments of its
// operation, and is empty for any other.
func (l *lowering) effectKey(c *change, effect *infix.Term) string {
	whole := compound("", with(c.conditions, effect)...)
	if !l.afford(size(whole, c.head), effect.Pos) || !isGeneral(c.head) {
		return ""
	}
	if shared, _ := namesOf(c.head).split(whole); len(shared) > 0 {
		return ""
	}
	return whole.String()
}

// certainEffects finds the effects that follow whichever move is played. They
// need not wait for the move, which is what lets the compiler see that turns
// alternate and that a step counter always advances.
func (l *lowering) certainEffects(moves []signature) map[string]bool {
	reachedBy, certain := map[string]int{}, map[string]bool{}
	for _, move := range moves {
		keys, seen := map[string]bool{}, map[signature]bool{move: true}
		for queue := []signature{move}; len(queue) > 0 && l.room >= 0; queue = queue[1:] {
			for _, c := range l.changes[queue[0]] {
				for _, effect := range c.effects {
					keys[l.effectKey(c, effect)] = true
					if s := signatureOf(effect); len(c.conditions) == 0 && isGeneral(c.head) && !seen[s] {
						seen[s], queue = true, append(queue, s)
					}
				}
			}
		}
		for key := range keys {
			if reachedBy[key]++; key != "" && reachedBy[key] == len(moves) {
				certain[key] = true
			}
		}
	}
	return certain
}

// addFrame keeps every fact that is not deleted.
func (l *lowering) addFrame() {
	fact := fresh("fact")
	kept := []literal{l.truth.of(top, fact)}
	if len(l.deleted.clauses) > 0 {
		kept = append(kept, not(l.deleted.of(top, fact)))
	}
	l.define(l.next.of(top, fact), kept...)
}
