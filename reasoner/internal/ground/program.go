// Package ground turns rules with variables into rules without.
//
// Static relations are evaluated exactly and folded away. The atoms that can
// ever hold are then found by a fixed point in which negations of changing
// atoms are taken to be true; base and input are not consulted, since real
// sheets get them wrong. Last, each rule is instantiated over those atoms, with
// one auxiliary relation for each group of variables that its head lacks. A
// relation that turns out to be large is grounded only where rules ask about it,
// by rules that are first rewritten to ask less; see newPlan.
package ground

import (
	"bufio"
	"fmt"
	"io"

	"throng/internal/term"
	"throng/reasoner/internal/grow"
)

// Atom numbers a ground atom.
type Atom int32

// Never is an atom without rules.
const Never Atom = 0

// Literal is an atom or its negation.
type Literal int32

func positive(a Atom) Literal { return Literal(a << 1) }

// Atom returns the atom that the literal tests.
func (l Literal) Atom() Atom { return Atom(l >> 1) }

// Negated reports whether the atom must not hold.
func (l Literal) Negated() bool { return l&1 == 1 }

// Program is a game without variables. Its rules are stratified, and may be recursive.
type Program struct {
	Atoms int
	// Heads holds each rule's head; see Body.
	Heads    []Atom
	Facts    []Fact
	Roles    []Role
	Terminal Atom
	// Exclusive reports whether two facts are known never to hold together. It may be nil.
	Exclusive func(a, b term.Term) bool

	bodyEnds []int32
	literals []Literal
	name     func(Atom) string
}

// Fact is something that may be true in a state.
type Fact struct {
	Term       term.Term
	Initial    bool
	True, Next Atom
}

// Role lists the moves, goals and percepts that a role may have.
type Role struct {
	Name            term.Term
	Chance          bool
	Moves           []Move
	Goals, Percepts []Outcome
}

// Move is a move that may be legal.
type Move struct {
	Term        term.Term
	Does, Legal Atom
}

// Outcome is a percept, or a goal value as the rules spell it.
type Outcome struct {
	Term  term.Term
	Holds Atom
}

// Body returns the conditions of a rule.
func (p *Program) Body(rule int) []Literal {
	if rule == 0 {
		return p.literals[:p.bodyEnds[0]]
	}
	return p.literals[p.bodyEnds[rule-1]:p.bodyEnds[rule]]
}

func (p *Program) addRule(head Atom, body []Literal) {
	p.Heads = grow.Append(p.Heads, head)
	p.literals = grow.Append(p.literals, body...)
	p.bodyEnds = grow.Append(p.bodyEnds, int32(len(p.literals)))
}

// Write prints the program as KIF that defines the same game.
func (p *Program) Write(w io.Writer) error {
	out := bufio.NewWriter(w)
	for _, role := range p.Roles {
		fmt.Fprintf(out, "(role %s)\n", role.Name)
	}
	for _, fact := range p.Facts {
		if fact.Initial {
			fmt.Fprintf(out, "(init %s)\n", fact.Term)
		}
	}
	for rule, head := range p.Heads {
		fmt.Fprintf(out, "(<= %s", p.name(head))
		for _, literal := range p.Body(rule) {
			if literal.Negated() {
				fmt.Fprintf(out, " (not %s)", p.name(literal.Atom()))
			} else {
				fmt.Fprintf(out, " %s", p.name(literal.Atom()))
			}
		}
		fmt.Fprintln(out, ")")
	}
	return out.Flush()
}
