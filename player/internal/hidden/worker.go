package hidden

import (
	"context"
	"math/rand/v2"
	"slices"

	"throng/internal/engine"
)

// worker plays matches in the lanes of a batch, with every role knowing only what it would.
type worker struct {
	*model
	batch  engine.Batch
	random *rand.Rand
	// width is how many matches it plays at once, and memory the bytes for its lessons, and again for its tree.
	width  int
	memory int64

	starts []*particle
	// These go by lane and role.
	recalls []recall
	joints  []engine.Move
	chose   []bool
	goals   []float32

	faults  engine.Fault
	lessons []lesson
	room    int64 // for more lessons
	tree    tree
	// Scratch space.
	choice  choice
	states  []engine.State
	state   engine.State
	seen    []engine.Percept
	running []int
	likely  []likelihood
}

const (
	// maxWidth is low since choosing costs far more than a lane does, and narrow rounds learn sooner.
	maxWidth = 64
	// horizon is the number of steps after which a match is finished by uniform play.
	horizon = 200
)

func newWorker(m *model, seed uint64, memory int64) *worker {
	batch := m.engine.NewBatch(seed)
	return &worker{model: m, batch: batch, random: rand.New(rand.NewPCG(seed, 1)), width: min(batch.Lanes(), maxWidth), memory: memory}
}

// load puts a particle in each lane.
func (w *worker) load(particles []*particle) {
	w.states, w.recalls, w.running = w.states[:0], w.recalls[:0], w.running[:0]
	for lane, p := range particles {
		w.states, w.recalls, w.running = append(w.states, p.state), append(w.recalls, p.recalls...), append(w.running, lane)
	}
	size := len(w.recalls)
	w.joints, w.chose, w.goals = resize(w.joints, size), resize(w.chose, size), resize(w.goals, size)
	w.batch.Load(w.states)
}

func resize[T any](s []T, size int) []T { return slices.Grow(s[:0], size)[:size] }

// play finishes the match of each of the starts, and leaves its goals. It calls
// choose where a player has several moves, which are then in w.choice.
func (w *worker) play(ctx context.Context, choose func(lane, role int) engine.Move) error {
	w.batch.Watch(ctx)
	w.load(w.starts)
	for range horizon {
		w.running = slices.DeleteFunc(w.running, func(lane int) bool {
			if !w.batch.Terminal(lane) && w.chooseJoint(lane, choose) {
				return false
			}
			w.faults |= w.batch.GoalFaults(lane)
			for role := range w.roles {
				w.goals[lane*w.roles+role] = float32(w.batch.Goal(lane, role))
			}
			return true
		})
		if err := w.err(ctx); err != nil || len(w.running) == 0 {
			return err
		}
		w.apply()
	}
	w.states = w.states[:0]
	for _, lane := range w.running {
		w.states = append(w.states, w.batch.State(lane, nil))
	}
	if err := w.err(ctx); err != nil {
		return err
	}
	w.batch.Load(w.states)
	w.faults |= w.batch.Playout(engine.Run{}).Faults
	for i, lane := range w.running {
		for role := range w.roles {
			w.goals[lane*w.roles+role] = float32(w.batch.Score(i, role))
		}
	}
	return w.err(ctx)
}

func (w *worker) err(ctx context.Context) error {
	if err := w.batch.Err(); err != nil {
		return err
	}
	return context.Cause(ctx)
}

// chooseJoint reports false if a role has no move.
func (w *worker) chooseJoint(lane int, choose func(lane, role int) engine.Move) bool {
	for role, p := range w.policies {
		legal, at := w.legal(lane, role), lane*w.roles+role
		switch w.chose[at] = len(legal) > 1; {
		case len(legal) == 0:
			if w.batch.Err() == nil {
				w.faults |= engine.NoLegalMove
			}
			return false
		case p != nil && w.chose[at]:
			w.joints[at] = choose(lane, role)
		default:
			w.joints[at] = w.anyMove()
		}
	}
	return true
}

// legal puts a role's moves in w.choice.
func (w *worker) legal(lane, role int) []engine.Move {
	w.choice.legal = w.batch.Legal(lane, role, w.choice.legal[:0])
	return w.choice.legal
}

// anyMove draws one of the moves in w.choice.
func (w *worker) anyMove() engine.Move { return w.choice.legal[w.random.IntN(len(w.choice.legal))] }

// weigh asks a policy about a player's moves, which are in w.choice.
func (w *worker) weigh(p *policy, lane, role int) *choice {
	w.state = w.batch.State(lane, w.state[:0])
	p.weigh(&w.choice, &w.recalls[lane*w.roles+role], w.state)
	return &w.choice
}

// apply plays the joint moves, and tells the players of the running lanes what they see.
func (w *worker) apply() {
	w.batch.Apply(w.joints)
	for _, lane := range w.running {
		for role, p := range w.policies {
			if at := lane*w.roles + role; p != nil {
				w.seen = w.batch.Percepts(lane, role, w.seen[:0])
				w.recalls[at].note(w.joints[at], w.chose[at], w.seen)
			}
		}
	}
}
