package invariant

import (
	"slices"

	"throng/reasoner/internal/gdl"
)

// bindings holds the values of a proof's variables, and can take the latest back.
type bindings struct {
	// values is nil for a free variable.
	values []*gdl.Expr
	trail  []int
}

// mark is a moment that undo can return to.
type mark struct{ variables, bound int }

func (b *bindings) mark() mark { return mark{len(b.values), len(b.trail)} }

func (b *bindings) undo(to mark) {
	for _, v := range b.trail[to.bound:] {
		b.values[v] = nil
	}
	b.values, b.trail = b.values[:to.variables], b.trail[:to.bound]
}

// variables returns some new ones.
func (b *bindings) variables(count int) []gdl.Expr {
	list := make([]gdl.Expr, count)
	for i := range list {
		list[i].Var, b.values = len(b.values), append(b.values, nil)
	}
	return list
}

// fresh returns a rule's head and body over new variables.
func (b *bindings) fresh(r gdl.Rule) (head []gdl.Expr, body []gdl.Literal) {
	names, body := b.variables(len(r.Vars)), slices.Clone(r.Body)
	rename := func(v int) gdl.Expr { return names[v] }
	for i := range body {
		body[i].Args = gdl.Substitute(body[i].Args, rename)
	}
	return gdl.Substitute(r.Head.Args, rename), body
}

// rule is the inverse of fresh, for literals that are resolved.
func (b *bindings) rule(head gdl.Literal, body ...gdl.Literal) gdl.Rule {
	return gdl.NewRule(head, body, make([]string, len(b.values)))
}

// resolve puts in the values of the variables that have one.
func (b *bindings) resolve(args []gdl.Expr) []gdl.Expr {
	return gdl.Substitute(args, func(v int) gdl.Expr {
		value := *b.valueOf(&gdl.Expr{Var: v})
		value.Args = b.resolve(value.Args)
		return value
	})
}

func (b *bindings) anyBound(args []gdl.Expr) (found bool) {
	gdl.EachVar(args, func(v int) { found = found || b.values[v] != nil })
	return found
}

func (b *bindings) valueOf(e *gdl.Expr) *gdl.Expr {
	for e.IsVar() && b.values[e.Var] != nil {
		e = b.values[e.Var]
	}
	return e
}

// unify makes two lists equal if it can, without binding a variable below rigid.
// If it cannot, some variables may be bound all the same.
func (b *bindings) unify(xs, ys []gdl.Expr, rigid int) bool {
	if len(xs) != len(ys) {
		return false
	}
	for i := range xs {
		x, y := b.valueOf(&xs[i]), b.valueOf(&ys[i])
		if y.IsVar() && (!x.IsVar() || y.Var > x.Var) {
			x, y = y, x
		}
		switch {
		case !x.IsVar():
			if x.Name != y.Name || !b.unify(x.Args, y.Args, rigid) {
				return false
			}
		case y.IsVar() && y.Var == x.Var:
		case x.Var < rigid || slices.Contains(gdl.VarsOf(b.resolve(y.Args)), x.Var):
			return false
		default:
			b.values[x.Var], b.trail = y, append(b.trail, x.Var)
		}
	}
	return true
}

func (b *bindings) equal(xs, ys []gdl.Expr) bool { return b.unify(xs, ys, len(b.values)) }

func (b *bindings) unifiable(xs, ys []gdl.Expr) bool {
	defer b.undo(b.mark())
	return b.unify(xs, ys, 0)
}
