package split

import (
	"slices"

	"throng/internal/engine"
	"throng/player/internal/sample"
)

const sampledGames, sampledSteps = 64, 300

// A factSet is laid out like a state.
type factSet = engine.State

func has(facts factSet, fact int) bool { return facts[fact/64]>>(fact%64)&1 == 1 }
func add(facts factSet, fact int)      { facts[fact/64] |= 1 << (fact % 64) }

func changes(s sample.Step, facts factSet) bool {
	return slices.ContainsFunc(s.Changed(), func(fact int) bool { return has(facts, fact) })
}

// splice returns the state with some facts from one state, and the rest from another.
func splice(facts factSet, one, other engine.State) engine.State {
	state := make(engine.State, len(facts))
	for i, word := range facts {
		state[i] = one[i]&word | other[i]&^word
	}
	return state
}

// goalsAt returns, by role, the goal in each of at most sampledGames states.
func goalsAt(e engine.Engine, batch engine.Batch, states []engine.State) [][]float64 {
	goals := make([][]float64, len(e.Roles()))
	batch.Load(states)
	for role := range goals {
		for lane := range states {
			goals[role] = append(goals[role], float64(batch.Goal(lane, role)))
		}
	}
	return goals
}
