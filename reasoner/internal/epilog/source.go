package epilog

import (
	"slices"
	"strconv"

	"throng/internal/infix"
	"throng/internal/term"
)

// source is a sheet sorted into views and operations. In it, lists are cons
// and nil, every _ has a name, and conjunctions are flat.
type source struct {
	views map[signature][]*rule
	// changes holds what each operation does, in the order of the sheet.
	changes map[signature][]*change
	// heads holds the heads of each operation, even of rules that do nothing.
	heads        map[signature][]*infix.Term
	writtenHeads map[string]bool
	// defined holds the names that are looked up in the sheet. All others are
	// looked up in the state.
	defined map[string]bool
	// spellings holds every symbol, in order of first use.
	spellings []string
	usesLists bool
}

// A rule is a fact or a ":-" rule.
type rule struct {
	head       *infix.Term
	conditions []*infix.Term
}

// A change is the part of an operation that rests on one set of conditions.
type change struct {
	rule
	effects []*infix.Term
}

type sourceReader struct {
	*source
	*reporter
	spelt     map[string]bool
	anonymous int
	// calls holds every atom that is used as a condition.
	calls []*infix.Term
	// stored holds the names that effects and init may put in the state.
	stored map[string]bool
}

func readSource(sentences []*infix.Term, found *reporter) *source {
	r := &sourceReader{reporter: found, spelt: map[string]bool{}, stored: map[string]bool{}, source: &source{
		views: map[signature][]*rule{}, changes: map[signature][]*change{},
		heads: map[signature][]*infix.Term{}, writtenHeads: map[string]bool{}, defined: map[string]bool{},
	}}
	r.room += 8 * size(sentences...)
	for _, sentence := range sentences {
		r.sentence(sentence)
	}
	for _, call := range r.calls {
		r.checkBuiltIn(call, r.defined[call.Name] || r.stored[call.Name])
	}
	return r.source
}

func (r *sourceReader) sentence(t *infix.Term) {
	switch {
	case t.Is(infix.Definition):
		r.fail(t.Pos, "function definitions with := are not supported")
	case (t.Is(infix.Rule) || t.Is(infix.Operation)) && len(t.Args) > 2:
		r.fail(t.Args[1].Pos, "a sentence holds one %s only: does an operator dangle before this?", t.Name)
	case t.Is(infix.Operation):
		head := r.head(t.Args[0])
		r.heads[signatureOf(head)] = append(r.heads[signatureOf(head)], head)
		r.writtenHeads[head.String()] = true
		r.change(rule{head: head}, t.Args[1])
	case t.Is(infix.Rule):
		r.view(r.head(t.Args[0]), r.conjuncts(t.Args[1], nil))
	case t.Is(infix.Transition):
		r.fail(t.Pos, "==> belongs in an operation: write MOVE :: CONDITION ==> EFFECTS")
	case t.Kind != infix.Symbol:
		r.warn(t.Pos, "%s is not a fact, a rule or an operation, and has no effect", show(t))
	default:
		r.view(r.head(t), nil)
	}
}

func (r *sourceReader) view(head *infix.Term, conditions []*infix.Term) {
	s := signatureOf(head)
	r.views[s] = append(r.views[s], &rule{head, conditions})
	if s == (signature{"init", 1}) {
		r.stored[head.Args[0].Name] = true
	}
}

func (r *sourceReader) head(t *infix.Term) *infix.Term {
	if t.Kind != infix.Symbol {
		r.fail(t.Pos, "%s cannot be the head of a rule or an operation", show(t))
		return compound("")
	}
	if isBuiltIn(t) {
		r.warn(t.Pos, "%s is a built-in, so this definition is never used as a condition", t.Name)
	}
	r.defined[t.Name] = true
	return r.value(t, 0)
}

// change reads the right side of an operation, in which conditions may nest.
func (r *sourceReader) change(when rule, t *infix.Term) {
	if t.Is(infix.Transition) {
		when.conditions = slices.Clone(when.conditions)
		for _, condition := range t.Args[:len(t.Args)-1] {
			when.conditions = r.conjuncts(condition, when.conditions)
		}
		t = t.Args[len(t.Args)-1]
	}
	if !r.afford(size(when.head)+size(when.conditions...), t.Pos) {
		return
	}
	c := &change{rule: when}
	r.changes[signatureOf(when.head)] = append(r.changes[signatureOf(when.head)], c)
	r.effects(c, t)
}

func (r *sourceReader) effects(c *change, t *infix.Term) {
	switch t = asOperator(t); {
	case t.Is(infix.And):
		for _, part := range t.Args {
			r.effects(c, part)
		}
	case t.Is(infix.Transition):
		r.change(c.rule, t)
	case t.Is(infix.Not) && t.Args[0].Kind == infix.Symbol:
		c.effects = append(c.effects, operator(infix.Not, t.Pos, r.value(t.Args[0], 0)))
	case t.Kind != infix.Symbol:
		r.fail(t.Pos, "%s cannot be an effect: write a fact, a ~fact or an operation, joined by &", show(t))
	case isBuiltIn(t) && len(t.Args) > 0:
		r.fail(t.Pos, "the built-in %s cannot be an effect: put it before ==>", t.Name)
	case signatureOf(t) != signature{"true", 0}:
		r.stored[t.Name] = true
		c.effects = append(c.effects, r.value(t, 0))
	}
}

func (r *sourceReader) conjuncts(t *infix.Term, list []*infix.Term) []*infix.Term {
	if t = asOperator(t); !t.Is(infix.And) {
		return append(list, r.condition(t))
	}
	for _, part := range t.Args {
		list = r.conjuncts(part, list)
	}
	return list
}

// condition reads a conjunct. The operands of ~ and |, and the query of a
// count, come back as conjunctions, even of one part.
func (r *sourceReader) condition(t *infix.Term) *infix.Term {
	conjunction := func(t *infix.Term) *infix.Term { return operator(infix.And, t.Pos, r.conjuncts(t, nil)...) }
	switch {
	case t.Is(infix.Not), t.Is(infix.Or):
		read := operator(t.Name, t.Pos)
		for _, part := range t.Args {
			read.Args = append(read.Args, conjunction(part))
		}
		return read
	case t.Is(infix.Distinct) && len(t.Args) == 2:
		return r.condition(&infix.Term{Name: "distinct", Args: t.Args, Pos: t.Pos})
	case signatureOf(t) == signature{"countofall", 3}:
		args := []*infix.Term{r.value(t.Args[0], 0), conjunction(t.Args[1]), r.value(t.Args[2], 0)}
		return &infix.Term{Name: t.Name, Args: args, Pos: t.Pos}
	case t.Kind == infix.Symbol:
		r.calls = append(r.calls, t)
	case !isVariable(t):
		r.fail(t.Pos, "%s cannot be a condition", show(t))
		return compound("false")
	}
	return r.value(t, 0)
}

// value reads an atom or an argument.
func (r *sourceReader) value(t *infix.Term, depth int) *infix.Term {
	switch {
	case isVariable(t) && t.Name == "_":
		r.anonymous++
		return &infix.Term{Kind: infix.Variable, Name: "#_" + strconv.Itoa(r.anonymous), Pos: t.Pos}
	case isVariable(t):
		return t
	case t.Kind == infix.List, t.Is(infix.Cons):
		if r.usesLists = true; depth+len(t.Args) < term.MaxDepth {
			return r.value(asCons(t), depth)
		}
		r.fail(t.Pos, "the list is nested deeper than %d: each item is one level", term.MaxDepth)
		return compound("nil")
	case t.Kind == infix.Operator:
		r.fail(t.Pos, "%s cannot stand inside an argument", t.Name)
		return compound("nil")
	case depth >= term.MaxDepth-2: // GDL wraps a fact twice, as in (<= (next FACT))
		r.fail(t.Pos, "terms are nested deeper than %d once translated", term.MaxDepth)
		return compound("nil")
	}
	if !r.spelt[t.Name] {
		r.spelt[t.Name], r.spellings = true, append(r.spellings, t.Name)
	}
	read := &infix.Term{Name: t.Name, Pos: t.Pos}
	for _, arg := range t.Args {
		read.Args = append(read.Args, r.value(arg, depth+1))
	}
	return read
}

// asCons rewrites [a,b] or a!b!L, but not the lists inside it.
func asCons(t *infix.Term) *infix.Term {
	items, tail := t.Args, &infix.Term{Name: "nil", Pos: t.Pos}
	if t.Kind != infix.List {
		items, tail = items[:len(items)-1], items[len(items)-1]
	}
	for _, item := range slices.Backward(items) {
		tail = &infix.Term{Name: "cons", Args: []*infix.Term{item, tail}, Pos: item.Pos}
	}
	return tail
}

// asOperator recognises the prefix forms of the connectives.
func asOperator(t *infix.Term) *infix.Term {
	switch {
	case t.Kind != infix.Symbol || len(t.Args) == 0:
	case t.Name == "and":
		return operator(infix.And, t.Pos, t.Args...)
	case t.Name == "or":
		return operator(infix.Or, t.Pos, t.Args...)
	case t.Name == "not" && len(t.Args) == 1:
		return operator(infix.Not, t.Pos, t.Args...)
	}
	return t
}

func operator(name string, pos infix.Pos, args ...*infix.Term) *infix.Term {
	return &infix.Term{Kind: infix.Operator, Name: name, Args: args, Pos: pos}
}
