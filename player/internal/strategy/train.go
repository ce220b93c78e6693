package strategy

import (
	"cmp"
	"context"
	"errors"
	"math"
	"time"

	"throng/internal/engine"
	"throng/internal/serial"
	"throng/player/internal/evaluator"
	"throng/player/internal/neural"
	"throng/player/internal/relevance"
	"throng/player/internal/rivalry"
)

const (
	// Rounds double in length, since a net gains most at first.
	firstRound, maxRound = 2 * time.Second, time.Minute
	// testingShare is the part of a round that goes to games against playouts.
	testingShare = 0.15
	// saveInterval is the most training that is lost if the process is killed.
	saveInterval = 2 * time.Second
)

// A Round is where Train stands after some self-play, and how the net then fared against playouts.
type Round struct {
	Steps               int64
	Strong              bool
	Wins, Draws, Losses int
}

// A course is the training of one net outside any match.
type course struct {
	trial
	trainer *neural.Trainer
	save    func(Learnt) error
	round   Round
	// deadline is zero if it goes on until it is stopped.
	began, deadline time.Time
}

// Train improves a net, or starts one, until the context ends, which is no error.
// It saves as it goes, and reports each round, the last one too.
func Train(ctx context.Context, e engine.Engine, from Learnt, o Options, save func(Learnt) error, report func(Round)) error {
	if len(engine.Players(e)) < 2 {
		return errors.New("a game for one player is searched without a net")
	}
	e = cmp.Or(rivalry.Of(e), e)
	c := course{trial: trial{Options: o, engine: e, relevance: relevance.Of(e), root: e.Initial()}, save: save}
	var err error
	c.trainer, err = neural.NewTrainer(context.WithoutCancel(ctx), e, c.relevance, neural.Options{Threads: o.Threads, Memory: o.Memory / 2, Seed: o.Seed, From: from.Weights})
	if err != nil {
		return errors.New("the game has too many facts or players for a net, or too little memory")
	}
	c.deadline, _ = ctx.Deadline()
	c.began = time.Now()
	c.challenger, c.round.Strong = c.trainer.Net(), from.Strong && c.trainer.Resumed()
	if hasManySides(e) {
		c.challenger = evaluator.Blend{Estimate: c.challenger}
	}
	for length := firstRound; length == firstRound || ctx.Err() == nil; length = min(2*length, maxRound) {
		if err := c.runRound(ctx, length); err != nil {
			return err
		}
		report(c.round)
	}
	return nil
}

func (c *course) runRound(ctx context.Context, length time.Duration) error {
	// The last round takes what is left, so that its games are not too few.
	if deadline, timed := ctx.Deadline(); !timed || time.Until(deadline) > 2*length {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, length)
		defer cancel()
	}
	training, cancel := serial.Share(ctx, 1-testingShare)
	defer cancel()
	for training.Err() == nil {
		brief, cancel := context.WithTimeout(training, saveInterval)
		err := c.trainer.Train(brief, c.root, math.MaxInt)
		if cancel(); err != nil {
			return err
		}
		if err := c.store(); err != nil {
			return err
		}
		if training.Err() == nil {
			c.trainer.Expect(c.stepsToCome())
		}
	}
	if err := c.test(ctx); err != nil {
		return err
	}
	return c.store() // with the verdict
}

// stepsToCome guesses as many as there have been, unless there is a deadline.
func (c *course) stepsToCome() int64 {
	if c.deadline.IsZero() {
		return c.round.Steps
	}
	steps, _ := c.trainer.Progress()
	return int64(float64(steps) * time.Until(c.deadline).Seconds() / time.Since(c.began).Seconds())
}

func (c *course) store() error {
	weights := c.trainer.Weights()
	c.round.Steps = weights.Steps
	if steps, _ := c.trainer.Progress(); steps == 0 {
		return nil
	}
	return c.save(Learnt{weights, c.round.Strong})
}

// test holds trials until the context ends. Their effort fits the time, since a net that wins at a glance may lose to a longer search.
func (c *course) test(ctx context.Context) error {
	steps, games := c.trainer.Progress()
	c.length = max(steps/max(games, 1), 1)
	total := c.trial
	for ctx.Err() == nil {
		c.Seed += 2 * maxTrialGames
		t := c.trial
		if err := t.run(ctx); err != nil {
			return err
		}
		total.wins, total.draws, total.losses = total.wins+t.wins, total.draws+t.draws, total.losses+t.losses
		total.sum, total.squares = total.sum+t.sum, total.squares+t.squares
	}
	c.round.Wins, c.round.Draws, c.round.Losses = total.wins, total.draws, total.losses
	// A few games that settle nothing leave the verdict as it was.
	c.round.Strong = total.passed() || c.round.Strong && total.games() < maxTrialGames && total.lead() > -passingLead
	return nil
}
