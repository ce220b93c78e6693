package machine

import (
	"context"
	"math/bits"
	"math/rand/v2"

	"throng/internal/engine"
	"throng/reasoner/internal/kernel"
	"throng/reasoner/internal/lanes"
)

// maxWords is the widest plane of any back end.
const maxWords = 8

// mask has a bit for each lane.
type mask [maxWords]uint64

func (m *mask) count() (lanes int) {
	for _, word := range m {
		lanes += bits.OnesCount64(word)
	}
	return lanes
}

// batch implements engine.Relay.
type batch struct {
	*Engine
	words  int
	memory []uint64
	ctx    context.Context
	err    error

	loaded int
	used   mask
	runs   []run
	tile   tile
	// block is nil unless the CPU and the planes suit one.
	block *block
	// chunks lists the planes that are being turned round.
	chunks [][]uint64
	flips  []flip
	walk   walk
	// blank marks the chunks of State that are known to be false in every lane.
	blank []bool
	// known says which answers are up to date with State.
	known answers
	// applied says that Apply came after Load, so that there are percepts.
	applied bool
	states  rows
	legal   []moveRows
	sees    []rows

	playouts
}

type answers struct{ states, ended, legal, goals, percepts bool }

func (e *Engine) NewBatch(seed uint64) engine.Batch {
	g := e.game
	b := &batch{Engine: e, words: e.backend.Words, ctx: context.Background()}
	b.memory = e.backend.NewMemory(e.planes())
	random := rand.New(rand.NewPCG(seed, seed^0x9e3779b97f4a7c15))
	for i := int(g.Random) * b.words; i < int(g.End)*b.words; i++ {
		b.memory[i] = random.Uint64()
	}
	b.legal, b.sees = make([]moveRows, len(g.Roles)), make([]rows, len(g.Roles))
	b.blank = make([]bool, wordsFor(len(g.Net.Facts)))
	if hasBlocks && b.words == maxWords {
		b.block = new(block)
	}
	b.playouts = newPlayouts(b.Lanes(), g)
	return b
}

func (b *batch) Lanes() int                { return 64 * b.words }
func (b *batch) Watch(ctx context.Context) { b.ctx = ctx }
func (b *batch) Err() error                { return b.err }

func (b *batch) plane(p lanes.Plane) []uint64 { return b.memory[int(p)*b.words:][:b.words] }

func (b *batch) planeRun(first lanes.Plane, count int) []uint64 {
	return b.memory[int(first)*b.words:][:count*b.words]
}

// reserve makes room for a program that was compiled after the batch was made.
func (b *batch) reserve(planes int) {
	if len(b.memory) < planes*b.words {
		larger := b.backend.NewMemory(planes)
		copy(larger, b.memory)
		b.memory = larger
	}
}

func (b *batch) needStates() {
	if !b.known.states {
		b.turn(&b.states, b.game.State, len(b.game.Net.Facts))
		b.known.states = true
	}
}

func (b *batch) State(lane int, into engine.State) engine.State {
	b.needStates()
	return append(into, b.states.of(lane)...)
}

func (b *batch) States(into []uint64) []uint64 {
	return b.appendRows(into, b.game.State, len(b.game.Net.Facts))
}

// terminal returns the lanes in which the game is over.
func (b *batch) terminal() []uint64 {
	if b.game.InspectEnds {
		b.needLegal()
	} else if !b.known.ended {
		b.ended.Run(b.memory)
		b.known.ended = true
	}
	return b.plane(b.game.Terminal)
}

func (b *batch) Terminal(lane int) bool { return hasBit(b.terminal(), lane) }

func (b *batch) Ended(into []int) []int {
	for w, word := range b.terminal() {
		for word &= b.used[w]; word != 0; word &= word - 1 {
			into = append(into, w<<6|bits.TrailingZeros64(word))
		}
	}
	return into
}

func (b *batch) needLegal() {
	if b.known.legal {
		return
	}
	b.inspect.Run(b.memory)
	for role, legality := range b.legality {
		if legality.Trie == nil {
			b.turn(&b.legal[role].rows, legality.First, b.MoveCount(role))
		} else {
			b.search(&b.legal[role], legality.Trie, b.MoveCount(role))
		}
	}
	b.known.legal = true
}

func (b *batch) Legal(lane, role int, into []engine.Move) []engine.Move {
	b.needLegal()
	return b.legal[role].appendMoves(into, lane)
}

func (b *batch) Percepts(lane, role int, into []engine.Percept) []engine.Percept {
	if !b.applied {
		return into
	}
	if !b.known.percepts {
		for role, layout := range b.game.Roles {
			b.turn(&b.sees[role], layout.Sees, b.PerceptCount(role))
		}
		b.known.percepts = true
	}
	return appendOnes(into, b.sees[role].of(lane))
}

func (b *batch) needGoals() {
	switch {
	case b.known.goals:
	case b.underWay():
		b.scoreAside()
	default:
		b.copyToWork()
		b.score.Run(b.memory)
	}
	b.known.goals = true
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
	for word, codes := range b.played.Codes {
		first := b.game.End + lanes.Plane(64*word)
		b.writeCodes(b.planeRun(first, min(64, int(b.played.End-first))), codes, moves[:b.loaded*len(codes)])
	}
	b.apply.Run(b.memory)
	b.noteApplied()
	b.applied, b.known = true, answers{}
}

// writeCodes sets up to 64 planes to the codes of the lanes' moves.
func (b *batch) writeCodes(planes []uint64, codes [][]uint64, moves []engine.Move) {
	for first, roles, t := 0, len(codes), &b.tile; first < b.loaded; first += tileLanes {
		count := min(b.loaded-first, tileLanes)
		*t = tile{}
		for role, ofMove := range codes {
			for square := 0; ofMove != nil && 64*square < count; square++ {
				t.addCodes(square, ofMove, moves[(first+64*square)*roles+role:], roles)
			}
		}
		t.transpose(wordsFor(count))
		t.store(planes[first/64:], b.words)
	}
}
