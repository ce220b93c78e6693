package gdl

import "slices"

// A formula is a rule's body with every "not" pushed down to an atom.
type formula struct {
	shape   shape
	literal Literal
	parts   []*formula
	// vars holds the variables that occur, and binds those that every way of
	// satisfying the formula gives a value. Both are sorted.
	vars, binds []int
	// ways counts the plain conjunctions that it multiplies out to, up to manyWays.
	ways int
	// size counts its symbols.
	size int
}

type shape uint8

const (
	single shape = iota
	allOf
	anyOf
)

const manyWays = 1 << 20

func literalFormula(l Literal) *formula {
	f := &formula{literal: l, ways: 1, size: 1 + ExprSize(l.Args)}
	EachVar(l.Args, func(v int) { f.vars = append(f.vars, v) })
	f.vars = sortedSet(f.vars)
	if l.Test == Holds {
		f.binds = f.vars
	}
	return f
}

func combine(s shape, parts []*formula) *formula {
	if len(parts) == 1 {
		return parts[0]
	}
	f := &formula{shape: s, parts: parts, size: 1}
	if s == allOf {
		f.ways = 1
	}
	for _, part := range parts {
		f.size += part.size
		f.vars = append(f.vars, part.vars...)
		f.binds = append(f.binds, part.binds...)
		if s == allOf {
			f.ways = min(f.ways*part.ways, manyWays)
		} else {
			f.ways = min(f.ways+part.ways, manyWays)
		}
	}
	f.vars, f.binds = sortedSet(f.vars), sortedSet(f.binds)
	if s == anyOf {
		for _, part := range parts {
			f.binds = slices.DeleteFunc(f.binds, func(v int) bool { return !inSet(part.binds, v) })
		}
	}
	return f
}

// flatten appends the formula, or its parts if it has the given shape.
func (f *formula) flatten(s shape, into []*formula) []*formula {
	if f.shape != s {
		return append(into, f)
	}
	for _, part := range f.parts {
		into = part.flatten(s, into)
	}
	return into
}

func sortedSet(values []int) []int {
	slices.Sort(values)
	return slices.Compact(values)
}

func inSet(set []int, v int) bool {
	_, found := slices.BinarySearch(set, v)
	return found
}

// IsAtom reports whether the literal asks a relation.
func (l Literal) IsAtom() bool { return l.Test == Holds || l.Test == Fails }

// Equal reports whether two literals ask the same.
func (l Literal) Equal(other Literal) bool {
	return l.Test == other.Test && l.Relation == other.Relation && EqualExprs(l.Args, other.Args)
}

// EachVar visits every occurrence of a variable.
func EachVar(args []Expr, visit func(int)) {
	for _, arg := range args {
		if arg.IsVar() {
			visit(arg.Var)
		}
		EachVar(arg.Args, visit)
	}
}

// ExprSize counts the symbols and variables in a list.
func ExprSize(args []Expr) int {
	size := len(args)
	for _, arg := range args {
		size += ExprSize(arg.Args)
	}
	return size
}

// VarExprs returns these variables as arguments.
func VarExprs(vars []int) []Expr {
	args := make([]Expr, len(vars))
	for i, v := range vars {
		args[i] = Expr{Var: v}
	}
	return args
}

// Substitute copies the arguments with each variable replaced.
func Substitute(args []Expr, replace func(int) Expr) []Expr {
	if len(args) == 0 {
		return nil
	}
	copied := make([]Expr, len(args))
	for i, arg := range args {
		if arg.IsVar() {
			copied[i] = replace(arg.Var)
		} else {
			copied[i] = Expr{Name: arg.Name, Args: Substitute(arg.Args, replace)}
		}
	}
	return copied
}

// MayMatch is false only if no values of the variables make the lists equal.
func MayMatch(a, b []Expr) bool {
	return slices.EqualFunc(a, b, func(x, y Expr) bool {
		return x.IsVar() || y.IsVar() || x.Name == y.Name && MayMatch(x.Args, y.Args)
	})
}

// EqualExprs reports whether two lists are the same, variables included.
func EqualExprs(a, b []Expr) bool {
	return slices.EqualFunc(a, b, func(x, y Expr) bool {
		return x.Name == y.Name && x.Var == y.Var && EqualExprs(x.Args, y.Args)
	})
}

// VarsOf lists the variables of some arguments, each once. It suits short lists.
func VarsOf(args []Expr) (vars []int) {
	EachVar(args, func(v int) {
		if !slices.Contains(vars, v) {
			vars = append(vars, v)
		}
	})
	return vars
}
