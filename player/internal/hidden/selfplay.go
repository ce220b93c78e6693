package hidden

import (
	"context"

	"throng/internal/engine"
)

// Self-play learns by actor-critic policy gradient.
const (
	// The bonus for entropy damps the cycles of self-play, and the log barrier lets a neglected move come back.
	entropyBonus, barrier = 0.05, 0.01
	// leastGradient is the size below which a gradient is not worth the time that it takes.
	leastGradient = 0.01
	// goalWeight is that of the expected goal's error, beside the moves' gradients.
	goalWeight = 0.5
	// lambda is the part of a choice's return that the choice before it inherits, as in TD(λ).
	lambda = 0.7
)

// selfPlay plays a match in each lane. In it one player learns against naive ones, or else
// all learn, so that each meets both kinds equally often.
func (w *worker) selfPlay(ctx context.Context) error {
	const all = -1
	pupils := w.pupils(append(engine.Players(w.engine), all))
	return w.play(ctx, func(lane, role int) engine.Move {
		if pupils[lane] == role || pupils[lane] == all {
			return w.experiment(w.learners[role].policy, lane, role)
		}
		return w.imitate(w.naive[role], lane, role)
	})
}

// learnGoals goes through each match from its end, and spoils the goals.
func (w *worker) learnGoals() {
	for i := len(w.lessons) - 1; i >= 0; i-- {
		s := &w.lessons[i]
		target := &w.goals[s.lane*w.roles+s.role]
		*target -= (1 - lambda) * w.learners[s.role].learn(s, *target)
	}
}

// learn returns how many goal points better than expected a choice turned out.
func (l *learner) learn(s *lesson, target float32) (surprise float32) {
	surprise = min(max(target-l.mean-l.spread*l.net.Output(&s.pass, goalOutput), -100), 100)
	advantage := surprise / l.spread
	l.trainer.Raise(&s.pass, goalOutput, goalWeight*advantage)

	var meanLogit float32
	for i, logit := range s.logits {
		meanLogit += s.probabilities[i] * logit
	}
	uniform := 1 / float32(len(s.legal))
	for i, p := range s.probabilities {
		gradient := barrier*(uniform-p) - p*(advantage+entropyBonus*(s.logits[i]-meanLogit))
		if i == s.made {
			gradient += advantage
		}
		// Most are small. A few of those stand for the rest, each as often as its size deserves.
		if size := max(gradient, -gradient); size < leastGradient {
			if l.skipped += size; l.skipped < leastGradient {
				continue
			}
			l.skipped, gradient = l.skipped-leastGradient, gradient/size*leastGradient
		}
		l.trainer.Raise(&s.pass, outputOf(s.legal[i]), gradient)
	}
	l.trainer.Finish(&s.pass)
	return surprise
}
