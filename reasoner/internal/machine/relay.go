package machine

import (
	"math"

	"throng/internal/engine"
)

// callsPerRound is about how often a search loads, applies and asks between two calls of Relay.
const callsPerRound = 4

func (b *batch) Relay(decisive bool, starting, ended []int) ([]int, engine.Tally) {
	r := request{policy: b.policyFor(decisive), repeat: 1, affordable: math.MaxInt / 2}
	for _, lane := range starting {
		setBit(r.starting[:], lane)
	}
	if len(starting) > 0 {
		r.relays, r.affordable = true, b.lostSteps(r.policy, callsPerRound*b.callCost())
	}
	if !b.underWay() {
		b.stop()
	}
	begun := b.unscored
	tally := b.play(&r)
	for w := range begun {
		begun[w] = (begun[w] | r.starting[w]) &^ b.unscored[w]
	}
	for lane := range engine.State(begun[:]).Ones {
		ended = append(ended, lane)
	}
	return ended, tally
}

// callCost counts the instructions that lie behind the other calls of a search.
func (e *Engine) callCost() int {
	cost := e.inspect.Instructions + e.apply.Instructions + e.restart.Instructions
	if !e.game.InspectEnds {
		cost += e.ended.Instructions
	}
	return cost
}

func (b *batch) underWay() bool { return b.unscored != mask{} }

// scoreAside scores State, and leaves the playouts that are under way as they are.
func (b *batch) scoreAside() {
	var running mask
	work := b.planeRun(b.game.Work, len(b.game.Net.Facts))
	copy(running[:], b.plane(b.game.Running))
	b.before = append(b.before[:0], work...)
	b.copyToWork()
	b.score.Run(b.memory)
	copy(work, b.before)
	copy(b.plane(b.game.Running), running[:])
}
