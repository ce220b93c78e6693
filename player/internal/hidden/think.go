package hidden

import (
	"context"
	"errors"
	"time"

	"throng/internal/engine"
	"throng/internal/serial"
)

// The parts of a call of Think that go to solving, and of the rest to self-play: in the first call, and later.
const firstSolving, firstLearning, laterSolving, laterLearning = 0.8, 0.85, 0.4, 0.3

// untimedMatches is the length of the first call's self-play if nothing else bounds it.
const untimedMatches = 100_000

// Think returns when the context ends, which is no error, when the playouts are spent, or when the
// role follows an equilibrium. Its first call tries to solve the game, and learns for longest; a role that is
// alone tries again in each call. Pondering only learns, since the next percepts are not known,
// and waits for that first call. It returns the faults seen in the rules.
func (t *Thinker) Think(ctx context.Context, pondering bool) (faults engine.Fault, err error) {
	if err = t.think(ctx, pondering); ctx.Err() != nil && (errors.Is(err, ctx.Err()) || errors.Is(err, context.Cause(ctx))) {
		err = nil
	}
	for _, w := range t.workers {
		faults |= w.faults
	}
	return faults, err
}

func (t *Thinker) think(ctx context.Context, pondering bool) error {
	switch {
	case t.equilibrium != nil || len(t.safe) == 0 || pondering && !t.prepared:
		return nil
	case pondering:
		return t.learn(ctx, t.options.Nodes)
	}
	first, solving, learning := !t.prepared, laterSolving, laterLearning
	if first {
		t.prepared, solving, learning = true, firstSolving, firstLearning
	}
	if first || t.alone() && t.belief.complete {
		if err := t.solve(ctx, solving); err != nil || t.equilibrium != nil {
			return err
		}
	}
	matches := int(learning * float64(t.options.Nodes))
	_, timed := ctx.Deadline()
	if first && !timed && t.options.Nodes == 0 {
		matches = untimedMatches
	}
	if matches > 0 || timed && t.options.Nodes == 0 {
		spell, cancel := serial.Share(ctx, learning)
		defer cancel()
		if err := t.learn(spell, matches); err != nil && spell.Err() == nil {
			return err
		}
	}
	if first {
		if err := t.reweigh(ctx); err != nil {
			return err
		}
	}
	if t.searched == 0 {
		t.replant()
	}
	return t.search(ctx, max(t.options.Nodes-matches, 0))
}

// reweigh goes through the steps that were observed before the policies had learnt anything.
func (t *Thinker) reweigh(ctx context.Context) (err error) {
	spell, cancel := serial.Share(ctx, 0.5)
	defer cancel()
	b := t.firstBelief()
	for i := 0; i < len(t.observations) && t.belief.complete; i++ {
		if b, err = t.tracker.advance(spell, b, &t.observations[i], time.Time{}); spell.Err() != nil {
			return nil
		} else if err != nil {
			return err
		}
	}
	if t.belief.complete && b.complete {
		t.belief = b
	}
	return nil
}

// search adds so many playouts to the workers' trees, or with 0 until the context ends.
func (t *Thinker) search(ctx context.Context, playouts int) error {
	start := time.Now().Add(-t.searched)
	return t.rounds(playouts, func(w *worker) error { return w.search(ctx, t.belief) }, func() {
		t.searched = max(time.Since(start), 1)
		t.show()
	})
}

// rounds has all workers play at once, and then calls between, until they have played enough
// or one fails. Since they share nothing that changes meanwhile, a seed repeats the result.
func (t *Thinker) rounds(playouts int, play func(*worker) error, between func()) error {
	for played := 0; playouts == 0 || played < playouts; played += len(t.workers) * t.workers[0].width {
		if err := serial.Parallel(len(t.workers), func(i int) error { return play(t.workers[i]) }); err != nil {
			return err
		}
		between()
	}
	return nil
}
