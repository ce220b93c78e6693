package mcts

import "math/bits"

const (
	// firstLimit is the arena's size at the first collection. It grows with what
	// survives, so that a short search stays small.
	firstLimit = 4 << 20
	// growth is the limit as a multiple of what survived.
	growth = 8
	// maxKept bounds what a collection copies, and so its pause.
	maxKept = 128 << 20
	// moved stands in the lock of a node that has been copied; next says where to.
	moved = 2
)

// collector copies the nodes that the root reaches to fresh chunks, the most
// visited first, until the room for them is spent. What it leaves behind lives
// on as the statistics and bounds of the edges that led there.
type collector struct {
	*Tree
	cursor cursor
	copies []ref
	// waiting holds the fields that still refer to old nodes, by the logarithm
	// of those nodes' visits.
	waiting [33][]*ref
}

// makeRoom is called when the arena is full. Until the root moves there is nothing to free, so it
// only raises the limit, while that is no longer a pause than a collection.
func (t *Tree) makeRoom() {
	if t.rootMoved || t.limit >= min(t.maxLimit(), maxKept) {
		t.collect()
		return
	}
	t.limit = min(growth*t.limit, t.maxLimit())
	t.widenTable()
}

// kept is the most that a collection copies, and maxLimit leaves room for that.
func (t *Tree) kept() int64     { return min(t.budget/5, maxKept) }
func (t *Tree) maxLimit() int64 { return t.budget - t.kept() - t.budget/32 }

// collect frees what play has left behind, and the least visited nodes if that
// is too little. No worker may be running.
func (t *Tree) collect() {
	t.rootMoved = false
	release := t.arena.retire()
	c := collector{Tree: t}
	if t.root != 0 {
		t.root = c.copyNode(t.root)
	}
	for field := c.mostVisited(); field != nil; field = c.mostVisited() {
		switch old := t.node(*field); {
		case old.lock.Load() == moved:
			*field = old.next
		case old.mover == ended || t.arena.used.Load() < t.kept():
			*field = c.copyNode(*field)
		default:
			*field = 0
		}
	}
	release()

	survived := t.arena.used.Load()
	t.limit = min(max(t.limit, growth*survived), t.maxLimit())
	t.limit = max(t.limit, 2*survived) // a root may by itself be larger than the budget
	t.resetTable()
	for _, r := range c.copies {
		t.publish(r)
	}
	for _, w := range t.workers {
		w.cursor = cursor{}
	}
}

func (c *collector) mostVisited() *ref {
	for class := len(c.waiting) - 1; class >= 0; class-- {
		if last := len(c.waiting[class]) - 1; last >= 0 {
			field := c.waiting[class][last]
			c.waiting[class] = c.waiting[class][:last]
			return field
		}
	}
	return nil
}

func (c *collector) await(field *ref) {
	if *field != 0 {
		class := bits.Len32(c.node(*field).visits)
		c.waiting[class] = append(c.waiting[class], field)
	}
}

func (c *collector) copyWords(old ref, count int) ref {
	r := c.arena.allocate(&c.cursor, count)
	copy(c.arena.words(r, count), c.arena.words(old, count))
	return r
}

func (c *collector) copyNode(from ref) ref {
	old := c.node(from)
	r := c.copyWords(from, old.size())
	old.lock.Store(moved)
	old.next = r
	c.copies = append(c.copies, r)

	n := c.node(r)
	if n.mover == mixed {
		c.copyLinks(&n.links)
		return r
	}
	if n.width > n.room {
		n.links = c.copyWords(n.links, edgeWords*n.outerRoom(n.width))
	}
	edges := c.edges(n)
	for i := range edges {
		c.await(&edges[i].child)
	}
	return r
}

func (c *collector) copyLinks(field *ref) {
	if *field == 0 {
		return
	}
	*field = c.copyWords(*field, linkWords)
	l := c.link(*field)
	c.await(&l.child)
	c.copyLinks(&l.below[0])
	c.copyLinks(&l.below[1])
}
