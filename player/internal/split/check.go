package split

import (
	"context"
	"maps"
	"math"
	"slices"

	"throng/internal/engine"
	"throng/internal/term"
)

// leastCorrelation is how well the sum of the boards' goals must match the game's.
const leastCorrelation = 0.6

// follows reports whether the board's games end, and whether it has the same
// moves, with the same results, in the sampled steps that change it.
func (b *Board) follows(ctx context.Context, p *Plan) bool {
	whole, own := p.engine.NewBatch(0), b.Engine.NewBatch(0)
	steps := slices.DeleteFunc(slices.Concat(p.games...), func(s step) bool { return !s.changes(b.own) })
	mask := b.State(b.own)
	for steps := range slices.Chunk(steps, whole.Lanes()) {
		var states, parts []engine.State
		for _, s := range steps {
			states, parts = append(states, s.from), append(parts, b.State(s.from))
		}
		whole.Load(states)
		own.Load(parts)
		var joints []engine.Move
		for lane, s := range steps {
			for role, played := range s.joint {
				offered, wanted := map[term.Term]engine.Move{}, map[term.Term]engine.Move{}
				for _, move := range own.Legal(lane, role, nil) {
					same, _ := p.engine.Move(role, b.Engine.Term(role, move))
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
			if (step{from: own.State(lane, nil), to: b.State(s.to)}).changes(mask) {
				return false
			}
		}
	}
	own.Watch(ctx)
	own.Load([]engine.State{b.Engine.Initial()})
	return own.Playout(engine.Run{}).Faults&engine.CutOff == 0 && own.Err() == nil
}

// explain reports whether each role's goals in the sampled games rise and fall with the sum of those on the boards.
// Where roles pick their board, each one must count too, or it may be just a corner of another.
func (p *Plan) explain(boards []*Board, goals [][]float64) bool {
	sums := make([][]float64, len(goals))
	for role := range sums {
		sums[role] = make([]float64, len(goals[role]))
	}
	for _, b := range boards {
		var ends []engine.State
		for _, end := range b.ends {
			ends = append(ends, b.State(end))
		}
		for role, own := range goalsAt(b.Engine, b.Engine.NewBatch(0), ends) {
			if p.picked && !correlate(own, goals[role], leastCorrelation/2) {
				return false
			}
			for game, goal := range own {
				sums[role][game] += b.Stakes[role] * goal
			}
		}
	}
	return slices.EqualFunc(sums, goals, func(sum, goal []float64) bool { return correlate(sum, goal, leastCorrelation) })
}

// correlate holds too if either list is constant.
func correlate(x, y []float64, least float64) bool {
	return covariance(x, y) >= least*math.Sqrt(covariance(x, x)*covariance(y, y))
}
