package hidden

import (
	"context"
	"math"
	"slices"
	"time"

	"throng/internal/engine"
)

// A belief that is only a sample dwindles as percepts refute its states, and drawing new
// histories from the start would seldom find one that fits. So each lane takes one of the
// old histories, changes a move or two, replays the rest, and keeps the change unless it fits worse.

// A chain is one lane's history in that search.
type chain struct {
	// moves holds the joint moves, one after another.
	moves  []engine.Move
	misfit misfit
	// choices lists the places in moves that could have been otherwise, and suspects those in steps that do not fit.
	choices, suspects []int
	logWeight         float64
	naive             float32
}

const (
	// A belief is mended if it has less than one in so many of its capacity, until it has that again.
	scarce = 8
	// maxRounds bounds the changes to each history where there is no deadline, and
	// patience those in a row that find no new state although the histories fit.
	maxRounds, patience = 500, 16
	// trust is the rounds that must fail before the role's moves are doubted without proof.
	trust = 200
	// worse is the probability of keeping a change that adds one wrong percept, which gets a chain out of a dead end.
	worse = 0.2
)

// needsMending reports whether a step has left no state that fits, or has cut a sample down to few.
func (t *tracker) needsMending(before, after *belief) bool {
	return after.misfit >= wrong || !after.complete && len(after.particles) < min(len(before.particles), t.capacity/scarce)
}

// mender is the work of one mending.
type mender struct {
	*tracker
	observations []observation
	// found holds the distinct states of the least misfit so far, with the logarithms of their weights.
	found      []*particle
	met        map[uint64]bool
	bestMisfit misfit
	// doubting lets the role's unconfirmed moves change too.
	doubting bool
}

// mend returns a belief that fits the observations better or has more states, or else the one given.
// Refuted says that no history fits if the role made the moves that it sent.
func (t *tracker) mend(ctx context.Context, b *belief, observations []observation, refuted bool, by time.Time) (*belief, error) {
	m := &mender{tracker: t, observations: observations, met: map[uint64]bool{}, bestMisfit: math.MaxInt}
	chains, trials := make([]chain, t.width), make([]chain, t.width)
	for lane := range chains {
		chains[lane] = chain{moves: b.particles[lane%len(b.particles)].history.moves(len(observations) * t.roles), misfit: math.MaxInt / 2}
	}
	t.batch.Watch(ctx)
	for round, idle := 0, 0; !late(by) && (round < maxRounds || !by.IsZero()); round++ {
		before := len(m.found)
		m.doubting = m.bestMisfit >= wrong && (refuted || round >= trust)
		for lane := range chains {
			trials[lane].change(&chains[lane], t.worker)
		}
		if err := m.replay(ctx, trials, by); err != nil {
			return nil, err
		}
		for lane := range chains {
			if t.random.Float64() < math.Pow(worse, float64(trials[lane].misfit-chains[lane].misfit)/float64(wrong)) {
				chains[lane], trials[lane] = trials[lane], chains[lane]
			}
		}
		if idle++; len(m.found) != before {
			idle = 0
		}
		if m.bestMisfit < wrong && (len(m.found) >= t.capacity/scarce || idle > patience) {
			break
		}
	}
	if m.bestMisfit > b.misfit || m.bestMisfit == b.misfit && len(m.found) <= len(b.particles) {
		return b, nil
	}
	highest := math.Inf(-1)
	for _, p := range m.found {
		highest = max(highest, p.weight)
	}
	for _, p := range m.found {
		p.weight = math.Exp(p.weight - highest)
	}
	return newBelief(m.found, false, m.bestMisfit), nil
}

// change makes c a copy of another chain, with some moves left to be drawn afresh.
func (c *chain) change(from *chain, w *worker) {
	*c = chain{moves: append(c.moves[:0], from.moves...), choices: c.choices[:0], suspects: c.suspects[:0], naive: naivePrior}
	forget := func(places []int) {
		if len(places) > 0 {
			c.moves[places[w.random.IntN(len(places))]] = unknownMove
		}
	}
	for forget(from.choices); w.random.IntN(3) == 0; {
		forget(from.choices)
	}
	if w.random.IntN(2) == 0 {
		forget(from.suspects)
	}
}

// replay plays the chains from the first state, measures them, and keeps the best states that they reach.
func (m *mender) replay(ctx context.Context, chains []chain, by time.Time) error {
	m.load(slices.Repeat(m.firstBelief().particles, len(chains)))
	for step := range m.observations {
		if late(by) {
			return nil
		}
		m.running = slices.DeleteFunc(m.running, func(lane int) bool {
			if m.batch.Terminal(lane) || !m.replayJoint(lane, &chains[lane], step) {
				chains[lane].misfit += ended * misfit(1+len(m.observations)-step)
				return true
			}
			return false
		})
		if err := m.err(ctx); err != nil || len(m.running) == 0 {
			return err
		}
		m.apply()
		for _, lane := range m.running {
			m.measure(lane, &chains[lane], step)
		}
	}
	for _, lane := range m.running {
		if m.batch.Terminal(lane) {
			chains[lane].misfit += ended
		}
		m.keep(lane, &chains[lane])
	}
	return m.err(ctx)
}

// replayJoint takes a lane's joint move from its chain, and draws the moves that are
// missing or no longer legal. It reports false if a role has no move.
func (m *mender) replayJoint(lane int, c *chain, step int) bool {
	o := &m.observations[step]
	for role := range m.roles {
		legal, place := m.legal(lane, role), step*m.roles+role
		if len(legal) == 0 {
			return false
		}
		trusted := role == m.role && slices.Contains(legal, o.move) && !(o.unconfirmed && m.doubting)
		if trusted && !slices.Contains(legal, c.moves[place]) {
			c.moves[place] = o.move
		}
		i, found := slices.BinarySearch(legal, c.moves[place])
		if !found {
			i = m.random.IntN(len(legal))
		}
		if len(legal) > 1 && !(trusted && legal[i] == o.move) {
			c.choices = append(c.choices, place)
			if role != m.role {
				probability, naive := m.likelihoods(lane, role, m.role)[i].given(c.naive)
				c.logWeight, c.naive = c.logWeight+math.Log(float64(probability)), naive
			}
		}
		c.moves[place], m.joints[lane*m.roles+role], m.chose[lane*m.roles+role] = legal[i], legal[i], len(legal) > 1
	}
	return true
}

func (m *mender) measure(lane int, c *chain, step int) {
	misfit := m.misfit(lane, m.role, &m.observations[step])
	c.misfit += misfit
	for i := len(c.choices) - 1; misfit > 0 && i >= 0 && c.choices[i] >= step*m.roles; i-- {
		c.suspects = append(c.suspects, c.choices[i])
	}
}

func (m *mender) keep(lane int, c *chain) {
	if c.misfit < m.bestMisfit {
		m.found, m.bestMisfit = nil, c.misfit
		clear(m.met)
	}
	if c.misfit > m.bestMisfit || len(m.found) >= m.capacity/scarce {
		return
	}
	if m.state = m.batch.State(lane, m.state[:0]); m.met[m.state.Hash()] {
		return
	}
	m.met[m.state.Hash()] = true
	var h *history
	for joint := range slices.Chunk(slices.Clone(c.moves), m.roles) {
		h = &history{joint, h}
	}
	m.found = append(m.found, m.particle(lane, c.logWeight, c.naive, h))
}
