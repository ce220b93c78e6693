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
	"throng/player/internal/rivalry"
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
	// minBlendSteps is the self-play below which a net would only add noise to playouts.
	minBlendSteps = 50_000
	// A blend gains more by searching than by training: in its turns, and after enoughBlendSteps also between them.
	enoughBlendSteps = 2_000_000
	// Under a node budget, these are the steps of self-play for each node.
	firstSteps, turnSteps = 20, 0.25
)

// tooFewNodes reports whether the node budget leaves a net to be used only if it is stored.
func (o Options) tooFewNodes() bool {
	return o.Evaluator != Net && o.Nodes > 0 && o.Nodes < minTrialNodes
}

// learn takes its part of the time, unless the position is already settled.
func (t *gameThinker) learn(ctx context.Context, pondering bool) error {
	switch {
	case t.solution != nil || t.tree.Solved():
		return nil
	case t.trialAttempts > 0 && !pondering:
		return t.adoptNet(ctx)
	case t.trainer == nil:
		return nil
	case t.blended && (!pondering || t.trainer.Steps() >= enoughBlendSteps):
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

// adoptNet trains a net, and gives it to the tree if judge finds a use for it.
// That happens in the start clock, unless compiling or the game leaves it too little time.
func (t *gameThinker) adoptNet(ctx context.Context) error {
	if !t.learnt.Strong && (t.Evaluator != Net && len(engine.Players(t.engine)) < 2 || t.tooFewNodes()) {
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
	guide, decided, err := t.trainAndJudge(ctx)
	trainer := t.untried
	if err == nil && trainer != nil {
		t.remember(trainer)
	}
	if t.trialAttempts--; err == nil && guide == nil && !decided && t.trialAttempts > 0 {
		if trainer != nil && trainer.Revision() > 0 {
			t.tooShort = allowed
		}
		return nil
	}
	if t.untried, t.design, t.trialAttempts = nil, nil, 0; err != nil || guide == nil {
		return t.giveUp(err)
	}
	t.trainer, t.blended = trainer, guide.Traits().Sampled
	t.tree.SetEvaluator(guide)
	return t.retrain(ctx, 1)
}

func (t *gameThinker) trainAndJudge(ctx context.Context) (guide evaluator.Evaluator, decided bool, err error) {
	if t.untried == nil {
		o := neural.Options{Threads: t.Threads, Memory: t.Memory / 8, Seed: t.Seed, From: t.learnt.Weights}
		o.Design = cmp.Or(t.design, o.NewDesign(t.engine))
		t.design = nil
		t.untried, err = neural.NewTrainer(ctx, t.engine, t.tree.Relevance(), o)
		if errors.Is(err, neural.ErrUnfit) {
			return nil, true, err
		} else if err != nil {
			t.design = o.Design
			return nil, false, nil // out of time
		}
		t.learnt.Strong = t.learnt.Strong && t.untried.Resumed()
	}
	if err := t.trainFirst(ctx, t.untried); err != nil {
		return nil, false, err
	}
	return t.judge(ctx, t.untried)
}

// judge returns the net alone if it was asked for, or beats playouts between two teams. Otherwise it returns
// a blend of the two, which needs no trial, unless the players are opposed. That leaves nil, for playouts.
func (t *gameThinker) judge(ctx context.Context, trainer *neural.Trainer) (guide evaluator.Evaluator, decided bool, err error) {
	net := trainer.Net()
	if t.Evaluator == Net || t.needsNoPlayouts() {
		return net, true, nil
	}
	if !net.Traits().Opposed && trainer.Steps() >= minBlendSteps {
		guide = evaluator.Blend{Estimate: net}
	}
	steps, games := trainer.Progress()
	if hasManySides(t.engine) || games == 0 {
		return guide, false, nil
	}
	ctx, cancel := serial.Share(ctx, trialShare)
	defer cancel()
	trial := trial{Options: t.Options, engine: t.engine, relevance: t.tree.Relevance(), root: t.state, challenger: net, length: steps / games}
	err = trial.run(ctx)
	t.Log.WithFields(logrus.Fields{
		"games": games, "wins": trial.wins, "losses": trial.losses, "draws": trial.draws,
		"leaves": trial.firstLeaves, "adopted": trial.promising(),
	}).Debug("tried a learnt value function against playouts")
	if t.learnt.Strong = trial.passed(); trial.promising() {
		guide = net
	}
	return guide, trial.games() >= minTrialGames, err
}

// needsNoPlayouts reports whether a net is known to guide the search alone.
func (t *gameThinker) needsNoPlayouts() bool { return t.learnt.Strong && !hasManySides(t.engine) }

// hasManySides reports whether there are over two players, who do not form two teams. A net then guides alone only if that is asked for.
func hasManySides(e engine.Engine) bool {
	return len(engine.Players(e)) > 2 && rivalry.TeamsOf(e) == nil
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
		// Means of samples take in the new values by and by, but a minimax would keep the old ones.
		if t.remember(t.trainer); !t.blended {
			t.tree.SetEvaluator(t.trainer.Net())
		}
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
		t.trainer, t.blended = nil, false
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
