package puzzle

import (
	"iter"
	"math/bits"
	"slices"

	"throng/internal/circuit"
	"throng/internal/engine"
)

// judge reads the goal rules for up to 64 states at once.
type judge struct {
	*analysis
	may possibilities
	// read lists the goal facts, and lanes holds the states in which each fact is true.
	read  []int
	lanes []uint64
	// latched says whether any goal can be seen to be lost for good.
	latched bool

	distances distances
}

func newJudge(a *analysis) *judge {
	return &judge{
		analysis: a, may: newPossibilities(a.network),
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

func (j *judge) load(states []engine.State) {
	clear(j.lanes)
	for lane, state := range states {
		for fact := range factsOf(state, j.goalFacts) {
			j.lanes[fact] |= 1 << lane
		}
	}
}

// now evaluates the goal rules in the loaded states.
func (j *judge) now() {
	for _, fact := range j.read {
		j.may.fix(j.network.Facts[fact].Now, j.lanes[fact])
	}
	j.may.propagate(j.network, j.goalGates)
}

// ever finds what may hold in any later state, given the latches that have closed.
func (j *judge) ever() {
	for _, fact := range j.read {
		wire := j.network.Facts[fact].Now
		j.may[wire], j.may[wire.Not()] = allLanes, allLanes
		if has(j.staysFalse, fact) {
			j.may[wire] = j.lanes[fact]
		}
		if has(j.staysTrue, fact) {
			j.may[wire.Not()] = ^j.lanes[fact]
		}
	}
	j.may.propagate(j.network, j.goalGates)
}

// hopeful returns the loaded states from which more than score is not provably out of reach.
func (j *judge) hopeful(score int) (lanes uint64) {
	if score < 0 || !j.latched {
		return allLanes
	}
	j.ever()
	for _, goal := range j.role.Goals {
		if goal.Value > score {
			lanes |= j.may[goal.Holds]
		}
	}
	return lanes
}

// aim returns the highest goal that is not provably out of reach from a state.
func (j *judge) aim(state engine.State) circuit.Goal {
	j.load([]engine.State{state})
	j.ever()
	for _, goal := range slices.Backward(j.role.Goals) {
		if j.may[goal.Holds]&1 == 1 {
			return goal
		}
	}
	return circuit.Goal{Holds: circuit.False}
}

// ceiling returns a score that no line from a state can pass.
func (j *judge) ceiling(state engine.State) int { return j.aim(state).Value }
