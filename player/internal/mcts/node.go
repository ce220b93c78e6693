package mcts

import (
	"runtime"
	"sync/atomic"
	"unsafe"

	"throng/internal/engine"
	"throng/player/internal/cache"
)

// A node is a position. In the arena this header is followed by a seat for
// each role, then room for edges, then the state, and any moves that wait (waiting.go) or cells (cells.go).
type node struct {
	lock atomic.Uint32
	// proof is 0 until the node is solved, which leaves nothing to learn below it,
	// and then 1 + the steps to the end.
	proof atomic.Uint32
	next  ref // in the table's chain
	hash  uint32

	mover      int16 // the role that chooses, or mixed, or ended
	roles      uint16
	stateWords uint32
	// moves counts those that can have an edge, or at a mixed node its cells. room counts the edges that fit in the node itself.
	moves, room uint32

	// The rest is guarded by the lock.
	width uint32 // the number of edges
	// edges[:tried] have been valued.
	tried  uint32
	visits uint32
	links  ref // a mixed node's joint moves so far, or the edges that have outgrown another
	// solvedMoves counts the joint moves of a mixed node that are solved. At any other
	// node it is 1 + the place of the best edge that is, or 0.
	solvedMoves uint32
	guess       guess // the best of its edges', or the value of its cells
	thinned     bool  // some legal moves were left out
	draw        draw
}

const (
	// mixed marks a node at which several roles choose at once.
	mixed = -1
	// ended marks the node shared by all ends with the same goals, which stand
	// in place of its state.
	ended = -2
)

// A seat is one role's share of a node.
type seat struct {
	sum    float64 // of goals from 0 to 1, over the node's visits; once it is solved, the value
	bounds atomic.Uint32
	// only is the move of a role that has no choice; at a mixed node it counts
	// the role's moves.
	only int32
}

func (s *seat) setBounds(floor, ceiling uint8) { s.bounds.Store(uint32(floor)<<8 | uint32(ceiling)) }

// narrow keeps what is already proven, which may have been recycled below.
func (s *seat) narrow(low, high uint8) {
	floor, ceiling := s.getBounds()
	if floor, ceiling = max(floor, low), min(ceiling, high); floor <= ceiling {
		s.setBounds(floor, ceiling)
	}
}

func (s *seat) getBounds() (floor, ceiling uint8) {
	b := s.bounds.Load()
	return uint8(b >> 8), uint8(b)
}

// An edge is one role's move, and is valued for that role. Outside a mixed node it
// stands for its child until the search comes back to it, and again after the
// child has been recycled.
type edge struct {
	move     engine.Move
	child    ref
	visits   uint32
	mean     float32
	guess    guess  // at a mixed node that is solved or has cells, the probability to play it with
	pending  uint16 // descents that have passed and not yet returned
	floor    uint8
	ceiling  uint8
	steps    uint8 // to the child, forced moves included
	distance uint8 // to the end if solved, saturating; else 0
}

func (e *edge) exact() bool  { return e.floor == e.ceiling }
func (e *edge) solved() bool { return e.distance != 0 }

// A link is a joint move of a mixed node. They form a digital search tree,
// since only a few of the possible ones may ever be tried.
type link struct {
	joint   uint64 // the place of each role's move, in mixed radix
	below   [2]ref
	child   ref
	steps   uint8
	counted bool   // in node.solvedMoves
	proven  uint16 // how far the child's bounds had narrowed when last seen
}

const (
	headerWords = int(unsafe.Sizeof(node{}) / 8)
	seatWords   = int(unsafe.Sizeof(seat{}) / 8)
	edgeWords   = int(unsafe.Sizeof(edge{}) / 8)
	linkWords   = int(unsafe.Sizeof(link{}) / 8)
)

func nodeWords(roles, room, stateWords int) int {
	return headerWords + roles*seatWords + room*edgeWords + stateWords
}

// size is in words.
func (n *node) size() int {
	words := nodeWords(int(n.roles), int(n.room), int(n.stateWords))
	if n.mover == mixed {
		words += int(n.moves)
	} else if n.room < n.moves {
		words += int(n.moves+1) / 2
	}
	return words
}

// part returns the items that start at a word of the node.
func part[T any](n *node, word int, count uint32) []T {
	if count == 0 {
		return nil
	}
	return unsafe.Slice((*T)(unsafe.Add(unsafe.Pointer(n), 8*word)), count)
}

func (n *node) seats() []seat    { return part[seat](n, headerWords, uint32(n.roles)) }
func (n *node) ownEdges() []edge { return part[edge](n, nodeWords(int(n.roles), 0, 0), n.width) }

func (n *node) state() engine.State {
	return part[uint64](n, nodeWords(int(n.roles), int(n.room), 0), n.stateWords)
}

// prefetch asks at once for the header and the first edges, which would otherwise miss the cache in turn.
func (n *node) prefetch() { cache.PrefetchBytes(n.address(), 8*nodeWords(2, firstEdges, 0)) }

// address is for a prefetch. To take that of a field, Go would first load from the node to see that it is not nil.
func (n *node) address() *uint32 { return (*uint32)(unsafe.Pointer(n)) }

func (n *node) solved() bool { return n.proof.Load() != 0 }

// exact reports whether every role's bounds meet.
func (n *node) exact() bool {
	for role := range n.seats() {
		if floor, ceiling := n.seats()[role].getBounds(); floor != ceiling {
			return false
		}
	}
	return true
}

// bestSolved returns the solved edge with the highest value, or nil.
func (t *Tree) bestSolved(n *node) *edge {
	if n.solvedMoves == 0 {
		return nil
	}
	return &t.edges(n)[n.solvedMoves-1]
}

// mean is a role's average over the node's visits, until the node is solved.
func (n *node) mean(role int) float32 {
	if n.solved() {
		return n.value(role)
	}
	return n.seats()[role].average(n.visits)
}

func (s *seat) average(visits uint32) float32 {
	if visits == 0 {
		return 0.5
	}
	return float32(s.sum / float64(visits))
}

// value is a role's expected goal, from 0 to 1. It needs the lock unless the node is solved.
func (n *node) value(role int) float32 {
	s := &n.seats()[role]
	floor, ceiling := s.getBounds()
	switch {
	case floor == ceiling:
		return unit(floor)
	case n.solved():
		return float32(s.sum)
	}
	return clamp(s.average(n.visits), floor, ceiling)
}

// chooser returns the role whose moves a node's edges are, or mixed.
func (t *Tree) chooser(n *node) int {
	if n.draw == byChance {
		return t.chance
	}
	return int(n.mover)
}

// lastMover is the role that has moved last in the children of a node, or mixed.
func (t *Tree) lastMover(n *node) int {
	if n.draw != noDraw {
		return t.chance
	}
	return int(n.mover)
}

// appendJoint appends the joint move of one of a node's edges.
func (t *Tree) appendJoint(into []engine.Move, n *node, move engine.Move) []engine.Move {
	seats := n.seats()
	for role := range seats {
		into = append(into, engine.Move(seats[role].only))
	}
	into[len(into)-len(seats)+t.chooser(n)] = move
	return into
}

func unit(goal uint8) float32 { return units[goal] }

// units saves a division at every step of a backup.
var units = func() (table [256]float32) {
	for goal := range table {
		table[goal] = float32(goal) / 100
	}
	return table
}()

func clamp(value float32, floor, ceiling uint8) float32 {
	if value < unit(floor) {
		return unit(floor)
	}
	if value > unit(ceiling) {
		return unit(ceiling)
	}
	return value
}

func (t *Tree) node(r ref) *node { return (*node)(t.arena.at(r)) }
func (t *Tree) link(r ref) *link { return (*link)(t.arena.at(r)) }

// newNode allocates a node that nothing is known of, and that is not yet in the table.
// Unless all its moves have room for an edge, none has one yet.
func (t *Tree) newNode(c *cursor, mover, moves, room int, at position) ref {
	shape := node{mover: int16(mover), roles: uint16(t.roles), moves: uint32(moves), room: uint32(room), stateWords: uint32(len(at.state))}
	r := t.arena.allocate(c, shape.size())
	clear(t.arena.words(r, nodeWords(t.roles, 0, 0)))
	n := t.node(r)
	n.mover, n.roles, n.moves, n.room, n.stateWords, n.hash = shape.mover, shape.roles, shape.moves, shape.room, shape.stateWords, at.hash
	if room == moves || mover == mixed {
		n.width = n.room
	}
	copy(n.state(), at.state)
	for role, top := range t.top {
		n.seats()[role].setBounds(0, top)
	}
	return r
}

// lock is held for a few hundred cycles, and never two at once.
func (t *Tree) lock(n *node) {
	if t.shared && !n.lock.CompareAndSwap(0, 1) {
		t.awaitLock(n)
	}
}

func (t *Tree) awaitLock(n *node) {
	for spins := 1; n.lock.Load() != 0 || !n.lock.CompareAndSwap(0, 1); spins++ {
		if spins%1024 != 0 {
			continue
		}
		if t.broken.Load() {
			panic("the worker that held a lock has panicked")
		}
		runtime.Gosched()
	}
}

func (t *Tree) unlock(n *node) {
	if t.shared {
		n.lock.Store(0)
	}
}
