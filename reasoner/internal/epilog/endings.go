package epilog

import (
	"slices"

	"throng/internal/infix"
)

// statePlace is one argument of one kind of fact.
type statePlace struct {
	fact  signature
	index int
}

// findEndings finds the values that end the game as soon as a fact holds them,
// as in "terminal :- step(30)" or "terminal :- step(N) & leq(30,N)". No
// operation ever reads one, and that is what bounds most counters.
func (l *lowering) findEndings() map[statePlace][]func(signature) bool {
	endings := map[statePlace][]func(signature) bool{}
	terminal := signature{"terminal", 0}
	followed := map[signature]bool{terminal: true}
	for queue := []signature{terminal}; len(queue) > 0; queue = queue[1:] {
		for _, r := range l.views[queue[0]] {
			if len(r.conditions) == 0 || r.conditions[0].Kind != infix.Symbol || isBuiltIn(r.conditions[0]) {
				continue
			}
			fact, tests := r.conditions[0], r.conditions[1:]
			if s := signatureOf(fact); !l.defined[fact.Name] {
				if index, ends := ending(fact, tests); ends != nil {
					endings[statePlace{s, index}] = append(endings[statePlace{s, index}], ends)
				}
			} else if s.arity == 0 && len(tests) == 0 && !followed[s] {
				followed[s], queue = true, append(queue, s)
			}
		}
	}
	return endings
}

// ending finds the one argument on which a fact and the tests after it turn.
func ending(fact *infix.Term, tests []*infix.Term) (index int, ends func(signature) bool) {
	tested := namesOf(tests...)
	index = slices.IndexFunc(fact.Args, func(arg *infix.Term) bool { return !isVariable(arg) || tested[arg.Name] })
	if index < 0 || len(fact.Args[index].Args) > 0 || len(tests) > 1 {
		return 0, nil
	}
	key, others := fact.Args[index], compound("", slices.Delete(with(fact.Args), index, index+1)...)
	if !isGeneral(others) || namesOf(others)[key.Name] {
		return 0, nil
	}
	if len(tests) == 0 {
		return index, func(s signature) bool { return s == signatureOf(key) }
	}
	test, want := tests[0], true
	if test.Is(infix.Not) && len(test.Args[0].Args) == 1 {
		test, want = test.Args[0].Args[0], false
	}
	if !isVariable(key) || signatureOf(test) != (signature{"leq", 2}) {
		return 0, nil
	}
	return index, func(s signature) bool {
		var sides [2]float64
		for i, arg := range test.Args {
			symbol, known := signatureOf(arg), false
			if isVariable(arg) && arg.Name == key.Name {
				symbol = s
			}
			if sides[i], known = number(symbol.name); !known || symbol.arity > 0 {
				return false
			}
		}
		return (sides[0] <= sides[1]) == want
	}
}
