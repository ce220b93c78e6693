package solver

import (
	"encoding/binary"
	"slices"

	"throng/internal/engine"
	"throng/player/internal/cache"
)

// graph holds the states found so far, with the successors of those expanded.
type graph struct {
	roles    int
	states   *stateTable
	verdicts *verdictPool
	pages    []*graphPage
	// plyEnds[p] is the number after the last state first reached at ply p.
	plyEnds []int

	expanded, edges, valued int
	terminal, stuck         int
	simultaneous, cyclic    bool
	waits                   waits
	pageBytes               int64
	// trusting says that some value rests on an equilibrium in which a role is hurt if another leaves it.
	trusting bool
}

// graphPage describes pageSize consecutive states.
//
// Its code holds, as varints for each state in turn, the number of successors,
// the shape, and the successors. A successor is written as its distance below
// the number that the next new state would get. That is 0 for a new state and
// small for most others, so an edge takes about two bytes.
type graphPage struct {
	code []byte
	// firstNew is the number of the next new state when the page began.
	firstNew int
	values   *[pageSize]verdictID
	// open counts the states that have no value yet.
	open int
}

// A shape says who chooses in a state. Values from firstChooser on name a role.
const (
	// shapeForced has no choice. Each role's one move follows it.
	shapeForced = iota
	// shapeMatrix has several choosers. Each role's count of moves follows it.
	shapeMatrix
	firstChooser
)

// node is a decoded state. It has no children where the game ends.
type node struct {
	shape int
	// detail is what follows the shape.
	detail []int
	// children is in the order of jointMoves.
	children []uint32
}

func newGraph(e engine.Engine, root engine.State) *graph {
	roles := len(e.Roles())
	g := &graph{roles: roles, states: newStateTable(e), verdicts: newVerdictPool(roles, e.Chance()), plyEnds: []int{1}}
	g.states.add(root, root.Hash())
	return g
}

func (g *graph) bytes() int64 {
	const valueSize = 4
	return g.states.bytes + g.pageBytes + valueSize*int64(g.states.count) + g.verdicts.bytes()
}

func (g *graph) progress() Progress {
	p := Progress{States: g.states.count, Positions: g.positions(), Bytes: g.bytes()}
	if g.expanded == g.states.count {
		p.Valued = g.valued
	}
	return p
}

func (g *graph) positions() []int {
	positions := slices.Clone(g.plyEnds)
	for ply := 1; ply < len(positions); ply++ {
		positions[ply] -= g.plyEnds[ply-1]
	}
	return positions
}

// growing reports whether the last whole ply is a third larger than the one before.
func (g *graph) growing() bool {
	positions := g.positions()
	last := len(positions) - 1
	return last > 0 && 3*positions[last] > 4*positions[last-1]
}

func (g *graph) value(id uint32) verdictID { return g.pages[id/pageSize].values[id%pageSize] }

// absorb records the next states' successors, which a worker has found. The
// table must have room for them.
func (g *graph) absorb(w *worker) {
	g.waits.merge(&w.waits)
	edge := 0
	for i := range w.parents {
		parent := &w.parents[i]
		page := g.pageForNext()
		code := binary.AppendUvarint(page.code, uint64(parent.successors))
		if parent.successors == 0 {
			g.recordEnd(page, parent)
		} else {
			if code = append(code, parent.summary[0]); len(parent.summary) > 1 {
				code = append(code, parent.summary[1:]...)
			}
			g.simultaneous = g.simultaneous || parent.summary[0] == shapeMatrix
			page.open++
		}
		for range parent.successors {
			if edge+lookAhead < len(w.hashes) {
				segment, at := g.states.home(w.hashes[edge+lookAhead])
				cache.Prefetch(&segment[at])
			}
			next := g.states.count
			code = binary.AppendUvarint(code, uint64(next-g.states.add(w.successor(edge), w.hashes[edge])))
			edge++
		}
		g.pageBytes += int64(cap(code) - cap(page.code))
		page.code = code
		g.expanded++
		if g.expanded == g.plyEnds[len(g.plyEnds)-1] && g.states.count > g.expanded {
			g.plyEnds = append(g.plyEnds, g.states.count)
		}
	}
	g.edges += edge
}

func (g *graph) recordEnd(page *graphPage, end *parent) {
	page.values[g.expanded%pageSize] = g.verdicts.ending(end.summary)
	g.valued++
	if end.terminal {
		g.terminal++
	} else {
		g.stuck++
	}
}

// pageForNext returns the page of the next state to be expanded.
func (g *graph) pageForNext() *graphPage {
	if g.expanded%pageSize == 0 {
		page := &graphPage{firstNew: g.states.count, values: new([pageSize]verdictID)}
		if g.expanded > 0 {
			// The full page keeps a copy that fits, and hands its buffer on.
			full := g.pages[len(g.pages)-1]
			page.code, full.code = full.code[:0], slices.Clone(full.code)
			g.pageBytes += int64(cap(full.code))
		}
		g.pages = append(g.pages, page)
	}
	return g.pages[len(g.pages)-1]
}

// pageReader decodes pages, reusing its memory.
type pageReader struct {
	nodes    []node
	details  []int
	children []uint32
}

func (r *pageReader) read(page *graphPage, roles int) []node {
	r.nodes, r.details, r.children = r.nodes[:0], r.details[:0], r.children[:0]
	code, next := page.code, page.firstNew
	number := func() int {
		if small := code[0]; small < 0x80 {
			code = code[1:]
			return int(small)
		}
		value, size := binary.Uvarint(code)
		code = code[size:]
		return int(value)
	}
	for len(code) > 0 {
		successors := number()
		if successors == 0 {
			r.nodes = append(r.nodes, node{})
			continue
		}
		shape, details, children := number(), len(r.details), len(r.children)
		if shape < firstChooser {
			for range roles {
				r.details = append(r.details, number())
			}
		}
		for range successors {
			distance := number()
			r.children = append(r.children, uint32(next-distance))
			if distance == 0 {
				next++
			}
		}
		r.nodes = append(r.nodes, node{shape, r.details[details:], r.children[children:]})
	}
	return r.nodes
}
