// Package hidden plays one role of a game in which it learns only its own moves and percepts.
//
// Where package cfr can solve the game, the role follows the equilibrium. Otherwise every
// player learns two policies, a naive one and one from self-play, as functions of what it knows.
// The policies weigh the states that the role may be in, and play out a search over its information sets.
package hidden

import (
	"context"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"throng/internal/engine"
	"throng/player/internal/neural"
)

// Options configures a Thinker.
type Options struct {
	Threads int
	// Memory bounds the bytes that it takes, apart from its batches. It needs 10 MiB for each player.
	Memory int64
	// Nodes, if positive, bounds the playouts of each call of Think.
	Nodes int
	Seed  uint64
}

// Thinker is one role's side of a match. Snapshot and Belief may be called at any
// moment from any goroutine, and the other methods one at a time.
type Thinker struct {
	options Options
	*model
	role    int
	tracker *tracker
	workers []*worker
	// open says that no player was seen to be in doubt of the state.
	open bool
	// prepared says that the first call of Think has had its chance to solve the game.
	prepared bool

	observations []observation
	belief       *belief
	safe         []engine.Move
	equilibrium  *equilibrium // nil unless the role follows one
	searched     time.Duration

	shown atomic.Pointer[shown]
}

// netBytes is what a player's nets take: the learner's four copies, its average, and the naive policy.
const netBytes = 6 * (featureCount + goalOutput + 1) * neural.PolicyRowBytes

// The parts of the memory that the nets leave, as divisors. The workers have theirs twice, for lessons and for trees.
const beliefPart, workerPart, solutionPart = 4, 8, 2

const minCapacity, maxCapacity = 64, 1 << 13

// New returns a thinker at the first state.
func New(ctx context.Context, e engine.Engine, role int, o Options) (*Thinker, error) {
	m := newModel(e)
	if role < 0 || role >= m.roles || role == e.Chance() {
		return nil, fmt.Errorf("role number %d is not a player", role)
	}
	o.Memory = max(o.Memory-int64(len(engine.Players(e)))*netBytes, o.Memory/4)
	t := &Thinker{options: o, model: m, role: role, open: true, belief: m.firstBelief()}
	threads := max(o.Threads, 1)
	for i := range threads {
		t.workers = append(t.workers, newWorker(m, mix(o.Seed, uint64(i)), o.Memory/workerPart/int64(threads)))
	}
	t.tracker = &tracker{worker: t.workers[0], reader: newWorker(m, o.Seed, 0), role: role}
	t.tracker.capacity = int(min(max(o.Memory/beliefPart/m.particleBytes(), minCapacity), maxCapacity))
	for _, player := range engine.Players(e) {
		open, err := t.tracker.probe(ctx, player)
		if err != nil {
			return nil, err
		}
		t.open = t.open && open
	}
	return t, t.settle(ctx)
}

// particleBytes allows for the old belief beside the new, the successors between them, and the histories.
func (m *model) particleBytes() int64 {
	return int64(2*(96+8*len(m.engine.Initial())+112*m.roles) + 2*successorsPerParticle*(96+4*m.roles) + 512)
}

// Observe takes in a step. It makes do with the states that it has found by the given time, or with the
// zero time after a fixed amount of work. After an error the thinker is of no more use.
func (t *Thinker) Observe(ctx context.Context, o Observation, by time.Time) (err error) {
	t.observations = append(t.observations, number(t.engine, t.role, o))
	last, before := &t.observations[len(t.observations)-1], t.belief
	if t.belief, err = t.tracker.advance(ctx, before, last, by); err != nil {
		return err
	}
	if t.tracker.needsMending(before, t.belief) {
		refuted := before.complete && t.belief.misfit >= wrong
		if t.belief, err = t.tracker.mend(ctx, t.belief, t.observations, refuted, by); err != nil {
			return err
		}
	}
	t.equilibrium = t.equilibrium.after(last)
	return t.settle(ctx)
}

// settle finds the moves of a new belief, and shows them.
func (t *Thinker) settle(ctx context.Context) (err error) {
	if t.safe, err = t.tracker.safeMoves(ctx, t.belief, t.role); err == nil {
		t.replant()
	}
	return err
}

// replant starts the search afresh from the policy.
func (t *Thinker) replant() {
	c := &choice{legal: t.safe}
	if len(t.safe) > 0 {
		likeliest := t.belief.particles[0]
		t.policies[t.role].weigh(c, &likeliest.recalls[t.role], likeliest.state)
	}
	for _, w := range t.workers {
		w.plant(t.role, c)
	}
	t.searched = 0
	t.show()
}

// Known returns the state if the role knows it, has no equilibrium to follow, and the
// game seems to hide nothing from anyone. A search with perfect information is then the stronger.
func (t *Thinker) Known() (engine.State, bool) {
	if !t.open || t.equilibrium != nil || len(t.belief.particles) != 1 || t.belief.misfit >= wrong {
		return nil, false
	}
	return slices.Clone(t.belief.particles[0].state), true
}
