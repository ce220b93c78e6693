package puzzle

import (
	"iter"
	"math/bits"
	"slices"

	"throng/internal/circuit"
	"throng/internal/engine"
	"throng/player/internal/ternary"
)

// goalReader reads the goal rules for up to 64 states at once.
type goalReader struct {
	*analysis
	may ternary.Possibilities
	// read lists the goal facts, and lanes holds the states in which each fact is true.
	read  []int
	lanes []uint64
	// latched says whether any goal can be seen to be lost for good.
	latched bool

	distances distances
}

func newGoalReader(a *analysis) *goalReader {
	return &goalReader{
		analysis: a, may: ternary.New(a.network, a.role.Moves...),
		read: slices.Collect(factsOf(a.goalFacts, a.goalFacts)), lanes: make([]uint64, len(a.network.Facts)),
		latched: !isEmpty(a.staysTrue) || !isEmpty(a.staysFalse),
	}
}

// factsOf yields the facts of a state that are in a set.
func factsOf(state, among engine.State) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i, word := range among {
			for word &= state[i]; word != 0; word &= word - 1 {
				if !yield(64*i + bits.TrailingZeros64(word)) {
					return
				}
			}
		}
	}
}

func (g *goalReader) load(states []engine.State) {
	clear(g.lanes)
	for lane, state := range states {
		for fact := range factsOf(state, g.goalFacts) {
			g.lanes[fact] |= 1 << lane
		}
	}
}

// now evaluates the goal rules in the loaded states.
func (g *goalReader) now() {
	for _, fact := range g.read {
		g.may.Fix(g.network.Facts[fact].Now, g.lanes[fact])
	}
	g.may.Propagate(g.network, g.goalGates)
}

// ever finds what may hold in any later state, given the latches that have closed.
func (g *goalReader) ever() {
	for _, fact := range g.read {
		wire := g.network.Facts[fact].Now
		g.may[wire], g.may[wire.Not()] = allLanes, allLanes
		if has(g.staysFalse, fact) {
			g.may[wire] = g.lanes[fact]
		}
		if has(g.staysTrue, fact) {
			g.may[wire.Not()] = ^g.lanes[fact]
		}
	}
	g.may.Propagate(g.network, g.goalGates)
}

// hopeful returns the loaded states from which more than score is not provably out of reach.
func (g *goalReader) hopeful(score int) (lanes uint64) {
	if score < 0 || !g.latched {
		return allLanes
	}
	g.ever()
	for _, goal := range g.role.Goals {
		if goal.Value > score {
			lanes |= g.may[goal.Holds]
		}
	}
	return lanes
}

// aim returns the highest goal that is not provably out of reach from a state.
func (g *goalReader) aim(state engine.State) circuit.Goal {
	g.load([]engine.State{state})
	g.ever()
	for _, goal := range slices.Backward(g.role.Goals) {
		if g.may[goal.Holds]&1 == 1 {
			return goal
		}
	}
	return circuit.Goal{Holds: circuit.False}
}

// ceiling returns a score that no line from a state can pass.
func (g *goalReader) ceiling(state engine.State) int { return g.aim(state).Value }
