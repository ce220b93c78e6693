package hidden

import (
	"context"
	"slices"
	"time"

	"throng/internal/engine"
)

// These bound the trial matches of one role: the belief, the steps, the steps times
// the circuit's gates, and the joint moves for each lane.
const probeCapacity, probeSteps, probeGates, probeTries = 32, 150, 5_000_000, 400

// probe follows a player through random matches to see which facts it can always tell, and
// gives them to its policies. It reports whether the player always knew the whole state.
// Both are guesses, which only guide the search.
func (t tracker) probe(ctx context.Context, role int) (open bool, err error) {
	t.role, t.capacity, t.tried = role, probeCapacity, 0
	b, open := t.firstBelief(), true
	var known engine.State
	if t.engine.Network() != nil {
		known = slices.Repeat(engine.State{^uint64(0)}, len(b.particles[0].state))
	}
	steps := min(probeSteps, 1+probeGates/(1+t.engine.Report().Gates))
	for step := 0; step < steps && t.tried < probeTries*t.batch.Lanes() && (open || known != nil); step++ {
		o, goesOn := t.imagine(ctx, b)
		if err := t.err(ctx); err != nil {
			return false, err
		}
		if goesOn {
			if b, err = t.advance(ctx, b, &o, time.Time{}); err != nil {
				return false, err
			}
		}
		if !goesOn || b.misfit > 0 {
			b = t.firstBelief()
		}
		open = open && len(b.particles) == 1
		for _, p := range b.particles[1:] {
			for i := range known {
				known[i] &^= p.state[i] ^ b.particles[0].state[i]
			}
		}
	}
	t.policies[role].known = known
	return open, nil
}

// imagine returns what the role sees of a random joint move in one of a belief's states, unless that ends the game.
func (t *tracker) imagine(ctx context.Context, b *belief) (o observation, goesOn bool) {
	t.batch.Watch(ctx)
	t.load(b.sample(nil, 1, t.random))
	uniform := func(int, int) engine.Move { return t.anyMove() }
	if t.batch.Terminal(0) || !t.chooseJoint(0, uniform) {
		return o, false
	}
	t.batch.Apply(t.joints)
	return observation{move: t.joints[t.role], percepts: t.batch.Percepts(0, t.role, nil)}, !t.batch.Terminal(0)
}
