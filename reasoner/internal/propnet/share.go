package propnet

import (
	"slices"

	"throng/internal/circuit"
	"throng/reasoner/internal/budget"
)

// Share gives a gate of its own to each group of inputs that several gates have
// in common, the most widely used first. Finding them is quadratic in the width
// of gates, so the search ends when it has had its share of time.
func (g *Graph) Share() *Graph {
	r := g.Rewrite(0)
	s := sharing{gates: make([][]Wire, len(g.Nodes)), readers: make([][]int32, 2*len(g.Nodes)), stale: make([]bool, 2*len(g.Nodes))}
	g.reserveReaders(s.readers, r.uses)
	allowance := 20_000_000
	for n := g.inputs; n < len(g.Nodes) && r.Work(len(g.Nodes[n])); n++ {
		if r.uses[n] > 0 {
			s.gates[n] = slices.Clone(g.Nodes[n])
			allowance += 8 * len(g.Nodes[n])
			for _, w := range g.Nodes[n] {
				s.readers[w] = append(s.readers[w], int32(n))
			}
		}
	}
	allowance -= s.reuse(r.Meter, allowance/4)
	// waiting[k] holds wires that share at most k gates with any other.
	var waiting [][]Wire
	wait := func(w Wire, bound int) {
		if bound > 1 {
			for len(waiting) <= bound {
				waiting = append(waiting, nil)
			}
			waiting[bound] = append(waiting[bound], w)
		}
	}
	for w := len(s.readers) - 1; w >= 0; w-- {
		wait(Wire(w), len(s.readers[w]))
	}
	for k := len(waiting) - 1; k > 1; k-- {
		for len(waiting[k]) > 0 && allowance > 0 && r.Err() == nil {
			w := waiting[k][len(waiting[k])-1]
			waiting[k] = waiting[k][:len(waiting[k])-1]
			partner, shared, work := s.bestPartner(w)
			allowance -= work
			r.Work(work)
			if shared >= k {
				wait(s.extract(w, partner), k)
			}
			wait(w, min(shared, k))
		}
	}

	r.image = append(r.image, make([]Wire, len(s.gates)-len(g.Nodes))...)
	built := make([]bool, len(s.gates))
	var build func(node int) Wire
	build = func(node int) Wire {
		if node >= g.inputs && !built[node] && r.Err() == nil {
			for i, w := range s.gates[node] {
				s.gates[node][i] = build(w.Node()) ^ w&1
			}
			r.image[node], built[node] = r.And(s.gates[node]...), true
		}
		return r.image[node]
	}
	return r.Run(build)
}

// reserveReaders gives each wire room for its readers, from one allocation.
func (g *Graph) reserveReaders(readers [][]int32, uses []int32) {
	counts, total := make([]int32, len(readers)), 0
	for n, inputs := range g.Nodes {
		if uses[n] > 0 {
			for _, w := range inputs {
				counts[w]++
			}
			total += len(inputs)
		}
	}
	room := make([]int32, total)
	for w, count := range counts {
		readers[w], room = room[:0:count], room[count:]
	}
}

type sharing struct {
	// gates is edited in place; each list stays sorted.
	gates [][]Wire
	// readers lists the gates that read a wire, and if it is stale some that no longer do.
	readers [][]int32
	stale   []bool
	// meetings counts the gates that each wire shares in the latest search.
	meetings []meeting
	search   int32
}

type meeting struct{ search, count int32 }

// maxWidening is how many times as wide as a gate its new reader may be. In a wider one it would break up larger groups.
const maxWidening = 3

// reuse lets each gate stand for its inputs in the gates that have them all, since that needs no new one.
// It returns the work done.
func (s *sharing) reuse(meter *budget.Meter, allowance int) (work int) {
	var order []int32
	for n, inputs := range s.gates {
		if inputs != nil {
			order = append(order, int32(n))
		}
	}
	slices.SortStableFunc(order, func(a, b int32) int { return len(s.gates[b]) - len(s.gates[a]) })
	for _, n := range order {
		inputs, gate := s.gates[n], circuit.WireOf(int(n))
		rarest := slices.MinFunc(inputs, func(a, b Wire) int { return len(s.readers[a]) - len(s.readers[b]) })
		if work += len(s.readers[rarest]); work > allowance || !meter.Work(len(s.readers[rarest])) {
			break
		}
		for _, reader := range s.readers[rarest] {
			wider := s.gates[reader]
			if len(wider) <= len(inputs) || len(wider) > maxWidening*len(inputs) || slices.ContainsFunc(inputs, func(w Wire) bool { return !Contains(wider, w) }) {
				continue
			}
			s.gates[reader] = without(wider, inputs)
			if at, has := slices.BinarySearch(s.gates[reader], gate); !has {
				s.gates[reader], s.readers[gate] = slices.Insert(s.gates[reader], at, gate), append(s.readers[gate], reader)
			}
			for _, w := range inputs {
				s.stale[w] = true
			}
		}
	}
	return work
}

// bestPartner returns the wire that meets w in the most gates.
func (s *sharing) bestPartner(w Wire) (partner Wire, shared, work int) {
	if s.stale[w] {
		s.readers[w] = slices.DeleteFunc(s.readers[w], func(n int32) bool { return !Contains(s.gates[n], w) })
		s.stale[w] = false
	}
	if len(s.readers[w]) < 2 {
		return 0, 0, 1
	}
	if len(s.meetings) < len(s.readers) {
		s.meetings = make([]meeting, 2*len(s.readers))
	}
	s.search++
	meetings, search, most := s.meetings, s.search, int32(0)
	for _, n := range s.readers[w] {
		for _, other := range s.gates[n] {
			m := &meetings[other]
			if m.search != search {
				*m = meeting{search: search}
			}
			if m.count++; m.count > most && other != w {
				partner, most = other, m.count
			}
		}
		work += len(s.gates[n])
	}
	return partner, int(most), work
}

// extract makes a gate of all that the readers of both wires have in common.
func (s *sharing) extract(a, b Wire) Wire {
	var readers []int32
	var lists [][]Wire
	for _, n := range s.readers[a] {
		if Contains(s.gates[n], b) {
			readers, lists = append(readers, n), append(lists, s.gates[n])
		}
	}
	common, gate := Intersection(lists), circuit.WireOf(len(s.gates))
	for _, n := range readers {
		s.gates[n] = append(without(s.gates[n], common), gate)
	}
	for _, w := range common {
		s.readers[w], s.stale[w] = append(s.readers[w], int32(gate.Node())), true
	}
	s.gates, s.readers, s.stale = append(s.gates, common), append(s.readers, readers, nil), append(s.stale, false, false)
	return gate
}
