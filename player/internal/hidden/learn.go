package hidden

import (
	"math"
	"math/rand/v2"

	"throng/player/internal/neural"
)

const (
	// Adam's rate is learningRate at first, and has fallen by 30% after earlySteps.
	learningRate, earlySteps = 0.0025, 300
	// recency is the power of time by which the average favours later policies.
	recency = 3
)

// learner holds a role's latest policy, whose net also says what the role may expect to score.
type learner struct {
	*policy
	trainer *neural.PolicyLearner
	// spread is the standard deviation of the goal. It is the unit of an advantage, which is how much better than expected a move does.
	mean, spread float32
	// skipped sums the sizes of the small gradients that have not been made up for.
	skipped float32
	progress
}

// progress counts a learner's work. Averaged is how many of the matches had been played at the last call of average.
type progress struct{ matches, steps, averaged int }

// start makes the net, which a thinker that only keeps a belief does without.
func (l *learner) start(random *rand.Rand) {
	l.trainer = neural.NewPolicyLearner(featureCount, goalOutput+1, random)
	l.net = &l.trainer.Policy
}

func (l *learner) noteGoal(goal float32) {
	l.matches++
	rate := 1 / float32(min(l.matches+16, 1<<16))
	l.mean += rate * (goal - l.mean)
	l.spread = max(sqrt((1-rate)*l.spread*l.spread+rate*(goal-l.mean)*(goal-l.mean)), 1)
}

func (l *learner) step() {
	l.steps++
	l.trainer.Step(learningRate * sqrt(earlySteps/(earlySteps+float32(l.steps))))
}

// average brings a running average of the weights up to date. Self-play circles
// round an equilibrium, so the average is far harder to exploit than the latest policy.
func (l *learner) average(into *policy) {
	l.trainer.Average(into.net, 1-float32(math.Pow(float64(l.averaged)/float64(l.matches), recency)))
	l.averaged = l.matches
}

func sqrt(x float32) float32 { return float32(math.Sqrt(float64(x))) }
