// Package term holds ground terms as text, the form in which facts, moves and
// roles pass between packages.
package term

import (
	"errors"
	"fmt"
	"strings"
)

// MaxDepth is the deepest nesting of parentheses that any reader accepts.
const MaxDepth = 1000

// Term is a ground term in canonical KIF: folded case, single spaces, and no
// parentheses round a bare name, as in "(mark 1 2)" or "noop". Two terms are
// the same exactly when their strings are equal.
type Term string

// New returns the term with this name and these arguments.
func New(name string, args ...Term) Term {
	if len(args) == 0 {
		return Term(name)
	}
	text := append([]byte{'('}, name...)
	for _, arg := range args {
		text = append(append(text, ' '), arg...)
	}
	return Term(append(text, ')'))
}

// Name returns the constant itself, or the name at the head of a compound.
func (t Term) Name() string {
	name, _, _ := strings.Cut(strings.TrimPrefix(string(t), "("), " ")
	return name
}

// Args returns a compound's arguments, or nil for a constant.
func (t Term) Args() []Term {
	items, err := Split(string(t))
	if err != nil || len(items) == 0 {
		return nil
	}
	args := make([]Term, len(items)-1)
	for i, item := range items[1:] {
		args[i] = Term(item)
	}
	return args
}

// Fold returns the spelling of a symbol by which it is compared. Only ASCII
// letters fold, so that bytes in any other encoding stay as they are.
func Fold(symbol string) string {
	folded := []byte(symbol)
	for i, c := range folded {
		if 'A' <= c && c <= 'Z' {
			folded[i] = c + 'a' - 'A'
		}
	}
	return string(folded)
}

// Parse reads one ground term in KIF, in any case and spacing.
func Parse(text string) (Term, error) {
	t, rest, err := parse(text, 0)
	if err == nil && skipSpace(rest) != "" {
		err = errors.New("text follows the term")
	}
	if err != nil {
		return "", fmt.Errorf("cannot read %.60q as a term: %w", text, err)
	}
	return t, nil
}

func parse(text string, depth int) (t Term, rest string, err error) {
	token, rest := nextToken(text)
	switch {
	case token == "":
		return "", "", errors.New("it ends too soon")
	case token == ")":
		return "", "", errors.New("unexpected )")
	case token[0] == '?':
		return "", "", fmt.Errorf("%.60s is a variable", token)
	case token != "(":
		return Term(Fold(token)), rest, nil
	case depth == MaxDepth:
		return "", "", errTooDeep
	}
	if head, _ := nextToken(rest); head == "(" {
		return "", "", errors.New("a name must follow (")
	}
	name, rest, err := parse(rest, depth+1)
	var args []Term
	for err == nil {
		if token, after := nextToken(rest); token == ")" {
			return New(string(name), args...), after, nil
		}
		t, rest, err = parse(rest, depth+1)
		args = append(args, t)
	}
	return "", "", err
}
