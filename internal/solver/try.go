package solver

import (
	"context"
	"errors"
	"math"
	"time"

	"throng/internal/engine"
)

const (
	// trialShare is the part of its allowance that Try spends before it trusts a forecast.
	trialShare = 0.03
	// forwardShare is the part that the forward pass may take.
	forwardShare = 0.85
	// growthDecay is how much of a ply's rate of growth, as a logarithm, a
	// forecast carries over to the next. It is low, so forecasts err on the small side.
	growthDecay = 0.8
)

var errHopeless = errors.New("the game is too large to solve in time")

// Try is Solve for use beside a search. It returns nil, and frees its memory, as
// soon as the growth of the plies shows that it cannot finish by the context's
// deadline or within its memory. If states is positive, that many states are the
// allowance instead of the time, which makes the outcome repeatable.
func (s *Solver) Try(ctx context.Context, root engine.State, states int) *Solution {
	if s.holds(root) {
		return s.solution
	}
	start := time.Now()
	deadline, timed := ctx.Deadline()
	timed = timed && states <= 0
	length := 0.0
	solution, err := s.solve(ctx, root, func(g *graph) error {
		used, done := float64(g.bytes())/float64(s.options.Memory), float64(g.states.count)
		if timed {
			used = max(used, float64(time.Since(start))/float64(deadline.Sub(start))/forwardShare)
		} else if states > 0 {
			used = max(used, done/float64(states))
		}
		if used < trialShare || g.expanded == g.states.count {
			return nil
		}
		if length == 0 {
			length = s.meanLength(ctx, root, timed, time.Since(start))
		}
		if timed {
			// Time goes on expanding states, and some that were found still await it.
			done = float64(g.expanded+g.states.count) / 2
		}
		if used*forecast(g.positions(), g.states.count, length) > done {
			return errHopeless
		}
		return nil
	})
	if err != nil {
		s.attempt, s.workers = nil, nil
	}
	return solution
}

// meanLength measures random games from root. Where even these take longer than
// patience, the game is too slow to solve and counts as very long.
func (s *Solver) meanLength(ctx context.Context, root engine.State, timed bool, patience time.Duration) float64 {
	if timed {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, patience)
		defer cancel()
	}
	batch := s.workers[0].batch
	batch.Watch(ctx)
	roots := make([]engine.State, min(batch.Lanes(), 64))
	for lane := range roots {
		roots[lane] = root
	}
	batch.Load(roots)
	tally := batch.Playout(engine.Run{})
	if batch.Err() != nil || tally.Playouts == 0 {
		return engine.MaxSteps
	}
	return max(1, float64(tally.Steps)/float64(tally.Playouts))
}

// forecast estimates the number of states from the sizes of the plies so far
// and the length of a game. It is never less than the number found.
func forecast(positions []int, found int, length float64) float64 {
	last := len(positions) - 1
	// Two plies cover both roles' turns.
	span := min(last, 2)
	total, size, growth := 0.0, float64(positions[last]), 0.0
	if span > 0 {
		growth = math.Log(size/float64(positions[last-span])) / float64(span)
	}
	for _, count := range positions {
		total += float64(count)
	}
	for ply := last + 1; float64(ply) <= length; ply++ {
		if growth > 0 {
			growth *= growthDecay
		}
		size *= math.Exp(growth)
		total += size
	}
	return max(total, float64(found))
}
