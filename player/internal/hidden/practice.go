package hidden

import (
	"context"
	"slices"

	"throng/internal/engine"
	"throng/internal/serial"
)

const (
	// The naive policies take naivePart of the first spell of learning, and at most naiveMatches.
	naivePart, naiveMatches = 0.25, 60_000
	// averageEvery is the number of matches between updates of the average policies.
	averageEvery = 1024
)

// learn plays so many matches, or with 0 until the context ends.
func (t *Thinker) learn(ctx context.Context, matches int) error {
	if t.naive[t.role].net == nil {
		spell, cancel := serial.Share(ctx, naivePart)
		defer cancel()
		most := naiveMatches
		if matches > 0 {
			most = min(most, 1+int(naivePart*float64(matches)))
			matches = max(matches-most, 1)
		}
		if err := t.learnNaive(spell, most); err != nil && spell.Err() == nil {
			return err
		}
	}
	return t.practise(ctx, matches, (*worker).selfPlay, (*worker).learnGoals)
}

// practise plays matches from the first state, since play from the belief would teach the other
// roles this one's secrets. After each round, teach turns a worker's lessons into gradients.
func (t *Thinker) practise(ctx context.Context, matches int, play func(*worker, context.Context) error, teach func(*worker)) error {
	players := engine.Players(t.engine)
	average := func(after int) {
		for _, role := range players {
			if l := t.learners[role]; l.matches-l.averaged >= after {
				l.average(t.policies[role])
			}
		}
	}
	defer average(1)
	first := t.firstBelief().particles
	return t.rounds(matches, func(w *worker) error {
		w.lessons, w.starts, w.room = w.lessons[:0], slices.Repeat(first, w.width), w.memory
		return play(w, ctx)
	}, func() {
		for _, w := range t.workers {
			for i, goal := range w.goals {
				if l := w.learners[i%w.roles]; l != nil {
					l.noteGoal(goal)
				}
			}
			teach(w)
			for _, role := range players {
				t.learners[role].step()
			}
		}
		average(averageEvery)
	})
}

// pupils draws the role that is to learn in each lane.
func (w *worker) pupils(roles []int) []int {
	pupils := make([]int, w.width)
	for lane := range pupils {
		pupils[lane] = roles[w.random.IntN(len(roles))]
	}
	return pupils
}

// A lesson is a choice made in practice.
type lesson struct {
	choice
	lane, role, made int
	state            engine.State
	// scores holds the mean goal in random playouts after each of the first few moves.
	scores []float32
}

// experiment draws one of the moves in w.choice by a policy, and makes a lesson of that if there is room.
func (w *worker) experiment(p *policy, lane, role int) engine.Move {
	c := w.weigh(p, lane, role)
	made := c.draw(w.random)
	move := c.legal[made]
	if w.room -= int64(768 + 16*len(w.state) + 12*len(c.features) + 32*len(c.legal)); w.room > 0 {
		// The lesson takes the worker's buffers, and leaves those of an earlier round in their place.
		w.lessons = slices.Grow(w.lessons, 1)[:len(w.lessons)+1]
		l := &w.lessons[len(w.lessons)-1]
		*l, *c, w.state = lesson{*c, lane, role, made, w.state, l.scores[:0]}, l.choice, l.state
	}
	return move
}
