package propnet

import (
	"throng/internal/circuit"
	"throng/reasoner/internal/budget"
)

// Opening returns what is certain at the start of every game and after each of its first steps.
func Opening(limits budget.Limits, net *circuit.Network, steps int) *Phase {
	a := newAnalysis(limits.Meter(1), net, 2)
	sofar, next := a.phases[0], a.phases[1]
	for range steps + 1 {
		for _, fact := range next.todo {
			sofar.allow(fact)
		}
		next.todo = next.todo[:0]
		a.propagate(sofar, next)
	}
	return &sofar.Phase
}
