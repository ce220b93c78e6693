package machine

import (
	"context"
	"math/bits"
	"math/rand/v2"
	"slices"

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
	// applied says that Apply came after Load, so that there are percepts.
	applied     bool
	states      laneRows
	legal, sees []laneRows
	wires       laneRows // of a reader

	playouts
}

// laneRows holds a run of planes turned round: each lane's bits in words of its
// own. A tile's lanes are turned when one of them is first asked for.
type laneRows struct {
	first  lanes.Plane
	planes int
	tiles  []tile // for each group of lanes, one for each 64 planes
	fresh  freshTiles
}

type freshTiles [maxWords / tileWords]bool

const tileLanes = 64 * tileWords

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
		b.sees = append(b.sees, laneRows{first: g.Roles[i].Sees, planes: len(role.Percepts)})
	}
	b.playouts = newPlayouts(b.Lanes(), g)
	return b
}

func (b *batch) Lanes() int                { return 64 * b.words }
func (b *batch) Watch(ctx context.Context) { b.ctx = ctx }
func (b *batch) Err() error                { return b.err }

func (b *batch) plane(p lanes.Plane) []uint64 { return b.memory[int(p)*b.words:][:b.words] }

// reserve makes room for a program that was compiled after the batch was made.
func (b *batch) reserve(planes int) {
	if len(b.memory) < planes*b.words {
		larger := b.backend.NewMemory(planes)
		copy(larger, b.memory)
		b.memory = larger
	}
}

func (b *batch) Load(states []engine.State) {
	b.loaded, b.used, b.applied, b.err = len(states), mask{}, false, nil
	for word := range wordsFor(len(states)) {
		b.used[word] = ^uint64(0) >> max(64*word+64-len(states), 0)
	}
	facts := b.states.planes
	for first := 0; first < len(states); first += tileLanes {
		group, tiles := states[first:min(first+tileLanes, len(states))], b.tiles(&b.states, first/tileLanes)
		if len(group) < tileLanes {
			clear(tiles)
		}
		for lane, state := range group {
			for chunk, word := range state[:len(tiles)] {
				tiles[chunk][lane&63][lane>>6&(tileWords-1)] = word
			}
		}
		for chunk := range tiles {
			t := &tiles[chunk]
			t.transpose(wordsFor(len(group)))
			t.store(b.memory[(int(b.game.State)+64*chunk)*b.words+first/64:], min(64, facts-64*chunk), b.words)
		}
	}
	b.changed()
}

func (b *batch) changed() {
	b.inspected, b.scored, b.states.fresh = false, false, freshTiles{}
}

// tiles returns those of one group of lanes, whatever they hold.
func (b *batch) tiles(r *laneRows, group int) []tile {
	length := wordsFor(r.planes)
	if r.tiles == nil {
		r.tiles = make([]tile, length*max(b.words/tileWords, 1))
	}
	return r.tiles[group*length:][:length]
}

// turned returns the tiles that hold a lane's bits.
func (b *batch) turned(r *laneRows, lane int) []tile {
	group := lane / tileLanes
	tiles := b.tiles(r, group)
	if !r.fresh[group] {
		r.fresh[group] = true
		for chunk := range tiles {
			t := &tiles[chunk]
			t.fetch(b.memory[(int(r.first)+64*chunk)*b.words+group*tileWords:], min(64, r.planes-64*chunk), b.words)
			t.transpose(min(wordsFor(b.loaded)-group*tileWords, tileWords))
		}
	}
	return tiles
}

func (b *batch) State(lane int, into engine.State) engine.State {
	tiles := b.turned(&b.states, lane)
	for chunk := range tiles {
		into = append(into, tiles[chunk].of(lane))
	}
	return into
}

func (b *batch) States(into []uint64) []uint64 { return b.appendRows(into, &b.states) }

// appendRows appends those of all used lanes.
func (b *batch) appendRows(into []uint64, r *laneRows) []uint64 {
	words, start := wordsFor(r.planes), len(into)
	into = slices.Grow(into, words*b.loaded)[:start+words*b.loaded]
	for first := 0; first < b.loaded; first += tileLanes {
		tiles := b.turned(r, first)
		for chunk := range tiles {
			t, column := &tiles[chunk], into[start+first*words+chunk:]
			for lane := range min(tileLanes, b.loaded-first) {
				column[lane*words] = t.of(lane)
			}
		}
	}
	return into
}

func (b *batch) needLegal() {
	if !b.inspected {
		b.inspect.Run(b.memory)
		b.inspected = true
		for i := range b.legal {
			b.legal[i].fresh = freshTiles{}
		}
	}
}

func (b *batch) Terminal(lane int) bool {
	b.needLegal()
	return hasBit(b.plane(b.game.Terminal), lane)
}

func (b *batch) Ended(into []int) []int {
	b.needLegal()
	for w, word := range b.plane(b.game.Terminal) {
		for word &= b.used[w]; word != 0; word &= word - 1 {
			into = append(into, w<<6|bits.TrailingZeros64(word))
		}
	}
	return into
}

func (b *batch) Legal(lane, role int, into []engine.Move) []engine.Move {
	b.needLegal()
	return appendOnes(into, b.turned(&b.legal[role], lane), lane)
}

func (b *batch) Percepts(lane, role int, into []engine.Percept) []engine.Percept {
	if !b.applied {
		return into
	}
	return appendOnes(into, b.turned(&b.sees[role], lane), lane)
}

// appendOnes appends the positions of a lane's set bits.
func appendOnes[N ~int32](into []N, tiles []tile, lane int) []N {
	for chunk := range tiles {
		for word := tiles[chunk].of(lane); word != 0; word &= word - 1 {
			into = append(into, N(chunk<<6|bits.TrailingZeros64(word)))
		}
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
	roles, words := len(b.legal), b.words
	for role := range roles {
		does := b.does(role)
		for lane := range b.loaded {
			// A lane that is over may be given any number at all.
			if at := int(moves[lane*roles+role])*words + lane>>6; uint(at) < uint(len(does)) {
				does[at] |= 1 << (lane & 63)
			}
		}
	}
	b.apply.Run(b.memory)
	// The kernel has just read every plane, so clearing them all costs little beside it.
	for role := range roles {
		clear(b.does(role))
		b.sees[role].fresh = freshTiles{}
	}
	b.applied = true
	b.changed()
}

func (b *batch) does(role int) []uint64 {
	return b.memory[int(b.game.Roles[role].Does)*b.words:][:b.legal[role].planes*b.words]
}
