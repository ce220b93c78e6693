package split

import (
	"math/bits"
	"math/rand/v2"
	"slices"

	"throng/internal/engine"
)

const sampledGames, sampledSteps = 64, 300

// A step is a joint move between two states.
type step struct {
	from, to engine.State
	joint    []engine.Move
}

// sample plays random games, and returns the steps of those that have any.
func sample(e engine.Engine) [][]step {
	batch, random, roles := e.NewBatch(0), rand.New(rand.NewPCG(0, 0)), len(e.Roles())
	states := slices.Repeat([]engine.State{e.Initial()}, sampledGames)
	games, over := make([][]step, sampledGames), make([]bool, sampledGames)
	var legal []engine.Move
	for n := 0; n < sampledSteps && slices.Contains(over, false); n++ {
		batch.Load(states)
		joints := make([]engine.Move, sampledGames*roles)
		for lane := range states {
			over[lane] = over[lane] || batch.Terminal(lane)
			for role := 0; role < roles && !over[lane]; role++ {
				legal = batch.Legal(lane, role, legal[:0])
				if over[lane] = len(legal) == 0; !over[lane] {
					joints[lane*roles+role] = legal[random.IntN(len(legal))]
				}
			}
		}
		batch.Apply(joints)
		for lane, from := range states {
			if !over[lane] {
				states[lane] = batch.State(lane, nil)
				games[lane] = append(games[lane], step{from, states[lane], joints[lane*roles:][:roles]})
			}
		}
	}
	return slices.DeleteFunc(games, func(game []step) bool { return game == nil })
}

// A factSet is laid out like a state.
type factSet = engine.State

func has(facts factSet, fact int) bool { return facts[fact/64]>>(fact%64)&1 == 1 }
func add(facts factSet, fact int)      { facts[fact/64] |= 1 << (fact % 64) }

// changed lists the facts that a step changes.
func (s step) changed() (facts []int) {
	for i, word := range s.to {
		for word ^= s.from[i]; word != 0; word &= word - 1 {
			facts = append(facts, 64*i+bits.TrailingZeros64(word))
		}
	}
	return facts
}

func (s step) changes(facts factSet) bool {
	return slices.ContainsFunc(s.changed(), func(fact int) bool { return has(facts, fact) })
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

// covariance is scaled by the square of the lists' length, and so is exact for goals.
func covariance(x, y []float64) float64 {
	var sumX, sumY, products float64
	for i := range x {
		sumX, sumY, products = sumX+x[i], sumY+y[i], products+x[i]*y[i]
	}
	return float64(len(x))*products - sumX*sumY
}
