package neural

import (
	"math"
	"slices"
)

const (
	// The learning rate starts at firstRate, and falls with the root of the steps once they pass rateSteps.
	firstRate, rateSteps = 0.003, 500_000
	// minRateInPlay lets a net that has learnt for long adapt to the position in hand.
	minRateInPlay = 0.001
	// A whole class of inputs, and a head, move by these parts of the rate.
	classShare, headShare = 0.3, 0.3
	// These are the λ of Sutton's TD(λ), between opposed players and among others.
	opposedLambda, otherLambda = 0.6, 0.4
	// discount makes a sooner win the better one.
	discount = 0.999
	// minBatch is the fewest turns between updates.
	minBatch = 512
	// warmUp is the updates over which the rate rises. Adam's steps are too long until its averages have filled.
	warmUp = 50
	// maxQuickening bounds how much sooner a tied net is updated. Each of its weights learns from several images of a turn.
	maxQuickening = 3
)

// A learner is a net that learns from games by temporal differences.
type learner struct {
	delta row
	net   *Net
	// gradient is summed over pending turns. The others are Adam's running averages.
	gradient     *Net
	mean, square table
	classes      *classes
	centre       centre
	// tie is nil while the net is free to be less symmetric than the game.
	tie *tie
	// steps counts those that the net has learnt from, and minRate is where the rate stops falling.
	steps   int64
	minRate float32
	pending int
	// updates counts the steps of Adam, and merged those that other threads have been given.
	updates, merged int

	// Scratch space.
	sums    []float32
	changes []change
	starts  []int     // of each turn's changes
	targets []float32 // for each role, before the first turn and after each
}

func newLearner(net *Net) *learner {
	return &learner{
		delta: make(row, net.width), net: net, gradient: &Net{table: net.blank(), shape: net.shape},
		mean: net.blank(), square: net.blank(), classes: newClasses(net.inputs.Classes, net.width),
		centre: newCentre(len(net.inputs.Names)),
	}
}

// batchSize is the turns between updates. A large net waits longer, since its updates cost more.
func (l *learner) batchSize() int {
	turns := max(minBatch, 2*l.net.rowCount())
	if l.tie != nil {
		turns /= min(len(l.tie.images), maxQuickening)
	}
	return turns
}

// learn moves the estimate after each turn towards those that follow, and the goals at the end.
func (l *learner) learn(g *game, goals []float32) {
	l.prepare(g, goals)
	l.steps += int64(len(g.movers))
	l.addGradient(g.movers)
	if l.pending += len(g.movers); l.pending >= l.batchSize() {
		l.update()
	}
}

// prepare works out a game's targets and changes.
func (l *learner) prepare(g *game, goals []float32) {
	roles, before := l.net.roles, l.net.inputs.Initial
	// Opposed players learn the values of best play, so what followed another move counts only by how it surprised.
	// The best of noisy values is too high, though. Unless an opponent's errors cancel that, it adds up over a game.
	expected, lambda := g.chosen, float32(otherLambda)
	if l.net.opposed() {
		expected, lambda = g.best, opposedLambda
	}
	l.targets = append(append(l.targets[:0], expected...), goals...)
	for i := len(expected) - 1; i >= roles; i-- {
		target := min(max(expected[i]+float32(lambda*(l.targets[i+roles]-g.chosen[i])), 0), 1)
		l.targets[i] = 0.5 + float32(discount*(target-0.5))
	}
	l.changes, l.starts = l.changes[:0], append(l.starts[:0], 0)
	for inputs := range slices.Chunk(g.inputs, len(before)) {
		l.changes, before = appendChanges(l.changes, before, inputs), inputs
		l.starts = append(l.starts, len(l.changes))
	}
}

// addGradient adds that of the prepared game.
func (l *learner) addGradient(movers []int) {
	net, before := l.net, l.net.bias()
	l.sums = slices.Grow(l.sums[:0], len(movers)*net.width)[:len(movers)*net.width]
	sums := table{l.sums, net.width}
	for i := range movers {
		shift(sums.row(i), before, net.all, l.changes[l.starts[i]:l.starts[i+1]])
		before = sums.row(i)
	}

	// An input gets the gradients of all the states that hold it. So it gets the sum
	// of those still to come where it is gained, and gives that back where it is lost.
	clear(l.delta)
	for i, mover := range slices.Backward(movers) {
		for _, role := range net.learnt[mover] {
			head := net.head(mover, role)
			miss := l.targets[(i+1)*net.roles+role] - Share(output(sums.row(i), head))
			backpropagate(l.delta, l.gradient.head(mover, role), sums.row(i), head, miss)
		}
		spread(l.delta, l.gradient.all, l.changes[l.starts[i]:l.starts[i+1]])
		l.centre.note(l.changes[l.starts[i]:l.starts[i+1]], len(movers)-i)
	}
	addScaled(l.gradient.bias(), l.delta, 1)
}

func (l *learner) update() {
	l.updates++
	rate := max(firstRate/float32(math.Sqrt(1+float64(l.steps)/rateSteps)), l.minRate) * min(float32(l.updates)/warmUp, 1)
	if l.centre.follow(l.pending, l.updates); l.tie != nil {
		l.tie.average(l.centre.means, l.net.inputs.Initial)
	}
	if l.centre.subtract(l.gradient); l.tie != nil {
		l.tie.share(l.gradient.table)
	}
	weights, gradient, heads := l.net.all, l.gradient.all, l.net.headRow(0, 0)*l.net.width
	l.centre.addToBias(l.net, 1)
	l.classes.step(l.net.table, l.gradient.table, classShare*rate)
	adamStep(weights[:heads], gradient, l.mean.all, l.square.all, rate)
	adamStep(weights[heads:], gradient[heads:], l.mean.all[heads:], l.square.all[heads:], headShare*rate)
	l.centre.addToBias(l.net, -1)
	l.pending = 0
}
