// Package infix reads and writes the notation that Epilog, infix GDL and their
// match messages share. It knows the syntax, and nothing of what it means.
package infix

import (
	"slices"
	"strings"
)

// Pos is a place in the text. Both count from 1.
type Pos struct{ Line, Column int32 }

// Kind tells terms apart.
type Kind uint8

const (
	// Symbol is a constant, or a compound if it has arguments. A string is a
	// constant whose name includes its quotes.
	Symbol Kind = iota
	Variable
	// List is [a,b], with the items as arguments.
	List
	// Operator is one of the names below. A run of one infix operator, such as
	// a & b & c, is a single term.
	Operator
)

// The operators.
const (
	Operation  = "::"
	Rule       = ":-"
	Definition = ":="
	Transition = "==>"
	Or         = "|"
	And        = "&"
	Not        = "~"
	Distinct   = "#"
	Cons       = "!"
)

// precedence lists the operators, loosest first.
var precedence = []string{Operation, Rule, Definition, Transition, Or, And, Not, Distinct, Cons}

// Term is a sentence or any part of one.
type Term struct {
	Kind Kind
	Name string
	Args []*Term
	Pos  Pos
}

// Is reports whether the term applies this operator.
func (t *Term) Is(operator string) bool { return t.Kind == Operator && t.Name == operator }

// Walk visits the term and all below it, parents first.
func (t *Term) Walk(visit func(*Term)) {
	visit(t)
	for _, arg := range t.Args {
		arg.Walk(visit)
	}
}

// String writes the term so that ParseTerm reads it back.
func (t *Term) String() string {
	var out strings.Builder
	t.write(&out, 0)
	return out.String()
}

// write brackets the term if its operator is looser than the given level.
func (t *Term) write(out *strings.Builder, level int) {
	open, separator, shut, inner := "(", ",", ")", 0
	switch t.Kind {
	case List:
		open, shut = "[", "]"
	case Operator:
		own := slices.Index(precedence, t.Name)
		separator, inner = " "+t.Name+" ", own+1
		if own >= level {
			open, shut = "", ""
		}
		if t.Name == Not {
			open, inner = open+Not, own
		}
	default:
		if out.WriteString(t.Name); len(t.Args) == 0 {
			return
		}
	}
	out.WriteString(open)
	for i, arg := range t.Args {
		if i > 0 {
			out.WriteString(separator)
		}
		arg.write(out, inner)
	}
	out.WriteString(shut)
}
