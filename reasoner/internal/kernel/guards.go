package kernel

import (
	"cmp"
	"slices"

	"throng/internal/circuit"
	"throng/reasoner/internal/propnet"
)

// Some games keep facts for each step of their history, such as the group of stones that each
// move makes. Until a game gets there, the gates of those facts do nothing. So products are
// gathered into blocks, by an input that is false all through the opening: their guard.
// A block is skipped while its guard is false in every lane.

const (
	// openingSteps is how long a wire must stay false to be a guard.
	openingSteps = 3
	// minBlock is how many gates repay a test and a jump.
	minBlock = 64
)

// guards is a plan for computing some updates in blocks.
type guards struct {
	graph     *propnet.Graph
	uses      []int32
	factCount int
	// gates counts those of the updates, and spared those in blocks, less what blocks add.
	gates, spared int
	// guardOf has a guard for each product that is in a block, and otherwise False.
	guardOf []circuit.Wire
	// inner marks the gates that only one such product needs.
	inner []bool
	// sumOf has, for such a product, the gate that is its one reader and needs it to be false. Otherwise it has the product.
	sumOf []int
	// inPlace marks the facts that only blocks change, and the gates that say how.
	inPlace []bool
	// others lists the updates of the other facts.
	others []update
	// sums compute wires, in this order. Then clears and sets change facts.
	sums, clears, sets []block
}

// block adds products to the planes of some nodes, or clears those planes where the guard holds.
type block struct {
	guard circuit.Wire
	// level is one more than that of any block that it needs.
	level int
	terms []blockTerm
}

type blockTerm struct{ target, product int }

// planGuards returns nil unless skipping every block would spare most of the updates' gates.
func (g *Game) planGuards(l *lowering, updates []update) *guards {
	if g.opening == nil {
		return nil
	}
	if p := newGuards(l, updates, g.lateWires(l.graph), len(g.Net.Facts), minBlock); 2*p.spared > p.gates {
		return p
	}
	return nil
}

func newGuards(l *lowering, updates []update, late []bool, facts, minBlock int) *guards {
	graph, nodes := l.graph, len(l.graph.Nodes)
	p := &guards{graph: graph, factCount: facts, uses: graph.Uses(), guardOf: make([]circuit.Wire, nodes), inner: make([]bool, nodes), sumOf: make([]int, nodes), inPlace: make([]bool, nodes)}
	var nexts []circuit.Wire
	for _, u := range updates {
		nexts = append(nexts, u.next)
	}
	todo := circuit.Support(graph.Nodes, nexts)
	for n := range todo {
		if todo[n] = todo[n] && n >= graph.Inputs() && !l.has(n); todo[n] {
			p.gates += len(graph.Nodes[n]) - 1
		}
	}
	p.findProducts(todo, late, minBlock)
	p.findInPlace(updates, late)
	p.findSums()
	p.others = slices.DeleteFunc(slices.Clone(updates), func(u update) bool { return p.inPlace[1+u.fact] })
	return p
}

// lateWires marks those of a graph that are false all through the opening.
func (g *Game) lateWires(graph *propnet.Graph) []bool {
	late := make([]bool, 2*len(graph.Nodes))
	for _, fact := range g.Net.Facts {
		late[fact.Now], late[fact.Now.Not()] = !g.opening.Can(fact.Now), !g.opening.Can(fact.Now.Not())
	}
	for n := graph.Inputs(); n < len(graph.Nodes); n++ {
		w := circuit.WireOf(n)
		late[w] = slices.ContainsFunc(graph.Nodes[n], func(in circuit.Wire) bool { return late[in] })
		late[w.Not()] = !slices.ContainsFunc(graph.Nodes[n], func(in circuit.Wire) bool { return !late[in.Not()] })
	}
	return late
}

// findProducts gives products the guard that has most to guard.
func (p *guards) findProducts(todo, late []bool, minBlock int) {
	nodes := p.graph.Nodes
	// A gate's cone is what only it needs, and the gate that reads it. A guard's weight is all that it could guard.
	cones, weights := make([]int, len(nodes)), make([]int, len(late))
	coneOf := func(w circuit.Wire) int {
		if p.uses[w.Node()] > 1 {
			return 0
		}
		return cones[w.Node()]
	}
	for n, inputs := range nodes {
		if todo[n] {
			cones[n] = len(inputs) - 1
			for _, w := range inputs {
				cones[n] += coneOf(w)
			}
			for _, w := range inputs {
				weights[w] += cones[n] - coneOf(w) + 1
			}
		}
	}
	for n := len(nodes) - 1; n > 0; n-- {
		if !todo[n] {
			continue
		}
		best := minBlock - 1
		for _, w := range nodes[n] {
			if late[w] && weights[w] > best && !p.inner[n] {
				p.guardOf[n], best = w, weights[w]
			}
		}
		if p.guardOf[n] != circuit.False {
			// The gate that adds it to its sum is spared too, but a store is added.
			p.spared, p.sumOf[n] = p.spared+cones[n]-coneOf(p.guardOf[n]), cmp.Or(p.sumOf[n], n)
		}
		for _, w := range nodes[n] {
			switch sole := todo[w.Node()] && p.uses[w.Node()] == 1; {
			case !sole || w == p.guardOf[n]:
			case p.inner[n] || p.guardOf[n] != circuit.False:
				p.inner[w.Node()] = true
			case w.Inverted():
				p.sumOf[w.Node()] = n
			}
		}
	}
}

// findInPlace looks for facts that stay unless a late wire clears them or a block's product sets them.
func (p *guards) findInPlace(updates []update, late []bool) {
	nodes := p.graph.Nodes
	clears, sets := blockList{}, blockList{}
	private := func(w circuit.Wire) bool { return w.Node() >= p.graph.Inputs() && p.uses[w.Node()] == 1 }
	for _, u := range updates {
		if !u.next.Inverted() || !private(u.next) {
			continue
		}
		var frames, products []circuit.Wire
		for _, w := range nodes[u.next.Node()] {
			if p.guardOf[w.Node()] != circuit.False && p.sumOf[w.Node()] == u.next.Node() {
				products = append(products, w)
			} else {
				frames = append(frames, w.Not())
			}
		}
		now := circuit.WireOf(1 + u.fact)
		if len(frames) != 1 || frames[0] != now && (frames[0].Inverted() || !private(frames[0])) {
			continue
		}
		needs := nodes[frames[0].Node()]
		if frames[0] != now && (!slices.Contains(needs, now) || slices.ContainsFunc(needs, func(w circuit.Wire) bool { return w != now && !late[w.Not()] })) {
			continue
		}
		for _, w := range needs {
			if w != now {
				clears.add(w.Not(), 0, blockTerm{target: now.Node()})
				p.spared++
			}
		}
		for _, w := range products {
			sets.add(p.guardOf[w.Node()], 0, blockTerm{now.Node(), w.Node()})
		}
		p.inPlace[now.Node()], p.inPlace[u.next.Node()] = true, true
	}
	p.clears, p.sets = clears.sorted(), sets.sorted()
}

// findSums puts the other products into blocks.
func (p *guards) findSums() {
	sums, levels := blockList{}, make([]int, len(p.graph.Nodes))
	for n, inputs := range p.graph.Nodes {
		for _, w := range inputs {
			levels[n] = max(levels[n], levels[w.Node()])
		}
		if p.guardOf[n] != circuit.False && !p.inPlace[p.sumOf[n]] {
			levels[n]++
			sums.add(p.guardOf[n], levels[n], blockTerm{p.sumOf[n], n})
		}
	}
	p.sums = sums.sorted()
}

// blockList collects terms by their level and guard.
type blockList map[[2]int][]blockTerm

func (l blockList) add(guard circuit.Wire, level int, term blockTerm) {
	key := [2]int{level, int(guard)}
	l[key] = append(l[key], term)
}

func (l blockList) sorted() (blocks []block) {
	for key, terms := range l {
		blocks = append(blocks, block{circuit.Wire(key[1]), key[0], terms})
	}
	slices.SortFunc(blocks, func(a, b block) int { return cmp.Or(a.level-b.level, int(a.guard-b.guard)) })
	return blocks
}
