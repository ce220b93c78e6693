package neural

import "slices"

const (
	learningRate = 0.0014
	// lambda is that of Sutton's TD(λ).
	lambda = 0.5
	// discount makes a sooner win the better one.
	discount = 0.999
	// leastBatch is the fewest turns between updates. A large net waits longer, since its updates cost more.
	leastBatch = 128
	// warmUp is the updates over which the rate rises. Adam's steps are too long until its averages have filled.
	warmUp = 200
)

// A pupil is a net that learns from games by temporal differences.
type pupil struct {
	owed *row
	net  *Net
	// gradient is summed over pending turns. The others are Adam's running averages.
	gradient     *Net
	mean, square []row
	pending      int
	// updates counts the steps of Adam, and merged those that other threads have been given.
	updates, merged int

	// Scratch space.
	sums    []row
	changes []change
	starts  []int // of each turn's changes
}

func newPupil(net *Net) *pupil {
	count := len(net.rows)
	return &pupil{owed: new(row), net: net, gradient: &Net{rows: make([]row, count)}, mean: make([]row, count), square: make([]row, count)}
}

// learn moves the estimate after each turn towards those that follow, and the result.
func (p *pupil) learn(g *game, result float32) {
	net, words := p.net, len(g.state)
	p.sums = slices.Grow(p.sums[:0], len(g.turns))[:len(g.turns)]
	p.changes, p.starts = p.changes[:0], append(p.starts[:0], 0)
	before, sums := net.anchor, net.bias()
	for i := range g.turns {
		state := g.states[i*words:][:words]
		p.changes = appendChanges(p.changes, before, state)
		p.starts = append(p.starts, len(p.changes))
		shift(&p.sums[i], sums, net.rows, p.changes[p.starts[i]:])
		before, sums = state, &p.sums[i]
	}

	// A fact is owed the gradients of all the states that hold it. So it gets the sum
	// of those still to come where it is gained, and gives that back where it is lost.
	*p.owed = row{}
	target := result
	for i, t := range slices.Backward(g.turns) {
		head := net.head(t.mover)
		miss := seenBy(t.mover, target) - Share(output(&p.sums[i], head, nil, nil))
		blame(p.owed, p.gradient.head(t.mover), &p.sums[i], head, miss)
		spread(p.owed, p.gradient.rows, p.changes[p.starts[i]:p.starts[i+1]])
		// What followed a move that was not the best counts only by how it surprised.
		target = min(max(t.best+lambda*(target-t.chosen), 0), 1)
		target = 0.5 + discount*(target-0.5)
	}
	spread(p.owed, p.gradient.rows, []change{change(len(net.rows)-extraRows) << 1})

	if p.pending += len(g.turns); p.pending >= max(leastBatch, len(net.rows)/2) {
		p.updates++
		climb(net.rows, p.gradient.rows, p.mean, p.square, learningRate*min(float32(p.updates)/warmUp, 1))
		p.pending = 0
	}
}
