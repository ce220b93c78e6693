package hidden

import (
	"context"
	"math"
	"slices"
	"time"

	"throng/internal/engine"
)

// tracker carries one role's belief from step to step.
type tracker struct {
	// The worker tries joint moves, while the reader holds the states that they start from.
	*worker
	reader *worker
	role   int
	// capacity is the most particles that a belief may have.
	capacity int
	// tried counts joint moves.
	tried int
}

// A successor is a joint move in a particle's state.
type successor struct {
	parent *particle
	joint  []engine.Move
	chose  []bool
	// weight is at first the probability of the joint move alone.
	weight float64
	naive  float32
	hash   uint64 // of the new state
}

// filter is the work of one step.
type filter struct {
	*tracker
	*observation
	// waiting holds the lanes' successors, whose joint moves are in the worker.
	waiting []successor
	// best holds the successors with the least misfit so far.
	best       []successor
	bestMisfit misfit
	complete   bool
}

const (
	// successorsPerParticle and triesPerParticle, times the capacity, bound the memory and the work of a step.
	successorsPerParticle, triesPerParticle = 8, 128
	// maxJoints bounds the joint moves tried in one state.
	maxJoints = 1 << 16
	// minParents is how many states the time is shared among, if each has more joint moves than it allows.
	minParents = 8
)

// advance returns the belief after an observation: the successors that fit it, or else
// those that come nearest. It settles for a sample of them if time or room runs out.
func (t *tracker) advance(ctx context.Context, b *belief, o *observation, by time.Time) (*belief, error) {
	t.batch.Watch(ctx)
	t.reader.batch.Watch(ctx)
	f := &filter{tracker: t, observation: o, bestMisfit: math.MaxInt, complete: b.complete}
	order := rank(len(b.particles), func(i int) float64 { return b.particles[i].weight }, t.random)
	parents := make([]*particle, len(order))
	for i, r := range order {
		parents[i] = b.particles[r.index]
	}
	done, err := f.expand(ctx, parents, part(by, 0.5))
	if err != nil {
		return nil, err
	}
	if len(f.best) == 0 {
		// The game is over in every state, but the histories may yet be mended.
		return &belief{particles: b.particles, misfit: b.misfit + ended}, nil
	}
	floor := 0.0
	if done < len(order) {
		floor, f.complete = order[done].priority, false
	}
	for i := range f.best {
		f.best[i].weight *= max(f.best[i].parent.weight, floor)
	}
	f.merge()
	f.thin()
	particles, err := f.particles(ctx)
	return newBelief(particles, f.complete, b.misfit+f.bestMisfit), err
}

// part returns the time by which a part of what is left will have passed. The zero time means no limit.
func part(by time.Time, fraction float64) time.Time {
	if by.IsZero() {
		return by
	}
	return time.Now().Add(time.Duration(fraction * float64(time.Until(by))))
}

func late(by time.Time) bool { return !by.IsZero() && time.Now().After(by) }

// expand tries the joint moves of one parent after another, and counts those that it came to.
func (f *filter) expand(ctx context.Context, parents []*particle, by time.Time) (done int, err error) {
	lanes, maxTried := f.batch.Lanes(), f.tried+triesPerParticle*f.capacity
	for ; done < len(parents); done++ {
		if len(f.best) > 0 && (late(by) || len(f.best) >= successorsPerParticle*f.capacity || f.tried >= maxTried) {
			break
		}
		if done%lanes == 0 {
			f.reader.load(parents[done:min(done+lanes, len(parents))])
		}
		options := f.reader.options(done%lanes, f.role, f.observation)
		if err := f.reader.err(ctx); err != nil {
			return 0, err
		}
		if err := f.try(ctx, parents[done], options, part(by, 1/float64(min(len(parents)-done, minParents)))); err != nil {
			return 0, err
		}
	}
	return done, f.flush(ctx)
}

// try puts a parent's joint moves in the lanes. The role with the most options changes its move least often.
func (f *filter) try(ctx context.Context, parent *particle, options []options, by time.Time) error {
	joints, widest, chose := 1.0, 0, make([]bool, f.roles)
	for role, o := range options {
		if joints, chose[role] = joints*float64(len(o.list)), o.chose; len(o.list) > len(options[widest].list) {
			widest = role
		}
	}
	for i := 0; float64(i) < joints; i++ {
		if len(f.waiting) == f.batch.Lanes() {
			if err := f.flush(ctx); err != nil {
				return err
			}
			if i >= maxJoints || i >= manyMoves && late(by) {
				f.complete = false
				break
			}
		}
		s, first, rest := successor{parent: parent, chose: chose, weight: 1, naive: parent.naive}, len(f.waiting)*f.roles, i
		f.joints = append(f.joints[:first], make([]engine.Move, f.roles)...)
		for n := range f.roles {
			role := (widest + 1 + n) % f.roles
			list := options[role].list
			o := list[rest%len(list)]
			probability, naive := o.given(s.naive)
			f.joints[first+role], s.weight, s.naive, rest = o.move, s.weight*float64(probability), naive, rest/len(list)
		}
		f.waiting = append(f.waiting, s)
	}
	return nil
}

// flush plays the waiting joint moves, and keeps those that fit best.
func (f *filter) flush(ctx context.Context) error {
	if len(f.waiting) == 0 {
		return nil
	}
	f.states = f.states[:0]
	for _, s := range f.waiting {
		f.states = append(f.states, s.parent.state)
	}
	f.batch.Load(f.states)
	f.batch.Apply(f.joints)
	for lane, s := range f.waiting {
		m := f.misfit(lane, f.role, f.observation)
		if m <= f.bestMisfit && f.batch.Terminal(lane) {
			m += ended
		}
		if m < f.bestMisfit {
			f.best, f.bestMisfit = f.best[:0], m
		}
		// Those that do not fit are only a last resort, and must not use up the room.
		if m == f.bestMisfit && (m < wrong || len(f.best) < f.capacity) {
			f.state = f.batch.State(lane, f.state[:0])
			s.joint, s.hash = slices.Clone(f.joints[lane*f.roles:][:f.roles]), f.state.Hash()
			f.best = append(f.best, s)
		}
	}
	f.tried, f.waiting = f.tried+len(f.waiting), f.waiting[:0]
	return f.err(ctx)
}

// merge sums the weights of the successors that reach one state, and draws one to stand for them.
func (f *filter) merge() {
	places, merged := make(map[uint64]int, len(f.best)), f.best[:0]
	for _, s := range f.best {
		i, met := places[s.hash]
		if !met {
			places[s.hash], merged = len(merged), append(merged, s)
			continue
		}
		total := merged[i].weight + s.weight
		if f.random.Float64()*total < s.weight {
			merged[i] = s
		}
		merged[i].weight = total
	}
	f.best = merged
}

// thin cuts the successors down to the capacity.
func (f *filter) thin() {
	if len(f.best) <= f.capacity {
		return
	}
	order := rank(len(f.best), func(i int) float64 { return f.best[i].weight }, f.random)
	kept := make([]successor, f.capacity)
	for i := range kept {
		kept[i] = f.best[order[i].index]
		kept[i].weight = max(kept[i].weight, order[f.capacity].priority)
	}
	f.best, f.complete = kept, false
}

// particles plays the successors once more, to learn what every role saw.
func (f *filter) particles(ctx context.Context) (particles []*particle, err error) {
	for successors := range slices.Chunk(f.best, f.batch.Lanes()) {
		f.starts = f.starts[:0]
		for _, s := range successors {
			f.starts = append(f.starts, s.parent)
		}
		f.load(f.starts)
		for lane, s := range successors {
			copy(f.joints[lane*f.roles:], s.joint)
			copy(f.chose[lane*f.roles:], s.chose)
		}
		f.apply()
		for lane, s := range successors {
			particles = append(particles, f.particle(lane, s.weight, s.naive, &history{s.joint, s.parent.history}))
		}
		if err := f.err(ctx); err != nil {
			return nil, err
		}
	}
	return particles, nil
}

func (w *worker) particle(lane int, weight float64, naive float32, h *history) *particle {
	w.state = w.batch.State(lane, w.state[:0])
	return &particle{slices.Clone(w.state), weight, naive, h, slices.Clone(w.recalls[lane*w.roles:][:w.roles])}
}
