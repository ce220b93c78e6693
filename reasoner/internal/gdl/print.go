package gdl

import (
	"encoding/binary"
	"strconv"
	"strings"
)

// reserved holds the names that other readers know only in lower case.
var reserved = map[string]bool{
	"role": true, "init": true, "true": true, "does": true, "next": true, "legal": true, "goal": true,
	"terminal": true, "base": true, "input": true, "not": true, "or": true, "distinct": true,
	"sees": true, chanceRole: true,
}

// KIF writes the sheet as standard GDL, a sentence a line, with one spelling
// for each name. If the author's sentences go beyond what other players read,
// it writes the normalised rules instead.
func (s *Sheet) KIF() string { return s.write(s.standardName) }

func (s *Sheet) write(spell func(*Node) string) string {
	var out strings.Builder
	write := func(sentence *Node) {
		head, body := splitRule(sentence)
		if len(body) == 0 {
			sentence = head
		}
		sentence.writeKIF(&out, spell)
		out.WriteByte('\n')
	}
	if !s.rewritten {
		for i := range s.sentences {
			write(&s.sentences[i])
		}
		return out.String()
	}
	for _, definition := range s.Program.Relations {
		for i := range definition.Rules {
			write(s.Program.sentence(&definition.Rules[i]))
		}
	}
	return out.String()
}

func (s *Sheet) standardName(n *Node) string {
	name := fold(n.Name)
	switch {
	case n.Variable:
		return "?" + strings.TrimPrefix(name, "?")
	case reserved[name]:
		return name
	}
	return s.spell(name)
}

// String lists the normalised rules in KIF.
func (p *Program) String() string { return (&Sheet{Program: p, rewritten: true}).KIF() }

// sentence turns a rule back into a tree.
func (p *Program) sentence(rule *Rule) *Node {
	names, taken := make([]string, len(rule.Vars)), map[string]bool{}
	for i, name := range rule.Vars {
		for name = fold(name); taken[name]; {
			name += strconv.Itoa(i)
		}
		names[i], taken[name] = name, true
	}
	sentence := &Node{Name: "<=", Args: []Node{p.literalNode(rule.Head, names)}}
	for _, literal := range rule.Body {
		sentence.Args = append(sentence.Args, p.literalNode(literal, names))
	}
	return sentence
}

func (p *Program) literalNode(l Literal, vars []string) Node {
	name := "distinct"
	if l.IsAtom() {
		name = p.Relations[l.Relation].Name
	}
	node := Expr{Name: name, Args: l.Args}.node(vars)
	if l.Test == Fails || l.Test == Same {
		return Node{Name: "not", Args: []Node{node}}
	}
	return node
}

func (e Expr) node(vars []string) Node {
	if e.IsVar() {
		return Node{Name: vars[e.Var], Variable: true}
	}
	node := Node{Name: e.Name}
	for _, arg := range e.Args {
		node.Args = append(node.Args, arg.node(vars))
	}
	return node
}

// Key returns a short text that only rules with the same literals share.
func (r Rule) Key() string {
	key := r.Head.appendKey(nil)
	for _, l := range r.Body {
		key = l.appendKey(key)
	}
	return string(key)
}

func (l Literal) appendKey(key []byte) []byte {
	return appendKeys(binary.AppendUvarint(append(key, byte(l.Test)), uint64(l.Relation)), l.Args)
}

func appendKeys(key []byte, args []Expr) []byte {
	key = binary.AppendUvarint(key, uint64(len(args)))
	for _, arg := range args {
		key = binary.AppendUvarint(binary.AppendUvarint(key, uint64(arg.Var)), uint64(len(arg.Name)))
		key = appendKeys(append(key, arg.Name...), arg.Args)
	}
	return key
}
