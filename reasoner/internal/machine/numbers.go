package machine

import (
	"cmp"
	"slices"

	"throng/internal/circuit"
	"throng/internal/engine"
	"throng/internal/term"
)

// Facts are numbered by their bits in a state. Those that always hold, and so have no bit, follow.

func (e *Engine) FactCount() int            { return len(e.game.Net.Facts) + len(e.game.Net.Always) }
func (e *Engine) MoveCount(role int) int    { return len(e.game.Net.Roles[role].Moves) }
func (e *Engine) PerceptCount(role int) int { return len(e.game.Net.Roles[role].Percepts) }

func (e *Engine) FactsOf(state engine.State, into []engine.Fact) []engine.Fact {
	for i := range state.Ones {
		into = append(into, engine.Fact(i))
	}
	for i := len(e.game.Net.Facts); i < e.FactCount(); i++ {
		into = append(into, engine.Fact(i))
	}
	return into
}

func (e *Engine) FactTerm(fact engine.Fact) term.Term {
	net := e.game.Net
	if int(fact) < len(net.Facts) {
		return net.Facts[fact].Term
	}
	return net.Always[int(fact)-len(net.Facts)]
}

func (e *Engine) Fact(fact term.Term) (engine.Fact, bool) {
	net := e.game.Net
	if i, found := slices.BinarySearchFunc(net.Facts, fact, func(f circuit.Fact, t term.Term) int { return cmp.Compare(f.Term, t) }); found {
		return engine.Fact(i), true
	}
	i := slices.Index(net.Always, fact)
	return engine.Fact(len(net.Facts) + i), i >= 0
}
