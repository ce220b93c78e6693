package machine

import (
	"context"
	"math/rand/v2"

	"throng/internal/engine"
	"throng/reasoner/internal/kernel"
	"throng/reasoner/internal/lanes"
)

// maxWords is the widest plane of any back end.
const maxWords = 8

// mask has a bit for each lane.
type mask [maxWords]uint64

// batch implements engine.Batch.
type batch struct {
	*Engine
	words  int
	memory []uint64
	ctx    context.Context
	err    error

	loaded int
	used   mask
	// These say which answers are up to date with State.
	inspected, scored bool
	states            laneRows
	legal             []laneRows
	// played lists the words of Does that are not zero.
	played []int

	playouts
}

// laneRows holds a run of planes turned round: each lane's bits side by side.
// A word of lanes is turned when one of them is first asked for.
type laneRows struct {
	first  lanes.Plane
	planes int
	rows   []uint64
	fresh  [maxWords]bool
}

func (e *Engine) NewBatch(seed uint64) engine.Batch {
	g := e.game
	b := &batch{Engine: e, words: e.backend.Words, ctx: context.Background()}
	b.memory = e.backend.NewMemory(e.planes())
	random := rand.New(rand.NewPCG(seed, seed^0x9e3779b97f4a7c15))
	for i := int(g.Random) * b.words; i < int(g.End)*b.words; i++ {
		b.memory[i] = random.Uint64()
	}
	b.states = laneRows{first: g.State, planes: len(g.Net.Facts)}
	for i, role := range g.Net.Roles {
		b.legal = append(b.legal, laneRows{first: g.Roles[i].Legal, planes: len(role.Moves)})
	}
	b.playouts = newPlayouts(b.Lanes(), len(g.Roles), len(g.Phases))
	return b
}

func (b *batch) Lanes() int                { return 64 * b.words }
func (b *batch) Watch(ctx context.Context) { b.ctx = ctx }
func (b *batch) Err() error                { return b.err }

func (b *batch) plane(p lanes.Plane) []uint64 { return b.memory[int(p)*b.words:][:b.words] }

func (b *batch) Load(states []engine.State) {
	b.loaded, b.used, b.err = len(states), mask{}, nil
	facts := b.states.planes
	for word := range wordsFor(len(states)) {
		block := states[64*word : min(64*word+64, len(states))]
		b.used[word] = ^uint64(0) >> (64 - len(block))
		for chunk := range wordsFor(facts) {
			var square [64]uint64
			for i, state := range block {
				square[i&63] = state[chunk]
			}
			transpose(&square)
			column := b.memory[(int(b.game.State)+64*chunk)*b.words+word:]
			for i, row := range square[:min(64, facts-64*chunk)] {
				column[i*b.words] = row
			}
		}
	}
	b.changed()
}

func (b *batch) changed() {
	b.inspected, b.scored, b.states.fresh = false, false, [maxWords]bool{}
}

func (b *batch) row(r *laneRows, lane int) []uint64 {
	length, word := wordsFor(r.planes), lane/64
	if r.rows == nil {
		r.rows = make([]uint64, length*b.Lanes())
	}
	if !r.fresh[word] {
		r.fresh[word] = true
		for chunk := range length {
			var square [64]uint64
			column := b.memory[(int(r.first)+64*chunk)*b.words+word:]
			for i := range min(64, r.planes-64*chunk) {
				square[i&63] = column[i*b.words] & b.used[word]
			}
			transpose(&square)
			rows := r.rows[64*word*length+chunk:]
			for i, row := range &square {
				rows[i*length] = row
			}
		}
	}
	return r.rows[lane*length:][:length]
}

func (b *batch) State(lane int, into engine.State) engine.State {
	return append(into, b.row(&b.states, lane)...)
}

func (b *batch) needLegal() {
	if !b.inspected {
		b.inspect.Run(b.memory)
		b.inspected = true
		for i := range b.legal {
			b.legal[i].fresh = [maxWords]bool{}
		}
	}
}

func (b *batch) Terminal(lane int) bool {
	b.needLegal()
	return hasBit(b.plane(b.game.Terminal), lane)
}

func (b *batch) Legal(lane, role int, into []engine.Move) []engine.Move {
	b.needLegal()
	for move := range ones(b.row(&b.legal[role], lane)) {
		into = append(into, engine.Move(move))
	}
	return into
}

func (b *batch) needGoals() {
	if !b.scored {
		b.scoreState.Run(b.memory)
		b.scored = true
	}
}

func (b *batch) Goal(lane, role int) (goal int) {
	b.needGoals()
	layout := &b.game.Roles[role]
	for i, worth := range layout.Worth {
		if hasBit(b.plane(layout.Goal+lanes.Plane(i)), lane) {
			goal += worth
		}
	}
	return goal
}

func (b *batch) GoalFaults(lane int) (faults engine.Fault) {
	b.needGoals()
	for i, kind := range kernel.FaultKinds {
		if hasBit(b.plane(b.game.GoalFaults+lanes.Plane(i)), lane) {
			faults |= kind
		}
	}
	return faults
}

func (b *batch) Apply(moves []engine.Move) {
	roles := len(b.legal)
	for role := range roles {
		does, count := int(b.game.Roles[role].Does)*b.words, uint(b.legal[role].planes)
		for lane := range b.loaded {
			// A lane that is over may be given any number at all.
			if move := int(moves[lane*roles+role]); uint(move) < count {
				at := does + move*b.words + lane>>6
				b.memory[at] |= 1 << (lane & 63)
				b.played = append(b.played, at)
			}
		}
	}
	b.apply.Run(b.memory)
	for _, at := range b.played {
		b.memory[at] = 0
	}
	b.played = b.played[:0]
	b.changed()
}
