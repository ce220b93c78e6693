package hidden

import (
	"context"
	"errors"
	"time"

	"throng/internal/serial"
	"throng/player/internal/cfr"
)

// equilibrium is a role's place in a solved game.
type equilibrium struct {
	solution *cfr.Solution
	view     cfr.View
	// atStart says that the solution's values are those of the view.
	atStart bool
}

const (
	// solvingRate is about how many bytes of a game can be unfolded and solved in a second. A
	// budget that follows the clock ends a hopeless attempt early, and leaves the time to self-play.
	solvingRate = 16 << 20
	// untimedClock stands in for the clock where there is none.
	untimedClock = 5 * time.Second
	// maxExploitability is the most at which an unfinished solution is still played.
	maxExploitability = 1
)

// solve tries to find an equilibrium in a part of the time, and the role's place in it. A role
// that is alone needs only its belief. Any other must start from the first state, which all know.
func (t *Thinker) solve(ctx context.Context, fraction float64) error {
	from, since := t.firstBelief(), t.observations
	if t.alone() && t.belief.complete {
		from, since = t.belief, nil
	}
	spell, cancel := serial.Share(ctx, fraction)
	defer cancel()
	left := time.Duration(fraction * float64(untimedClock))
	if deadline, ok := spell.Deadline(); ok && t.options.Nodes == 0 {
		left = time.Until(deadline)
	}
	memory := min(t.options.Memory/solutionPart, int64(solvingRate*left.Seconds()))
	solution, err := cfr.SolveBelief(spell, t.engine, from.likeliest(len(from.particles)), cfr.Options{Memory: memory})
	switch {
	case err != nil && spell.Err() == nil && !errors.Is(err, cfr.ErrTooLarge) && !errors.Is(err, cfr.ErrUnsupported):
		return err
	case err != nil || solution.Exploitability > maxExploitability:
		return nil
	}
	if view, ok := solution.Start(t.role); ok {
		t.equilibrium = &equilibrium{solution, view, true}
	}
	for i := range since {
		t.equilibrium = t.equilibrium.after(&since[i])
	}
	t.show()
	return nil
}

// after returns nil if the step leads nowhere in the solution, as when the role's move is not what it thinks.
func (e *equilibrium) after(o *observation) *equilibrium {
	if e == nil {
		return nil
	}
	step := cfr.Step{Move: o.move, Percepts: o.percepts}
	if choices := e.view.Choices(); len(choices) == 1 {
		step.Move = choices[0].Move
	}
	if view, ok := e.view.Next(step); ok {
		return &equilibrium{e.solution, view, false}
	}
	return nil
}
