package epilog_test

import (
	"maps"
	"slices"
	"strconv"

	"throng/internal/infix"
)

// interpreter runs Epilog as it is defined: depth first, left to right, with
// negation as failure. It shares only the parser with the translation.
type interpreter struct {
	rules, operations []*infix.Term
	defined           map[string]bool
	state             map[string]*infix.Term
	renamed           int
}

type bindings map[string]*infix.Term

func atom(name string, args ...*infix.Term) *infix.Term { return &infix.Term{Name: name, Args: args} }

var unknown = &infix.Term{Kind: infix.Variable, Name: "Answer"}

func newInterpreter(sentences []*infix.Term) *interpreter {
	in := &interpreter{defined: map[string]bool{}}
	for _, s := range sentences {
		if s.Kind == infix.Symbol {
			s = &infix.Term{Args: []*infix.Term{s, atom("true")}}
		}
		if in.defined[s.Args[0].Name] = true; s.Is(infix.Operation) {
			in.operations = append(in.operations, s)
		} else {
			in.rules = append(in.rules, s)
		}
	}
	start := map[string]*infix.Term{}
	for _, fact := range in.answers(atom("init", unknown)) {
		start[fact.String()] = fact
	}
	in.state = start
	return in
}

func (in *interpreter) rename(t *infix.Term, suffix string) *infix.Term {
	copied := &infix.Term{Kind: t.Kind, Name: t.Name}
	if t.Kind == infix.Variable {
		if copied.Name += suffix; t.Name == "_" {
			in.renamed++
			copied.Name += "/" + strconv.Itoa(in.renamed)
		}
	}
	for _, arg := range t.Args {
		copied.Args = append(copied.Args, in.rename(arg, suffix))
	}
	return copied
}

// match calls found with the right side of each sentence whose head unifies, until it returns true.
func (in *interpreter) match(sentences []*infix.Term, t *infix.Term, b bindings, found func(*infix.Term, bindings) bool) bool {
	return slices.ContainsFunc(sentences, func(s *infix.Term) bool {
		if s.Args[0].Name != t.Name {
			return false
		}
		in.renamed++
		s = in.rename(s, "/"+strconv.Itoa(in.renamed))
		more, ok := b.unify(s.Args[0], t)
		return ok && found(s.Args[1], more)
	})
}

func (b bindings) apply(t *infix.Term) *infix.Term {
	if t.Kind == infix.Variable && b[t.Name] != nil {
		return b.apply(b[t.Name])
	}
	copied := &infix.Term{Kind: t.Kind, Name: t.Name}
	for _, arg := range t.Args {
		copied.Args = append(copied.Args, b.apply(arg))
	}
	return copied
}

func (b bindings) unify(x, y *infix.Term) (bindings, bool) {
	x, y = b.apply(x), b.apply(y)
	if y.Kind == infix.Variable {
		x, y = y, x
	}
	if x.Kind == infix.Variable && x.Name != y.Name {
		more, occurs := bindings{x.Name: y}, false
		maps.Copy(more, b)
		y.Walk(func(t *infix.Term) { occurs = occurs || t.Name == x.Name })
		return more, !occurs
	}
	ok := x.Name == y.Name && len(x.Args) == len(y.Args)
	for i := 0; ok && i < len(x.Args); i++ {
		b, ok = b.unify(x.Args[i], y.Args[i])
	}
	return b, ok
}

// prove calls found with each answer in turn, until it returns true.
func (in *interpreter) prove(t *infix.Term, b bindings, found func(bindings) bool) bool {
	equals := func(x, y *infix.Term) bool {
		more, ok := b.unify(x, y)
		return ok && found(more)
	}
	switch t.Name {
	case "true", "false":
		return t.Name == "true" && found(b)
	case infix.And:
		if len(t.Args) == 0 {
			return found(b)
		}
		return in.prove(t.Args[0], b, func(b bindings) bool { return in.prove(atom(infix.And, t.Args[1:]...), b, found) })
	case infix.Or:
		return slices.ContainsFunc(t.Args, func(branch *infix.Term) bool { return in.prove(branch, b, found) })
	case infix.Not:
		return !in.prove(t.Args[0], b, func(bindings) bool { return true }) && found(b)
	case "distinct":
		_, same := b.unify(t.Args[0], t.Args[1])
		return !same && found(b)
	case "countofall":
		instances := map[string]bool{}
		in.prove(t.Args[1], b, func(b bindings) bool { instances[b.apply(t.Args[0]).String()] = true; return false })
		return equals(t.Args[2], atom(strconv.Itoa(len(instances))))
	case "leq":
		n, ok := b.numbers(t.Args)
		return ok && n[0] <= n[1] && found(b)
	case "plus", "minus":
		n, ok := b.numbers(t.Args[:len(t.Args)-1])
		for _, next := range n[1:] {
			n[0] += map[string]float64{"plus": next, "minus": -next}[t.Name]
		}
		return ok && equals(t.Args[len(n)], atom(strconv.FormatFloat(n[0], 'f', -1, 64)))
	}
	if in.defined[t.Name] {
		return in.match(in.rules, t, b, func(body *infix.Term, b bindings) bool { return in.prove(body, b, found) })
	}
	return slices.ContainsFunc(slices.Sorted(maps.Keys(in.state)), func(fact string) bool { return equals(t, in.state[fact]) })
}

func (b bindings) numbers(terms []*infix.Term) (values []float64, ok bool) {
	ok = true
	for _, t := range terms {
		value, err := strconv.ParseFloat(b.apply(t).String(), 64)
		values, ok = append(values, value), ok && err == nil
	}
	return values, ok
}

// answers lists the values of unknown, in order.
func (in *interpreter) answers(query *infix.Term) (values []*infix.Term) {
	in.prove(query, nil, func(b bindings) bool { values = append(values, b.apply(unknown)); return false })
	return values
}

func (in *interpreter) play(move *infix.Term) {
	added, deleted := map[string]*infix.Term{}, map[string]bool{}
	var execute func(*infix.Term, bindings) bool
	execute = func(t *infix.Term, b bindings) (stop bool) {
		matched := false
		switch t.Name {
		case "true":
		case infix.And:
			for _, effect := range t.Args {
				execute(effect, b)
			}
		case infix.Transition:
			last := len(t.Args) - 1
			in.prove(atom(infix.And, t.Args[:last]...), b, func(b bindings) bool { return execute(t.Args[last], b) })
		case infix.Not:
			deleted[b.apply(t.Args[0]).String()] = true
		default:
			in.match(in.operations, t, b, func(effects *infix.Term, b bindings) bool { matched = true; return execute(effects, b) })
			if fact := b.apply(t); !matched {
				added[fact.String()] = fact
			}
		}
		return false
	}
	execute(move, nil)
	maps.DeleteFunc(in.state, func(fact string, _ *infix.Term) bool { return deleted[fact] })
	maps.Copy(in.state, added)
}
