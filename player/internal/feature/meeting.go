package feature

import (
	"slices"

	"throng/internal/circuit"
)

// maxMeeting is the most facts and moves that an input of a gate may need and still be about one place.
const maxMeeting = 16

// needs returns, for each wire, the facts and moves that can help to make it true, or more than maxMeeting.
func (d *designer) needs() [][]int32 {
	needs := make([][]int32, 2*len(d.nodes))
	for node, inputs := range d.nodes {
		w := circuit.WireOf(node)
		if len(inputs) == 0 {
			needs[w] = []int32{int32(node)}
		}
		for _, input := range inputs {
			needs[w], needs[w.Not()] = unite(needs[w], needs[input]), unite(needs[w.Not()], needs[input.Not()])
		}
	}
	return needs
}

// meetings ties each move to the facts with which it meets in a small product. In hex every fact reads
// the whole board in the end, and only such gates say which squares are neighbours.
func (d *designer) meetings() (edges []edge) {
	needs, found, firstMove := d.needs(), map[edge]bool{}, int32(1+len(d.network.Facts))
	for _, inputs := range d.nodes {
		for i := 0; i < len(inputs) && len(inputs) <= maxMeeting && len(edges) <= maxEdges; i++ {
			for j, other := range inputs {
				if i == j || max(len(needs[inputs[i]]), len(needs[other])) > maxMeeting {
					continue
				}
				for _, move := range needs[inputs[i]] {
					for _, fact := range needs[other] {
						if e := (edge{move, fact, meets}); move >= firstMove && fact < firstMove && !found[e] {
							edges, found[e] = append(edges, e), true
						}
					}
				}
			}
		}
	}
	return edges
}

func unite(a, b []int32) []int32 {
	if len(a) > maxMeeting || len(b) == 0 {
		return a
	} else if len(b) > maxMeeting || len(a) == 0 {
		return b
	}
	both := slices.Concat(a, b)
	slices.Sort(both)
	return slices.Compact(both)
}
