package prover

import (
	"math"
	"slices"

	"throng/reasoner/internal/gdl"
)

// Authors order their conditions for a prover that goes from left to right, and
// know which of their relations are dear. So calls to derived relations keep
// their order. Conditions on facts, whose cost can be measured, move: the one
// with the fewest answers goes first.

// maxPlanned bounds the bodies that are reordered, at quadratic cost.
const maxPlanned = 32

// plan orders a body, given the variables that the head has bound.
func (a *assembler) plan(body []gdl.Literal, uses []int) []*gdl.Literal {
	var ahead, planned []*gdl.Literal
	for i := range body {
		ahead = append(ahead, &body[i])
	}
	if len(body) > maxPlanned {
		return ahead
	}
	known := slices.Clone(a.scope)
	for len(ahead) > 0 {
		best, least := 0, a.cost(ahead[0], known, uses)
		if math.IsInf(least, 1) {
			// Only what cannot multiply the work passes a derived relation.
			least = math.Nextafter(1, 2)
		}
		for i, literal := range ahead[1:] {
			if cost := a.cost(literal, known, uses); cost < least {
				best, least = i+1, cost
			}
		}
		gdl.EachVar(ahead[best].Args, func(v int) { known[v] = 0 })
		planned, ahead = append(planned, ahead[best]), slices.Delete(ahead, best, best+1)
	}
	return planned
}

// cost estimates how many answers a condition gives, or is infinite if it must wait for its turn.
func (a *assembler) cost(l *gdl.Literal, known scope, uses []int) float64 {
	comparison := l.Test == gdl.Same || l.Test == gdl.Distinct
	switch ground := known.knows(l.Args...); {
	case comparison && ground:
		return 0
	case comparison, a.derived(l.Relation), l.Test == gdl.Fails && !ground:
		return math.Inf(1)
	case l.Test == gdl.Holds && l.Relation == gdl.Does:
		return 0.25
	case ground:
		return 0.5
	}
	shape, _, _ := known.pattern(l.Args, uses)
	if shape.outputs == 0 {
		return 0.5
	}
	p := a.procedure(l.Relation, shape)
	if p.fanOut == 0 {
		p.fanOut = a.measure(p)
	}
	return p.fanOut
}

// measure returns the mean number of answers to a stored procedure's calls.
func (m *machine) measure(p *procedure) float64 {
	// The trial has a memo of its own, since most candidates are never called.
	trial := *p
	trial.memo, trial.compiled = &memo{arena: newArena()}, false
	m.index(&trial)
	calls, answers := 0, 0
	for _, s := range trial.memo.slots {
		if s.at != 0 && trial.memo.cells[s.at] == p.tag {
			calls++
			for at := trial.memo.firstAnswer(s.at); at != 0; at = trial.memo.cells[at+nextAnswer] {
				answers++
			}
		}
	}
	mean := max(1, float64(answers)/float64(max(calls, 1)))
	if p.relation == gdl.True {
		// The state at hand may be the first, with an empty board.
		return max(mean, math.Pow(2, float64(p.outputs)))
	}
	return mean
}
