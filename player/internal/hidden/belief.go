package hidden

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"

	"throng/internal/engine"
)

// belief is the states that a role may be in. It does not change once made.
type belief struct {
	// particles have distinct states and weights that sum to 1, and the likeliest is first.
	particles []*particle
	// complete says that no possible state is missing.
	complete bool
	// misfit is how far the particles' histories are from what the role saw.
	misfit misfit
}

// A particle is a state, with one of the histories that lead to it.
type particle struct {
	state  engine.State
	weight float64
	// naive is the probability that the other players are, given the history.
	naive   float32
	history *history
	recalls []recall // by role
}

// history is a list of joint moves, last first, which particles share.
type history struct {
	joint  []engine.Move
	before *history
}

// moves lists the joint moves in the order of play, and then unknown ones up to a length.
func (h *history) moves(length int) []engine.Move {
	var joints [][]engine.Move
	for ; h != nil; h = h.before {
		joints = append(joints, h.joint)
	}
	slices.Reverse(joints)
	moves := slices.Repeat([]engine.Move{unknownMove}, length)
	copy(moves, slices.Concat(joints...))
	return moves
}

func (m *model) firstBelief() *belief {
	first := &particle{state: m.engine.Initial(), weight: 1, naive: naivePrior, recalls: make([]recall, m.roles)}
	return &belief{particles: []*particle{first}, complete: true}
}

func newBelief(particles []*particle, complete bool, m misfit) *belief {
	total := 0.0
	for _, p := range particles {
		total += p.weight
	}
	for _, p := range particles {
		// No weight may sink to 0, or the next total could.
		p.weight = max(p.weight/total, 1e-100)
	}
	slices.SortStableFunc(particles, func(a, b *particle) int { return cmp.Compare(b.weight, a.weight) })
	return &belief{particles, complete && m == 0, m}
}

// likeliest returns at most so many of the states.
func (b *belief) likeliest(limit int) (states []Possible) {
	for _, p := range b.particles[:min(limit, len(b.particles))] {
		states = append(states, Possible{State: slices.Clone(p.state), Weight: p.weight})
	}
	return states
}

// sample appends n particles drawn by weight, at even intervals from a random offset.
func (b *belief) sample(into []*particle, n int, random *rand.Rand) []*particle {
	first, at, rest := len(into), 0, random.Float64()/float64(n)
	for range n {
		for ; rest >= b.particles[at].weight && at < len(b.particles)-1; at++ {
			rest -= b.particles[at].weight
		}
		into, rest = append(into, b.particles[at]), rest+1/float64(n)
	}
	drawn := into[first:]
	random.Shuffle(n, func(i, j int) { drawn[i], drawn[j] = drawn[j], drawn[i] })
	return into
}

// safeMoves lists the moves that are legal in every state, or failing that in the most by weight.
func (w *worker) safeMoves(ctx context.Context, b *belief, role int) (safe []engine.Move, err error) {
	var counts []int
	var weights []float64
	w.batch.Watch(ctx)
	for particles := range slices.Chunk(b.particles, w.batch.Lanes()) {
		w.load(particles)
		for lane, p := range particles {
			if w.batch.Terminal(lane) {
				continue
			}
			for _, move := range w.legal(lane, role) {
				for int(move) >= len(counts) {
					counts, weights = append(counts, 0), append(weights, 0)
				}
				counts[move], weights[move] = counts[move]+1, weights[move]+p.weight
			}
		}
		if err := w.err(ctx); err != nil {
			return nil, err
		}
	}
	for move, count := range counts {
		if count == len(b.particles) {
			safe = append(safe, engine.Move(move))
		}
	}
	if safe == nil && weights != nil {
		safe = append(safe, engine.Move(slices.Index(weights, slices.Max(weights))))
	}
	return safe, nil
}

// A ranked item is one of a priority sample (Duffield, Lund and Thorup, 2007). The first few
// of them stand for all without bias, if each weighs at least the priority of the next.
type ranked struct {
	index    int
	priority float64
}

func rank(n int, weight func(int) float64, random *rand.Rand) []ranked {
	order := make([]ranked, n)
	for i := range order {
		order[i] = ranked{i, weight(i) / (1 - random.Float64())}
	}
	slices.SortFunc(order, func(a, b ranked) int { return cmp.Compare(b.priority, a.priority) })
	return order
}
