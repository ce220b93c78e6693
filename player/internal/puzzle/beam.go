package puzzle

import (
	"slices"

	"throng/internal/engine"
)

const (
	// Each sweep of a beam is this many times wider than the last.
	widening = 3
	// widest keeps the work done in one piece, between plies, to milliseconds.
	widest = 1 << 21
)

// beam searches breadth first without repeating states, and keeps at most width
// of them at each ply, the ones that its guide ranks highest. It sweeps from the
// root again and again, ever wider. A sweep that dropped nothing has seen every
// line, and so proves the record.
type beam struct {
	*explorer
	guide  guide
	memory int64

	width, maxWidth int
	// loose says that states count as the same if their essential facts are.
	loose bool
	sweep
}

// sweep is one search from the root.
type sweep struct {
	seen *fingerprints
	// trail holds, for each ply after the root, how its states were reached.
	trail      [][]link
	trailBytes int64
	dropped    bool

	// The moves of frontier[:listed] have been played, or wait in pending.
	frontier []candidate
	listed   int
	pending  []link
	played   int
	// next[:ranked] is a heap with the worst on top. Ranking waits until next overflows.
	next   []candidate
	ranked int

	scratch engine.State
	// ahead holds the moves of candidates, for the guides that look at them.
	ahead []link
}

func newBeam(x *explorer, g guide, memory int64) *beam {
	loose := g.loose && x.goals != nil && !slices.Equal(x.goals.essential, x.goals.relevant)
	return &beam{explorer: x, guide: g, memory: memory, maxWidth: widest, loose: loose}
}

// restart narrows the beam, so that its width settles where a sweep fits between two moves.
func (b *beam) restart() {
	b.takeAim()
	b.begin(b.width / widening)
}

func (b *beam) begin(width int) {
	b.width = min(max(width, 1), b.maxWidth)
	b.sweep = sweep{seen: &fingerprints{}, frontier: extend(nil, b.search.root, link{})}
	b.seen.add(b.fingerprint(b.search.root, b.mask()))
}

func (b *beam) mask() engine.State {
	switch {
	case b.goals == nil:
		return nil
	case b.loose:
		return b.goals.essential
	}
	return b.goals.relevant
}

func (b *beam) step() (nodes int, more bool) {
	switch {
	case b.bytes() > b.memory:
		b.maxWidth = max(1, b.width/2)
		b.begin(b.maxWidth)
	case len(b.next) > b.width:
		nodes = b.prune()
	case b.played < len(b.pending):
		nodes = b.play()
	case b.listed < len(b.frontier):
		b.list()
	case len(b.trail)+2 >= b.record.tooLong && len(b.next) > 0:
		b.next = b.next[:0]
	case len(b.next) > 0 && len(b.trail) < engine.MaxSteps:
		b.descend()
	default:
		b.finish()
	}
	return nodes, true
}

func (b *beam) bytes() int64 {
	const candidateSize, linkSize = 48, 8
	size := candidateSize + 8*len(b.search.root)
	return b.seen.bytes + b.trailBytes + int64((cap(b.frontier)+cap(b.next))*size+cap(b.pending)*linkSize)
}

// list queues the moves of a batch of the frontier.
func (b *beam) list() {
	parents := b.frontier[b.listed:min(b.listed+b.batch.Lanes(), len(b.frontier))]
	b.batch.Load(b.statesOf(parents))
	b.pending, b.played = b.pending[:0], 0
	for lane := range parents {
		b.moves = b.batch.Legal(lane, 0, b.moves[:0])
		for _, move := range b.moves {
			b.pending = append(b.pending, link{int32(b.listed + lane), move})
		}
		if len(b.moves) == 0 {
			if score := b.batch.Goal(lane, 0); b.batch.Err() == nil && b.record.wants(score, len(b.trail)) {
				b.record.offer(score, b.lineTo(int32(b.listed+lane)))
			}
		}
	}
	if b.batch.Err() != nil {
		b.pending = b.pending[:0]
		return
	}
	b.listed += len(parents)
}

// play applies a batch of pending moves, and adds the new states to next.
func (b *beam) play() (nodes int) {
	links := b.pending[b.played:min(b.played+b.batch.Lanes(), len(b.pending))]
	b.apply(b.frontier, links)
	start, mask := len(b.next), b.mask()
	for lane, l := range links {
		terminal, score := b.batch.Terminal(lane), 0
		if terminal {
			score = b.batch.Goal(lane, 0)
		} else {
			b.scratch = b.batch.State(lane, b.scratch[:0])
		}
		if b.batch.Err() != nil {
			break
		}
		if !terminal && b.seen.add(b.fingerprint(b.scratch, mask)) {
			b.next = extend(b.next, b.scratch, l)
		} else if terminal && b.record.wants(score, len(b.trail)+1) {
			b.record.offer(score, append(b.lineTo(l.parent), l.move))
		}
		nodes++
	}
	b.played += nodes
	b.next = b.next[:start+b.keepHopeful(b.next[start:])]
	return nodes
}

// lineTo returns the moves from the root to a state of the frontier.
func (b *beam) lineTo(index int32) []engine.Move {
	line := make([]engine.Move, len(b.trail))
	for ply, links := range slices.Backward(b.trail) {
		line[ply], index = links[index].move, links[index].parent
	}
	return line
}

// prune ranks a batch of next: first to build the heap, and then to drop the overflow.
func (b *beam) prune() (nodes int) {
	from, to := b.ranked, min(b.ranked+b.batch.Lanes(), b.width)
	if b.ranked == b.width {
		from, to = max(b.width, len(b.next)-b.batch.Lanes()), len(b.next)
	}
	group := b.next[from:to]
	for i := range group {
		group[i].rank = b.random.Float32() * tieBreak
	}
	if nodes = b.guide.rank(b, group); b.batch.Err() != nil {
		return 0
	}
	if from < b.width {
		for ; b.ranked < to; b.ranked++ {
			siftUp(b.next[:b.ranked+1])
		}
		return nodes
	}
	for i := range group {
		if group[i].rank > b.next[0].rank {
			group[i], b.next[0] = b.next[0], group[i]
			siftDown(b.next[:b.width])
		}
	}
	b.next, b.dropped = b.next[:from], true
	return nodes
}

// siftUp restores a heap whose last element is new.
func siftUp(heap []candidate) {
	for i := len(heap) - 1; i > 0 && heap[i].rank < heap[(i-1)/2].rank; i = (i - 1) / 2 {
		heap[i], heap[(i-1)/2] = heap[(i-1)/2], heap[i]
	}
}

// siftDown restores a heap whose top is new.
func siftDown(heap []candidate) {
	for i, child := 0, 1; child < len(heap); i, child = child, 2*child+1 {
		if child+1 < len(heap) && heap[child+1].rank < heap[child].rank {
			child++
		}
		if heap[i].rank <= heap[child].rank {
			return
		}
		heap[i], heap[child] = heap[child], heap[i]
	}
}

// descend makes the next ply the frontier.
func (b *beam) descend() {
	links := make([]link, len(b.next))
	for i := range links {
		links[i] = b.next[i].link
	}
	b.trail = append(b.trail, links)
	b.trailBytes += 8 * int64(len(links))
	b.frontier, b.next, b.listed, b.ranked = b.next, b.frontier[:0], 0, 0
	// With the clock in its fingerprint, a state is unlikely to come round again.
	if !b.loose && b.goals != nil && !isEmpty(b.goals.clock) && b.seen.bytes > 1<<20 {
		b.seen.clear()
	}
}

func (b *beam) finish() {
	switch {
	case b.dropped || len(b.next) > 0:
		b.begin(b.width * widening)
	case b.loose:
		// It may pay to wait, or to reach a state later rather than sooner.
		b.loose = false
		b.begin(1)
	default:
		b.record.limit(b.record.score())
	}
}
