package split

import (
	"context"
	"math/bits"
	"slices"

	"throng/internal/circuit"
	"throng/internal/engine"
	"throng/player/internal/sample"
	"throng/player/internal/ternary"
)

// leastEnds is the fewest sampled games that a wire must end to be taken for a sign of the end.
const leastEnds = 8

// findEnd returns wires that hold after the board's last change in sampled games, and never before.
func (b *part) findEnd(ctx context.Context) (signs []circuit.Wire) {
	var gates []int
	for gate, inputs := range b.network.Nodes {
		if len(inputs) > 0 {
			gates = append(gates, gate)
		}
	}
	may := ternary.New(b.network)
	evaluate := func(states []engine.State) (used uint64) {
		for i, fact := range b.network.Facts {
			var lanes uint64
			for lane, state := range states {
				if has(b.kept, i) && has(state, i) || !has(b.kept, i) && has(b.held, i) {
					lanes |= 1 << lane
				}
			}
			may.Fix(fact.Now, lanes)
		}
		may.Propagate(b.network, gates)
		return ternary.FirstLanes(len(states))
	}
	early := make([]bool, len(may))
	for steps := range slices.Chunk(b.steps, 64) {
		if ctx.Err() != nil {
			return nil
		}
		var states []engine.State
		for _, s := range steps {
			states = append(states, s.From)
		}
		used := evaluate(states)
		for wire, lanes := range may {
			early[wire] = early[wire] || lanes&used != 0
		}
	}
	for open := evaluate(b.lasts); ; {
		// Of equals the last is taken, as it is likeliest to include the rare endings.
		best, most := circuit.False, leastEnds
		for wire := range circuit.Wire(len(may)) {
			if ends := bits.OnesCount64(open &^ may[wire.Not()]); ends >= most && !early[wire] {
				best, most = wire, ends
			}
		}
		if best == circuit.False {
			return signs
		}
		signs, open = append(signs, best), open&may[best.Not()]
	}
}

// findScoring holds the other boards as they start or as they end in one of some states, whichever
// makes the goals depend most on this board. It reports whether they do at all. Solved may be nil.
func (b *part) findScoring(ctx context.Context, e engine.Engine, ends []engine.State, solved engine.State) bool {
	batch, widest, results := e.NewBatch(0), 0.0, b.ends
	if solved != nil {
		ends, results = append([]engine.State{solved}, ends...), append([]engine.State{solved}, results[1:]...)
	}
	for _, held := range append([]engine.State{b.held}, ends...) {
		if ctx.Err() != nil {
			return false
		}
		var played, unplayed []engine.State
		for _, end := range results {
			played = append(played, splice(b.kept, end, held))
			unplayed = append(unplayed, splice(b.clock, end, splice(b.kept, b.start, held)))
		}
		without, goals, spread := goalsAt(e, batch, unplayed), goalsAt(e, batch, played), 0.0
		if slices.EqualFunc(without, goals, slices.Equal) {
			continue // they may yet vary, as with whose turn it is
		}
		for _, own := range goals {
			var sound []float64
			for lane, goal := range own {
				if batch.GoalFaults(lane) == 0 {
					sound = append(sound, goal)
				}
			}
			spread += sample.Covariance(sound, sound)
		}
		if spread > widest {
			widest, b.scoring = spread, held
		}
	}
	return widest > 0
}
