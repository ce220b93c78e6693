// Package sample plays random games, for the analyses that guess a game's structure from them.
package sample

import (
	"context"
	"math/rand/v2"
	"slices"

	"throng/internal/engine"
)

// A Step is a joint move between two states.
type Step struct {
	From, To engine.State
	Joint    []engine.Move
	// Ends says that To is terminal.
	Ends bool
}

// Games plays as many games as fit in a batch, up to count, and returns the steps of those that have any.
// A game stops after the given steps, where a role has no move, or when the context ends. It is the same every time.
func Games(ctx context.Context, e engine.Engine, count, steps int) [][]Step {
	batch, random, roles := e.NewBatch(0), rand.New(rand.NewPCG(0, 0)), len(e.Roles())
	states := slices.Repeat([]engine.State{e.Initial()}, min(count, batch.Lanes()))
	games, over := make([][]Step, len(states)), make([]bool, len(states))
	var legal []engine.Move
	for ; steps > 0 && slices.Contains(over, false) && ctx.Err() == nil; steps-- {
		batch.Load(states)
		joints := make([]engine.Move, len(states)*roles)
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
				games[lane] = append(games[lane], Step{from, states[lane], joints[lane*roles:][:roles], batch.Terminal(lane)})
			}
		}
	}
	return slices.DeleteFunc(games, func(game []Step) bool { return game == nil })
}

// Changed lists the facts of a network that the step changes.
func (s Step) Changed() []int {
	differ := slices.Clone(s.To)
	for i, word := range s.From {
		differ[i] ^= word
	}
	return slices.Collect(differ.Ones)
}
