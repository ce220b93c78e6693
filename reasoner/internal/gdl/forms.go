package gdl

import (
	"bytes"
	"strings"
	"unicode/utf8"
)

// These warnings are about forms that we read and other players may not.

func warnOfEncoding(saved []byte, text string, found *faults) {
	wide := bytes.IndexByte(saved, 0) >= 0 && !strings.Contains(text, "\x00")
	switch {
	case wide:
		found.add(Warning, start, "the sheet is saved as UTF-16 or UTF-32, which other players may not read: save it as UTF-8")
		return
	case bytes.HasPrefix(saved, []byte("\ufeff")):
		found.add(Warning, start, "the sheet starts with a byte-order mark, which other players may take for a symbol")
	}
	if bytes.Count(saved, []byte("\r")) > bytes.Count(saved, []byte("\r\n")) {
		found.add(Warning, start, "lines end in a bare CR, so other players may read a comment on past its line")
	}
	pos := start
	for i, r := range text {
		if r == utf8.RuneError && !strings.HasPrefix(text[i:], string(utf8.RuneError)) {
			found.add(Warning, pos, "the byte 0x%02x is not UTF-8, so other players may not read the sheet", text[i])
			return
		}
		if pos.Column++; r == '\n' {
			pos = Pos{pos.Line + 1, 1}
		}
	}
}

// formChecker reports each name once for each kind of fault.
type formChecker struct {
	*builder
	warned map[[2]string]bool
	// spellings, relations and functions hold each name's first use.
	spellings, relations, functions map[string]*Node
}

func (b *builder) warnOfForms() {
	c := formChecker{b, map[[2]string]bool{}, map[string]*Node{}, map[string]*Node{}, map[string]*Node{}}
	for i := range b.sheet.sentences {
		sentence := &b.sheet.sentences[i]
		head, body := splitRule(sentence)
		c.atom(head)
		for j := range body {
			c.condition(&body[j])
		}
		if _, prefix := b.sheet.dialect.(kif); prefix {
			c.letters(sentence)
		}
	}
}

func (c *formChecker) once(n *Node, format string, args ...any) {
	if key := [2]string{fold(n.Name), format}; !c.warned[key] {
		c.warned[key] = true
		c.found.add(Warning, n.Pos, format, args...)
	}
}

func (c *formChecker) letters(sentence *Node) {
	variables := map[string]*Node{}
	sentence.walk(func(n *Node) {
		name, firsts := fold(n.Name), c.spellings
		if n.Variable {
			firsts = variables
		}
		switch first := firsts[name]; {
		case first == nil:
			firsts[name] = n
		case first.Name != n.Name:
			c.once(n, "%s differs only in case from %s on line %d: they are one name here, and two for some players",
				Clip(n.Name), Clip(first.Name), first.Pos.Line)
		}
		if n.Bracketed && name != "or" && name != "and" && name != "<=" {
			c.once(n, "(%s) is read as %[1]s: a name without arguments needs no parentheses", Clip(n.Name))
		}
	})
}

func (c *formChecker) condition(n *Node) {
	_, prefix := c.sheet.dialect.(kif)
	switch name := fold(n.Name); {
	case name == "distinct":
		c.terms(n.Args)
		return
	case name == "and" && !c.definesAnd:
		if prefix {
			c.found.add(Warning, n.Pos, "and is not standard GDL: a rule's conditions must all hold anyway")
		}
	case name == "not":
		if len(n.Args) != 1 || !prefix {
			break
		}
		if inner := fold(n.Args[0].Name); inner == "distinct" || inner == "or" || inner == "not" {
			c.found.add(Warning, n.Pos, "(not (%s …)) is not standard GDL, where not takes a plain atom", inner)
		}
	case name == "or":
		if len(n.Args) == 0 {
			c.found.add(Warning, n.Pos, "an or without branches never holds")
		}
	default:
		c.atom(n)
		return
	}
	for i := range n.Args {
		c.condition(&n.Args[i])
	}
}

func (c *formChecker) atom(n *Node) {
	if !reserved[fold(n.Name)] {
		c.arity(n, c.relations, "relations")
	}
	c.terms(n.Args)
}

func (c *formChecker) terms(nodes []Node) {
	for i := range nodes {
		if n := &nodes[i]; len(n.Args) > 0 {
			c.arity(n, c.functions, "kinds of term")
			c.terms(n.Args)
		}
	}
}

func (c *formChecker) arity(n *Node, firsts map[string]*Node, things string) {
	switch first := firsts[fold(n.Name)]; {
	case n.Pos == Pos{}:
	case first == nil:
		firsts[fold(n.Name)] = n
	case len(first.Args) != len(n.Args):
		c.once(n, "%s has %s here and %d on line %d, which makes two unrelated %s",
			Clip(n.Name), arguments(len(n.Args)), len(first.Args), first.Pos.Line, things)
	}
}
