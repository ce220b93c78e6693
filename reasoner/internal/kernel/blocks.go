package kernel

import (
	"slices"

	"throng/internal/circuit"
	"throng/reasoner/internal/lanes"
)

// blockWriter lowers a plan of guards into a chain of kernels. A wire
// passes from one to the next through a plane of its own.
type blockWriter struct {
	*lowering
	*guards
	// facts is the plane of the first fact, and end the first plane that is free.
	facts lanes.Plane
	end   *lanes.Plane
	// earlier says where the kernels before this one had each node.
	earlier map[int]*carried
	// sumPlanes holds the planes that blocks add their products to.
	sumPlanes map[int]lanes.Plane
}

type carried struct {
	kernel *lanes.Kernel
	bit    lanes.Bit
	// plane is 0 until a later kernel needs the bit.
	plane lanes.Plane
}

func (p *guards) newWriter(l *lowering, facts lanes.Plane, end *lanes.Plane) *blockWriter {
	w := &blockWriter{l, p, facts, end, map[int]*carried{}, map[int]lanes.Plane{}}
	l.elsewhere = w.fetch
	return w
}

// writeBlocks goes on from a lowering, and returns the first plane that it leaves free. Blocks work only
// in the moving lanes. The updates that are not in place are left to write, which is given those lanes.
func (p *guards) writeBlocks(l *lowering, facts, end lanes.Plane, moving lanes.Bit, write func([]update, lanes.Bit)) lanes.Plane {
	w := p.newWriter(l, facts, &end)
	lanesMoving := &carried{kernel: l.Kernel, bit: moving}
	for blocks := p.sums; len(blocks) > 0; {
		count := 1
		for count < len(blocks) && blocks[count].level == blocks[0].level {
			count++
		}
		w.writeSums(blocks[:count], moving)
		if blocks = blocks[count:]; moving != lanes.True {
			moving = w.Read(w.planeOf(lanesMoving))
		}
	}
	clearing, setting := w.prepare(p.clears, moving, true), w.prepare(p.sets, moving, true)
	write(p.others, moving)
	for i, b := range p.clears {
		w.then(clearing[i])
		for _, t := range b.terms {
			w.Write(w.factPlane(t.target), w.And(w.Read(w.factPlane(t.target)), w.Read(clearing[i]).Not()))
		}
	}
	for i, b := range p.sets {
		w.add([]block{b}, setting[i:], setting[i], w.factPlane)
	}
	return end
}

// writeSums writes the blocks of one level.
func (w *blockWriter) writeSums(blocks []block, moving lanes.Bit) {
	planes := w.prepare(blocks, moving, false)
	for _, b := range blocks {
		for _, t := range b.terms {
			if w.sumPlanes[t.target] == 0 {
				w.sumPlanes[t.target] = w.keep(lanes.False)
			}
		}
	}
	var groups [][]block
	var guards []lanes.Plane
	for first := 0; first < len(blocks); {
		group, guard := alike(blocks[first:]), planes[first]
		if len(group) > 1 {
			any := lanes.False
			for _, b := range group {
				any = w.Or(any, w.And(w.bit(b.guard), moving))
			}
			guard = w.keep(any)
		}
		groups, guards, first = append(groups, group), append(guards, guard), first+len(group)
	}
	for i, group := range groups {
		w.add(group, planes, guards[i], func(node int) lanes.Plane { return w.sumPlanes[node] })
		planes = planes[len(group):]
	}
	w.then(lanes.Ones)
}

// maxAlikeBlocks is how many blocks that add to the same sums run or are skipped as one. They then load and store each sum once.
const maxAlikeBlocks = 4

// alike returns the first few blocks that have the same targets.
func alike(blocks []block) []block {
	count := 1
	for count < min(len(blocks), maxAlikeBlocks) && slices.Equal(blocks[count].targets(), blocks[0].targets()) {
		count++
	}
	return blocks[:count]
}

func (b block) targets() (nodes []int) {
	for _, t := range b.terms {
		nodes = append(nodes, t.target)
	}
	slices.Sort(nodes)
	return slices.Compact(nodes)
}

// prepare computes what some blocks share with other gates, and returns the planes of their guards.
// If facts are changing by the time that the blocks run, they get copies of those too.
func (w *blockWriter) prepare(blocks []block, enabled lanes.Bit, changing bool) (planes []lanes.Plane) {
	var visit func(node int)
	visit = func(node int) {
		for _, in := range w.guards.graph.Nodes[node] {
			if w.inner[in.Node()] {
				visit(in.Node())
			} else if bit := w.bit(circuit.WireOf(in.Node())); changing && w.earlier[in.Node()] == nil {
				w.earlier[in.Node()] = &carried{kernel: w.Kernel, bit: bit}
			}
		}
	}
	for _, b := range blocks {
		planes = append(planes, w.keep(w.And(w.bit(b.guard), enabled)))
		for _, t := range b.terms {
			visit(t.product)
		}
	}
	return planes
}

// add writes a kernel in which alike blocks add their products to planes. It is given the planes of their guards, and of the union.
func (w *blockWriter) add(blocks []block, guards []lanes.Plane, union lanes.Plane, planeOf func(node int) lanes.Plane) {
	w.then(union)
	products := map[[2]int][]int{}
	for i, b := range blocks {
		for _, t := range b.terms {
			products[[2]int{i, t.target}] = append(products[[2]int{i, t.target}], t.product)
		}
	}
	for _, target := range blocks[0].targets() {
		total := w.Read(planeOf(target))
		for i, b := range blocks {
			sum := lanes.False
			for _, product := range products[[2]int{i, target}] {
				rest := slices.DeleteFunc(slices.Clone(w.guards.graph.Nodes[product]), func(in circuit.Wire) bool { return in == b.guard })
				sum = w.Or(sum, w.conjunction(rest))
			}
			total = w.Or(w.And(sum, w.Read(guards[i])), total)
		}
		w.Write(planeOf(target), total)
	}
}

// then goes on in a new kernel.
func (w *blockWriter) then(guard lanes.Plane) {
	for _, n := range w.made {
		if w.earlier[n] == nil && !w.isFact(n) {
			w.earlier[n] = &carried{kernel: w.Kernel, bit: w.bits[n]}
		}
		w.bits[n] = lanes.Unknown
	}
	w.made, w.Kernel = w.made[:0], w.Then(guard)
}

// fetch returns a node that an earlier kernel computed in whole or in part, or Unknown.
func (w *blockWriter) fetch(node int) lanes.Bit {
	if c := w.earlier[node]; c != nil {
		return w.Read(w.planeOf(c))
	}
	plane := w.sumPlanes[node]
	switch {
	case w.isFact(node):
		return w.Read(w.factPlane(node))
	case plane == 0:
		return lanes.Unknown
	case w.guardOf[node] != circuit.False:
		w.earlier[node] = &carried{plane: plane}
		return w.Read(plane)
	}
	summed := func(in circuit.Wire) bool { return w.guardOf[in.Node()] != circuit.False && w.sumOf[in.Node()] == node }
	return w.And(w.conjunction(slices.DeleteFunc(slices.Clone(w.guards.graph.Nodes[node]), summed)), w.Read(plane).Not())
}

func (w *blockWriter) planeOf(c *carried) lanes.Plane {
	if c.plane == 0 {
		c.plane, *w.end = *w.end, *w.end+1
		c.kernel.Write(c.plane, c.bit)
	}
	return c.plane
}

// keep writes a bit of the present kernel to a new plane.
func (w *blockWriter) keep(b lanes.Bit) lanes.Plane {
	return w.planeOf(&carried{kernel: w.Kernel, bit: b})
}

func (w *blockWriter) isFact(node int) bool           { return node > 0 && node <= w.factCount }
func (w *blockWriter) factPlane(node int) lanes.Plane { return w.facts + lanes.Plane(node-1) }
