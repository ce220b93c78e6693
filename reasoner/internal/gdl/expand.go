package gdl

import "slices"

// A body with "or" becomes one rule for each way through it while the ways are
// few. Otherwise each "or" becomes a relation of its own, so that the rules
// grow by a sum and not by a product.

const fewWays = 64

// expand adds the rules by which the conjunction of parts derives head.
func (b *builder) expand(head Literal, parts []*formula) {
	var body []*formula
	ways, size := 1, 1+exprSize(head.Args)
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
	b.splitFirstChoice(head, body, b.expand)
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
		if rule := newRule(head, literals, b.vars); b.afford(rule.size(), head.Pos) {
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

// nameChoices replaces each "or" in the body by a new relation over the
// variables that it shares with the rest of the rule. A branch that does not
// bind one of them borrows the literal that does. An "or" stays if there is no
// such literal.
func (b *builder) nameChoices(head Literal, body []*formula) {
	uses, binders := map[int]int{}, map[int]*formula{}
	offer := func(f *formula) {
		for _, v := range f.binds {
			if binders[v] == nil || f.size < binders[v].size {
				binders[v] = f
			}
		}
	}
	eachVar(head.Args, func(v int) { uses[v]++ })
	for _, f := range body {
		for _, v := range f.vars {
			uses[v]++
		}
		if f.shape == single {
			offer(f)
		}
	}
	// The second round serves a choice whose variables a later choice binds.
	for range 2 {
		for i, f := range body {
			if f.shape != anyOf {
				continue
			}
			shared := slices.DeleteFunc(slices.Clone(f.vars), func(v int) bool { return uses[v] == 1 })
			if slices.ContainsFunc(shared, func(v int) bool { return binders[v] == nil && !inSet(f.binds, v) }) {
				continue
			}
			choice := Literal{Relation: b.invent("or", len(shared)), Args: varExprs(shared), Pos: head.Pos}
			b.defineChoice(choice, f.flatten(anyOf, nil), shared, binders)
			body[i] = literalFormula(choice)
			offer(body[i])
		}
	}
}

func (b *builder) defineChoice(choice Literal, branches []*formula, shared []int, binders map[int]*formula) {
	for _, branch := range branches {
		if !b.afford(len(shared), choice.Pos) {
			return
		}
		var parts []*formula
		borrowed := map[*formula]bool{}
		for _, v := range shared {
			if binder := binders[v]; !inSet(branch.binds, v) && !borrowed[binder] {
				parts, borrowed[binder] = append(parts, binder), true
			}
		}
		b.expand(choice, append(parts, branch))
	}
}

// newRule copies the literals, numbering from 0 the variables that they use.
func newRule(head Literal, body []Literal, names []string) Rule {
	rule := Rule{Head: head, Body: slices.Clone(body)}
	numbers := map[int]int{}
	renumber := func(v int) Expr {
		if _, known := numbers[v]; !known {
			numbers[v], rule.Vars = len(rule.Vars), append(rule.Vars, names[v])
		}
		return Expr{Var: numbers[v]}
	}
	rule.Head.Args = substitute(head.Args, renumber)
	for i, literal := range body {
		rule.Body[i].Args = substitute(literal.Args, renumber)
	}
	return rule
}

func (r *Rule) size() int {
	size := 1 + exprSize(r.Head.Args)
	for _, literal := range r.Body {
		size += 1 + exprSize(literal.Args)
	}
	return size
}
