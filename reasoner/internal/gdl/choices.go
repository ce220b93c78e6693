package gdl

import "slices"

// namer gives the choices of one body relations of their own.
type namer struct {
	*builder
	pos Pos
	// binders holds for each variable the smallest literal that binds it.
	binders map[int]*formula
	// waiting lists the choices that need a binder for a variable, and ready those that have all theirs.
	waiting map[int][]*choice
	ready   []*choice
}

// choice is an "or" at one place in the body.
type choice struct {
	place int
	// shared holds the variables that the rest of the rule uses too.
	shared  []int
	missing int
}

// nameChoices replaces each "or" in the body by a new relation over the
// variables that it shares with the rest of the rule. A branch that does not
// bind one of them borrows the literal that does. An "or" stays if there is no
// such literal.
func (b *builder) nameChoices(head Literal, body []*formula) {
	uses := map[int]int{}
	EachVar(head.Args, func(v int) { uses[v]++ })
	for _, f := range body {
		for _, v := range f.vars {
			uses[v]++
		}
	}
	n := namer{builder: b, pos: head.Pos, binders: map[int]*formula{}, waiting: map[int][]*choice{}}
	for i, f := range body {
		if f.shape == anyOf {
			n.enlist(f, &choice{place: i, shared: slices.DeleteFunc(slices.Clone(f.vars), func(v int) bool { return uses[v] == 1 })})
		}
	}
	for _, f := range body {
		if f.shape == single {
			n.offer(f)
		}
	}
	for i := 0; i < len(n.ready); i++ {
		c := n.ready[i]
		body[c.place] = n.define(c.shared, body[c.place].flatten(anyOf, nil)...)
	}
}

func (n *namer) enlist(f *formula, c *choice) {
	for _, v := range c.shared {
		if !inSet(f.binds, v) {
			n.waiting[v] = append(n.waiting[v], c)
			c.missing++
		}
	}
	if c.missing == 0 {
		n.ready = append(n.ready, c)
	}
}

func (n *namer) offer(literal *formula) {
	for _, v := range literal.binds {
		if n.binders[v] == nil || literal.size < n.binders[v].size {
			n.binders[v] = literal
		}
		for _, c := range n.waiting[v] {
			if c.missing--; c.missing == 0 {
				n.ready = append(n.ready, c)
			}
		}
		delete(n.waiting, v)
	}
}

// define invents a relation over the variables that holds where a branch does, and returns its atom.
func (n *namer) define(vars []int, branches ...*formula) *formula {
	head := Literal{Relation: n.invent("or", len(vars)), Args: VarExprs(vars), Pos: n.pos}
	for _, branch := range branches {
		if !n.afford(len(vars), n.pos) {
			break
		}
		var parts []*formula
		borrowed := map[*formula]bool{}
		for _, v := range vars {
			if inSet(branch.binds, v) {
				continue
			}
			if binder := n.smallBinder(v); !borrowed[binder] {
				parts, borrowed[binder] = append(parts, binder), true
			}
		}
		n.expand(head, append(parts, branch))
	}
	atom := literalFormula(head)
	n.offer(atom)
	return atom
}

// smallBinder halves a large binder until it is cheap to copy.
func (n *namer) smallBinder(v int) *formula {
	const small = 16
	for n.binders[v].size > small {
		large := n.binders[v]
		for half := range slices.Chunk(large.vars, (len(large.vars)+1)/2) {
			n.define(half, large)
		}
	}
	return n.binders[v]
}
