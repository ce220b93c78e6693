package split

import (
	"context"
	"maps"
	"math"
	"slices"

	"throng/internal/engine"
	"throng/internal/term"
	"throng/player/internal/sample"
)

// leastCorrelation is how well the sum of the boards' goals must match the game's.
const leastCorrelation = 0.6

func (b *Board) changes() []sample.Step {
	return slices.DeleteFunc(slices.Clone(b.steps), func(s sample.Step) bool { return !changes(s, b.own) })
}

// follows reports whether the board has the same moves, with the same results, in the sampled steps that change it.
func (b *Board) follows(ctx context.Context, e engine.Engine) bool {
	whole, own := e.NewBatch(0), b.Engine.NewBatch(0)
	mask := b.State(b.own)
	for steps := range slices.Chunk(b.changes(), whole.Lanes()) {
		var states, parts []engine.State
		for _, s := range steps {
			states, parts = append(states, s.From), append(parts, b.State(s.From))
		}
		whole.Load(states)
		own.Load(parts)
		var joints []engine.Move
		for lane, s := range steps {
			for role, played := range s.Joint {
				offered, wanted := map[term.Term]engine.Move{}, map[term.Term]engine.Move{}
				for _, move := range own.Legal(lane, role, nil) {
					same, _ := e.Move(role, b.Engine.Term(role, move))
					offered[b.Move(role, same)] = move
				}
				move, legal := offered[b.Move(role, played)]
				for _, move := range whole.Legal(lane, role, nil) {
					wanted[b.Move(role, move)] = offered[b.Move(role, move)]
				}
				// Whether a role may pass depends on the other boards.
				delete(offered, Pass)
				delete(wanted, Pass)
				if !legal || own.Terminal(lane) || !maps.Equal(offered, wanted) || ctx.Err() != nil {
					return false
				}
				joints = append(joints, move)
			}
		}
		own.Apply(joints)
		for lane, s := range steps {
			if changes(sample.Step{From: own.State(lane, nil), To: b.State(s.To)}, mask) {
				return false
			}
		}
	}
	return true
}

// endsWell reports whether the board's games end, and neither before their result is known nor far too soon.
func (b *Board) endsWell(ctx context.Context) bool {
	batch := b.Engine.NewBatch(0)
	results, early := b.goalsAt(batch, b.ends), b.goalsAt(batch, b.lasts)
	for _, game := range batch.Ended(nil) {
		if early[0][game] != results[0][game] {
			return false
		}
	}
	batch.Watch(ctx)
	batch.Load(slices.Repeat([]engine.State{b.Engine.Initial()}, len(b.ends)))
	tally := batch.Playout(engine.Run{})
	// A puzzle's board ends with its first pass.
	return batch.Err() == nil && tally.Faults&engine.CutOff == 0 && (2*int(tally.Steps) >= len(b.changes()) || len(b.roles) == 1)
}

// goalsAt returns, by role, the board's goals in some states of the whole game.
func (b *Board) goalsAt(batch engine.Batch, states []engine.State) [][]float64 {
	var parts []engine.State
	for _, state := range states {
		parts = append(parts, b.State(state))
	}
	return goalsAt(b.Engine, batch, parts)
}

// explain reports whether each role's goals in the sampled games rise and fall with the sum of those on the boards.
func (p *Plan) explain(boards []*Board, goals [][]float64) bool {
	sums := make([][]float64, len(goals))
	for role := range sums {
		sums[role] = make([]float64, len(goals[role]))
	}
	for _, b := range boards {
		for role, own := range b.goalsAt(b.Engine.NewBatch(0), b.ends) {
			for game, goal := range own {
				sums[role][game] += b.Stakes[role] * goal
			}
		}
	}
	return slices.EqualFunc(sums, goals, correlate)
}

// correlate holds too if either list is constant.
func correlate(x, y []float64) bool {
	return sample.Covariance(x, y) >= leastCorrelation*math.Sqrt(sample.Covariance(x, x)*sample.Covariance(y, y))
}
