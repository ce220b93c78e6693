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
	// lambda is that of Sutton's TD(λ).
	lambda = 0.6
	// discount makes a sooner win the better one.
	discount = 0.999
	// minBatch is the fewest turns between updates.
	minBatch = 512
	// warmUp is the updates over which the rate rises. Adam's steps are too long until its averages have filled.
	warmUp = 50
	// imagesPerGame is how many symmetric forms of a game are learnt from. More gain less than new games do.
	imagesPerGame = 4
)

// A learner is a net that learns from games by temporal differences.
type learner struct {
	delta *row
	net   *Net
	// gradient is summed over pending turns. The others are Adam's running averages.
	gradient     *Net
	mean, square []row
	classes      *classes
	centre       centre
	// steps counts those that the net has learnt from, and minRate is where the rate stops falling.
	steps   int64
	minRate float32
	pending int
	// updates counts the steps of Adam, and merged those that other threads have been given.
	updates, merged int
	lastImage       int

	// Scratch space.
	sums            []row
	changes, mapped []change
	starts          []int     // of each turn's changes
	targets         []float32 // for each role, before the first turn and after each
}

func newLearner(net *Net) *learner {
	count := len(net.rows)
	return &learner{
		delta: new(row), net: net, gradient: &Net{make([]row, count), net.shape},
		mean: make([]row, count), square: make([]row, count), classes: newClasses(net.inputs.Classes),
		centre: newCentre(len(net.inputs.Names)),
	}
}

// batchSize is the turns between updates. A large net waits longer, since its updates cost more.
func (n *Net) batchSize() int { return max(minBatch, 2*len(n.rows)) }

// learn moves the estimate after each turn towards those that follow, and the goals at the end.
func (l *learner) learn(g *game, goals []float32) {
	l.prepare(g, goals)
	l.steps += int64(len(g.movers))
	for range min(len(l.net.images), imagesPerGame) {
		l.lastImage = (l.lastImage + 1) % len(l.net.images)
		l.addGradient(g.movers, &l.net.images[l.lastImage])
		if l.pending += len(g.movers); l.pending >= l.net.batchSize() {
			l.update()
		}
	}
}

// prepare works out a game's targets and changes.
func (l *learner) prepare(g *game, goals []float32) {
	roles, before := l.net.roles, l.net.inputs.Initial
	l.targets = append(append(l.targets[:0], g.best...), goals...)
	for i := len(g.best) - 1; i >= roles; i-- {
		// What followed a move that was not the best counts only by how it surprised.
		expected := g.best[i]
		if l.net.othersErr() && i%roles != g.movers[i/roles] {
			expected = g.chosen[i]
		}
		target := min(max(expected+float32(lambda*(l.targets[i+roles]-g.chosen[i])), 0), 1)
		l.targets[i] = 0.5 + float32(discount*(target-0.5))
	}
	l.changes, l.starts = l.changes[:0], append(l.starts[:0], 0)
	for inputs := range slices.Chunk(g.inputs, len(before)) {
		l.changes, before = appendChanges(l.changes, before, inputs), inputs
		l.starts = append(l.starts, len(l.changes))
	}
}

// addGradient adds that of one image of the prepared game.
func (l *learner) addGradient(movers []int, im *image) {
	net := l.net
	l.mapped = l.mapped[:0]
	for _, c := range l.changes {
		l.mapped = append(l.mapped, im.inputs[c>>1]|c&1)
	}
	l.sums = slices.Grow(l.sums[:0], len(movers)+1)[:len(movers)+1]
	shift(&l.sums[0], net.bias(), net.rows, im.fromInitial)
	for i := range movers {
		shift(&l.sums[i+1], &l.sums[i], net.rows, l.mapped[l.starts[i]:l.starts[i+1]])
	}

	// An input gets the gradients of all the states that hold it. So it gets the sum
	// of those still to come where it is gained, and gives that back where it is lost.
	*l.delta = row{}
	for i, mover := range slices.Backward(movers) {
		mover = im.movers[mover]
		for _, role := range net.learnt[mover] {
			head, sums := net.head(mover, role), &l.sums[i+1]
			miss := l.targets[(i+1)*net.roles+im.sources[role]] - Share(output(sums, head, nil, nil))
			backpropagate(l.delta, l.gradient.head(mover, role), sums, head, miss)
		}
		spread(l.delta, l.gradient.rows, l.mapped[l.starts[i]:l.starts[i+1]])
		l.centre.note(l.mapped[l.starts[i]:l.starts[i+1]], len(movers)-i)
	}
	spread(l.delta, l.gradient.rows, im.fromInitial)
	l.centre.note(im.fromInitial, len(movers))
	addScaled(l.gradient.bias(), l.delta, 1)
}

func (l *learner) update() {
	l.updates++
	rate := max(firstRate/float32(math.Sqrt(1+float64(l.steps)/rateSteps)), l.minRate) * min(float32(l.updates)/warmUp, 1)
	weights, gradient, heads := l.net.rows, l.gradient.rows, len(l.net.inputs.Names)+1
	l.centre.subtract(l.gradient, l.pending, l.updates)
	l.centre.addToBias(l.net, 1)
	l.classes.step(weights, gradient, classShare*rate)
	adamStep(weights[:heads], gradient, l.mean, l.square, rate)
	adamStep(weights[heads:], gradient[heads:], l.mean[heads:], l.square[heads:], headShare*rate)
	l.centre.addToBias(l.net, -1)
	l.pending = 0
}
