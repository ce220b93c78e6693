package epilog

import (
	"slices"

	"throng/internal/infix"
)

// A relation is one of the translated game's. It has no name until it is emitted.
type relation struct {
	// stem is what its name starts with, or for a keyword all of it.
	stem    string
	keyword bool
	clauses []*clause
	// given counts the leading arguments that every caller binds. The relation
	// is right only for values that a caller can pass.
	given int
	// callers is filled once all rules are lowered, and only if it matters.
	callers []call
	// table is set for a sum, a comparison or the range of a count.
	table *table
}

type literal struct {
	*relation
	args    []*infix.Term
	negated bool
	pos     infix.Pos
}

// A clause is a GDL rule, but for variables that only its callers bind.
type clause struct {
	head literal
	body []literal
	// inPlay is set if the clause matters only in states where play goes on.
	inPlay bool
	// watches is set if the clause detects overflows in another, whose callers it shares.
	watches *clause
}

// A call is one literal of a clause's body.
type call struct {
	*clause
	index int
}

func (c call) literal() literal { return c.body[c.index] }

func (r *relation) of(pos infix.Pos, args ...*infix.Term) literal {
	return literal{relation: r, args: args, pos: pos}
}

func not(l literal) literal {
	l.negated = !l.negated
	return l
}

func with(args []*infix.Term, more ...*infix.Term) []*infix.Term { return slices.Concat(args, more) }

// lowering is the translation of one sheet.
type lowering struct {
	*source
	*reporter
	relations []*relation
	// pending holds the work of defining relations that have been called.
	pending []func()

	role, init, truth, does, next, legal, goal, terminal, distinct *relation
	// mover holds the role whose turn it is, and deleted the facts that its move deletes.
	mover, deleted *relation

	// modal holds the views whose meaning depends on which arguments a call
	// binds, and stateful those that read the state.
	modal, stateful map[signature]bool
	instances       map[string]*relation
	operations      map[signature]*relation
	warnedMoves     map[signature]bool
	tables          []*table
	counts          []*count
}

func (l *lowering) newRelation(stem string, given int) *relation {
	r := &relation{stem: stem, given: given}
	l.relations = append(l.relations, r)
	return r
}

func (l *lowering) newKeyword(name string) *relation {
	r := l.newRelation(name, 0)
	r.keyword = true
	return r
}

func (l *lowering) define(head literal, body ...literal) *clause {
	c := &clause{head: head, body: body}
	cost := 1 + size(head.args...)
	for _, part := range body {
		cost += 1 + size(part.args...)
	}
	if l.afford(cost, head.pos) {
		head.clauses = append(head.clauses, c)
	}
	return c
}

// finishPending defines every relation that has been called.
func (l *lowering) finishPending() {
	for ; len(l.pending) > 0 && l.room >= 0; l.pending = l.pending[1:] {
		l.pending[0]()
	}
}
