package strategy

import (
	"context"
	"errors"
	"math"

	"github.com/sirupsen/logrus"

	"throng/internal/neural"
)

const (
	// leastStudied is the node budget below which a trial would cost more than the match.
	leastStudied = 5000
	// mostRevised is the steps of self-play from one position after which searching gains more.
	mostRevised = 10_000_000
)

// study learns a value function, and guides the tree by it if it passes a trial. It
// runs once for each engine: in the start clock, or else in the first turn after compiling.
func (t *gameThinker) study(ctx context.Context) error {
	t.studied = true
	if 0 < t.Nodes && t.Nodes < leastStudied {
		return nil
	}
	trainer := neural.NewTrainer(t.engine, t.Threads, t.Seed)
	if trainer == nil {
		return nil
	}
	if err := t.train(ctx, trainer, 0.6, t.steps(20, math.MaxInt)); err != nil {
		return t.giveUp(err)
	}
	steps, games := trainer.Progress()
	if games == 0 {
		return nil
	}

	trying, cancel := portion(ctx, 0.75)
	defer cancel()
	trial, err := t.tree.Try(trying, trainer.Net(), steps/games, t.Nodes)
	t.Log.WithFields(logrus.Fields{
		"games": games, "wins": trial.Wins, "losses": trial.Losses, "draws": trial.Draws,
		"leaves": trial.Leaves, "adopted": trial.Passed(),
	}).Debug("tried a learnt value function against playouts")
	if err != nil || !trial.Passed() {
		return err
	}
	t.trainer = trainer
	return t.revise(ctx, 0.9)
}

// revise spends a part of the time on learning the game from this position on.
// That is much less to know than the whole, so a small net can know it better.
func (t *gameThinker) revise(ctx context.Context, part float64) error {
	if err := t.train(ctx, t.trainer, part, t.steps(0.25, mostRevised)); err != nil {
		return t.giveUp(err)
	}
	t.tree.Guide(t.trainer.Net())
	return nil
}

// steps returns the steps of self-play for a node budget, or else those given.
func (t *gameThinker) steps(perNode float64, otherwise int) int {
	if t.Nodes > 0 {
		return int(min(perNode*float64(t.Nodes), mostRevised))
	}
	return otherwise
}

func (t *gameThinker) train(ctx context.Context, trainer *neural.Trainer, part float64, steps int) error {
	if _, timed := ctx.Deadline(); !timed {
		steps = min(steps, mostRevised)
	}
	ctx, cancel := portion(ctx, part)
	defer cancel()
	return trainer.Train(ctx, t.state, steps)
}

// giveUp goes back to playouts, and returns the error unless it is only that the game does not suit.
func (t *gameThinker) giveUp(err error) error {
	if t.trainer != nil {
		t.trainer = nil
		t.tree.Guide(nil)
	}
	if errors.Is(err, neural.ErrUnfit) {
		return nil
	}
	return err
}
