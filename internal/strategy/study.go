package strategy

import (
	"context"
	"errors"
	"math"
	"time"

	"github.com/sirupsen/logrus"

	"throng/internal/mcts"
	"throng/internal/neural"
)

const (
	// leastStudied is the node budget below which a trial would cost more than the match.
	leastStudied = 5000
	// leastTried is the games of a trial below which it is held again.
	leastTried = 3
	// mostReserved bounds the fifth of its time that a study leaves for searching.
	mostReserved = time.Second
	// mostRevised is the steps of self-play in one spell after which searching gains more.
	mostRevised = 10_000_000

	// Each of these is a part of the time that is left when it begins.
	firstTraining, trying, turnRevising = 0.6, 0.75, 0.45
	// Under a node budget, these are the steps of self-play for each node.
	firstSteps, revisingSteps = 20, 0.25
)

// study learns a value function, and guides the tree by it if it passes a trial. That
// happens in the start clock, unless compiling or the game leaves it too little time.
func (t *gameThinker) study(ctx context.Context) error {
	if t.untried == nil && (t.Nodes <= 0 || t.Nodes >= leastStudied) {
		t.untried = neural.NewTrainer(t.engine, t.tree.Relevance(), t.Threads, t.Seed)
	}
	if t.untried == nil {
		t.studies = 0
		return nil
	}
	if deadline, timed := ctx.Deadline(); timed {
		var cancel context.CancelFunc
		ctx, cancel = context.WithDeadline(ctx, deadline.Add(-min(time.Until(deadline)/5, mostReserved)))
		defer cancel()
	}
	trainer := t.untried
	trial, err := t.trainAndTry(ctx, trainer)
	undecided := err == nil && !trial.Passed() && trial.Wins+trial.Losses+trial.Draws < leastTried
	if t.studies--; undecided && t.studies > 0 {
		return nil
	}
	if t.untried, t.studies = nil, 0; err != nil || !trial.Passed() {
		return t.giveUp(err)
	}
	t.trainer = trainer
	t.tree.Guide(trainer.Net())
	return t.revise(ctx, 1)
}

func (t *gameThinker) trainAndTry(ctx context.Context, trainer *neural.Trainer) (trial mcts.Trial, err error) {
	err = t.train(ctx, trainer, firstTraining, t.steps(firstSteps, math.MaxInt))
	steps, games := trainer.Progress()
	if err != nil || games == 0 {
		return trial, err
	}
	ctx, cancel := Share(ctx, trying)
	defer cancel()
	trial, err = t.tree.Try(ctx, trainer.Net(), steps/games, t.Nodes)
	t.Log.WithFields(logrus.Fields{
		"games": games, "wins": trial.Wins, "losses": trial.Losses, "draws": trial.Draws,
		"leaves": trial.Leaves, "adopted": trial.Passed(),
	}).Debug("tried a learnt value function against playouts")
	return trial, err
}

// revise spends a part of the time on learning the game from this position on.
// That is much less to know than the whole, so a small net can know it better.
func (t *gameThinker) revise(ctx context.Context, part float64) error {
	before := t.trainer.Revision()
	if err := t.train(ctx, t.trainer, part, t.steps(revisingSteps, mostRevised)); err != nil {
		return t.giveUp(err)
	}
	if t.trainer.Revision() != before {
		t.tree.Guide(t.trainer.Net())
	}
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
	ctx, cancel := Share(ctx, part)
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
