package gdl

import "slices"

// A body with "or" becomes one rule for each way through it while the ways are
// few. Otherwise each "or" becomes a relation of its own, so that the rules
// grow by a sum and not by a product.

const fewWays = 64

// expand adds the rules by which the conjunction of parts derives head.
func (b *builder) expand(head Literal, parts []*formula) {
	var body []*formula
	ways, size := 1, 1+ExprSize(head.Args)
	for _, part := range parts {
		body = part.flatten(allOf, body)
		ways, size = min(ways*part.ways, manyWays), size+part.size
	}
	if ways == 0 || b.room < 0 {
		return
	}
	if copies := (ways - 1) * size; ways <= fewWays && copies <= b.spare {
		b.spare -= copies
		b.multiplyOut(head, body)
		return
	}
	b.nameChoices(head, body)
	b.splitFirstChoice(head, body, func(head Literal, parts []*formula) {
		if b.afford(size, head.Pos) {
			b.expand(head, parts)
		}
	})
}

func (b *builder) multiplyOut(head Literal, parts []*formula) {
	var body []*formula
	for _, part := range parts {
		body = part.flatten(allOf, body)
	}
	b.splitFirstChoice(head, body, b.multiplyOut)
}

// splitFirstChoice passes on the body once for each branch of its first "or".
// A body without one is a finished rule.
func (b *builder) splitFirstChoice(head Literal, body []*formula, then func(Literal, []*formula)) {
	at := slices.IndexFunc(body, func(f *formula) bool { return f.shape == anyOf })
	if at < 0 {
		literals := make([]Literal, len(body))
		for i, f := range body {
			literals[i] = f.literal
		}
		if rule := NewRule(head, literals, b.vars); b.afford(rule.size(), head.Pos) {
			b.addRule(rule)
		}
		return
	}
	for _, branch := range body[at].flatten(anyOf, nil) {
		if branch.ways > 0 && b.afford(len(body), head.Pos) {
			then(head, slices.Concat(body[:at], []*formula{branch}, body[at+1:]))
		}
	}
}

// afford takes from the room for rules, and reports when it runs out.
func (b *builder) afford(size int, pos Pos) bool {
	if b.room >= 0 && b.room < size {
		b.found.add(Fatal, pos, "the rule grows too large when its alternatives are written out: split it into smaller relations")
	}
	b.room -= size
	return b.room >= 0
}

// NewRule copies the literals, numbering from 0 the variables that they use.
func NewRule(head Literal, body []Literal, names []string) Rule {
	rule := Rule{Head: head, Body: slices.Clone(body)}
	numbers := map[int]int{}
	renumber := func(v int) Expr {
		if _, known := numbers[v]; !known {
			numbers[v], rule.Vars = len(rule.Vars), append(rule.Vars, names[v])
		}
		return Expr{Var: numbers[v]}
	}
	rule.Head.Args = Substitute(head.Args, renumber)
	for i, literal := range body {
		rule.Body[i].Args = Substitute(literal.Args, renumber)
	}
	return rule
}

func (r *Rule) size() int {
	size := 1 + ExprSize(r.Head.Args)
	for _, literal := range r.Body {
		size += 1 + ExprSize(literal.Args)
	}
	return size
}
