package strategy

import (
	"cmp"
	"context"
	"errors"
	"math"
	"time"

	"github.com/sirupsen/logrus"

	"throng/internal/engine"
	"throng/internal/serial"
	"throng/player/internal/evaluator"
	"throng/player/internal/neural"
)

const (
	// minTrialNodes is the node budget below which a trial would cost more than the match.
	minTrialNodes = 5000
	// maxReserved bounds the fifth of its time that the first training leaves for searching.
	maxReserved = time.Second
	// maxTrainingSteps is the steps of self-play at a time after which searching gains more.
	maxTrainingSteps = 10_000_000

	// Each of these is a part of the time that is left when it begins.
	firstTrainingShare, trialShare, turnTrainingShare = 0.6, 0.75, 0.45
	// Under a node budget, these are the steps of self-play for each node.
	firstSteps, turnSteps = 20, 0.25
)

// learn takes its part of the time, unless the position is already settled.
func (t *gameThinker) learn(ctx context.Context, pondering bool) error {
	switch {
	case t.solution != nil || t.tree.Solved():
		return nil
	case t.trialAttempts > 0 && !pondering:
		return t.adoptNet(ctx)
	case t.trainer == nil:
		return nil
	case pondering:
		// Whoever watches the match has something to see meanwhile.
		if err := t.tree.Search(ctx, firstLookLeaves); err != nil {
			return err
		}
		return t.retrain(ctx, 1)
	}
	return t.retrain(ctx, turnTrainingShare)
}

// adoptNet trains a net, and gives it to the tree if it was asked for or passes a trial.
// That happens in the start clock, unless compiling or the game leaves it too little time.
func (t *gameThinker) adoptNet(ctx context.Context) error {
	if t.Evaluator != Net && !t.learnt.Strong && (len(engine.Players(t.engine)) < 2 || t.Nodes > 0 && t.Nodes < minTrialNodes) {
		t.trialAttempts = 0
		return nil
	}
	var allowed time.Duration
	if deadline, timed := ctx.Deadline(); timed {
		// Another trial would only take the turn's time, unless that is much longer.
		if allowed = time.Until(deadline); t.tooShort > 0 && allowed < 2*t.tooShort {
			t.untried, t.trialAttempts = nil, 0
			return nil
		}
		var cancel context.CancelFunc
		ctx, cancel = context.WithDeadline(ctx, deadline.Add(-min(time.Until(deadline)/5, maxReserved)))
		defer cancel()
	}
	passed, decided, err := t.trainAndTry(ctx)
	trainer := t.untried
	if err == nil && trainer != nil {
		t.remember(trainer)
	}
	if t.trialAttempts--; err == nil && !passed && !decided && t.trialAttempts > 0 {
		if trainer != nil && trainer.Revision() > 0 {
			t.tooShort = allowed
		}
		return nil
	}
	if t.untried, t.design, t.trialAttempts = nil, nil, 0; err != nil || !passed {
		return t.giveUp(err)
	}
	t.trainer = trainer
	t.tree.SetEvaluator(trainer.Net())
	return t.retrain(ctx, 1)
}

func (t *gameThinker) trainAndTry(ctx context.Context) (passed, decided bool, err error) {
	if t.untried == nil {
		o := neural.Options{Threads: t.Threads, Memory: t.Memory / 8, Seed: t.Seed, From: t.learnt.Weights}
		o.Design = cmp.Or(t.design, o.NewDesign(t.engine))
		t.design = nil
		t.untried, err = neural.NewTrainer(ctx, t.engine, t.tree.Relevance(), o)
		if errors.Is(err, neural.ErrUnfit) {
			return false, true, err
		} else if err != nil {
			t.design = o.Design
			return false, false, nil // out of time
		}
		t.learnt.Strong = t.learnt.Strong && t.untried.Resumed()
	}
	trainer := t.untried
	err = t.trainFirst(ctx, trainer)
	steps, games := trainer.Progress()
	if trusted := t.Evaluator == Net || t.learnt.Strong; err != nil || games == 0 || trusted {
		return trusted, false, err
	}
	ctx, cancel := serial.Share(ctx, trialShare)
	defer cancel()
	trial := trial{Options: t.Options, engine: t.engine, relevance: t.tree.Relevance(), root: t.state, challenger: trainer.Net(), length: steps / games}
	err = trial.run(ctx)
	t.Log.WithFields(logrus.Fields{
		"games": games, "wins": trial.wins, "losses": trial.losses, "draws": trial.draws,
		"leaves": trial.leaves, "adopted": trial.promising(),
	}).Debug("tried a learnt value function against playouts")
	t.learnt.Strong = trial.passed()
	return trial.promising(), trial.games() >= minTrialGames, err
}

// trainFirst begins with a short part, which shows how wide a net there is time for.
func (t *gameThinker) trainFirst(ctx context.Context, trainer *neural.Trainer) error {
	const parts = 5
	ctx, cancel := serial.Share(ctx, firstTrainingShare)
	defer cancel()
	steps := t.steps(firstSteps, math.MaxInt)
	if _, timed := ctx.Deadline(); !timed {
		steps = min(steps, maxTrainingSteps)
	}
	before, _ := trainer.Progress()
	if err := t.train(ctx, trainer, 1.0/parts, steps/parts); err != nil {
		return err
	}
	if after, _ := trainer.Progress(); ctx.Err() == nil {
		trainer.Expect(int64(after-before) * (parts - 1))
	}
	return t.train(ctx, trainer, 1, steps-steps/parts)
}

// retrain spends a part of the time on learning the game from this position on.
// That is much less to know than the whole, so a small net can know it better.
func (t *gameThinker) retrain(ctx context.Context, part float64) error {
	before := t.trainer.Revision()
	if err := t.train(ctx, t.trainer, part, t.steps(turnSteps, maxTrainingSteps)); err != nil {
		return t.giveUp(err)
	}
	if t.trainer.Revision() != before {
		t.remember(t.trainer)
		t.tree.SetEvaluator(t.trainer.Net())
	}
	return nil
}

// steps returns the steps of self-play for a node budget, or else those given.
func (t *gameThinker) steps(perNode float64, otherwise int) int {
	if t.Nodes > 0 {
		return int(min(perNode*float64(t.Nodes), maxTrainingSteps))
	}
	return otherwise
}

func (t *gameThinker) train(ctx context.Context, trainer *neural.Trainer, part float64, steps int) error {
	ctx, cancel := serial.Share(ctx, part)
	defer cancel()
	began := time.Now()
	before, _ := trainer.Progress()
	err := trainer.Train(ctx, t.state, steps)
	after, _ := trainer.Progress()
	t.trainedSteps.Add(int64(after - before))
	t.trainedFor.Add(int64(time.Since(began)))
	return err
}

// giveUp goes back to playouts, and returns the error unless it is only that the game does not suit.
func (t *gameThinker) giveUp(err error) error {
	if t.trainer != nil {
		t.trainer = nil
		t.tree.SetEvaluator(evaluator.Playouts{})
	}
	if !errors.Is(err, neural.ErrUnfit) || errors.As(err, new(serial.Panic)) {
		return err
	}
	if t.Evaluator == Net {
		t.Log.WithField("backend", t.engine.Backend()).Warn("a net does not suit this game or back end, so playouts stand in")
	}
	return nil
}
