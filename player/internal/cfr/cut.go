package cfr

import (
	"cmp"
	"slices"

	"throng/internal/disjoint"
)

// cut adds a step's nodes to the tree, except those that start other subgames.
func (u *unfolder) cut(layer []node) {
	for _, group := range u.groups(layer) {
		group = merge(group)
		oneState, oneSet := true, true
		for _, n := range group {
			oneState, oneSet = oneState && n.state == group[0].state, oneSet && n.sets == group[0].sets
		}
		switch {
		case oneState:
			u.exit(group, knownRoot(group[0].state))
		case oneSet:
			u.exit(group, rootOf(group))
		default:
			u.nodes = append(u.nodes, group...)
		}
	}
}

func (u *unfolder) exit(group []node, r root) {
	for _, n := range group {
		l := leaf{exit: int32(len(u.exits)), weight: n.weight}
		for seat := range u.players {
			set := &u.sides[seat].sets[n.sets[seat]]
			set.exit, l.sequences[seat] = l.exit, set.sequence
		}
		u.addLeaf(l)
	}
	u.exits = append(u.exits, r)
}

// groups parts a step's nodes as finely as it can without parting an information
// set. Which group the game is in is therefore common knowledge.
func (u *unfolder) groups(layer []node) [][]node {
	// The step's information sets are numbered with the first player's first.
	firsts := int32(len(u.known[0]))
	offsets := [2]int32{int32(len(u.sides[0].sets)) - firsts, int32(len(u.sides[1].sets)-len(u.known[1])) - firsts}
	joined := disjoint.New(int(firsts) + len(u.known[1]))
	find := func(n node, seat int) int { return joined.First(int(n.sets[seat] - offsets[seat])) }
	if len(u.players) == 2 {
		for _, n := range layer {
			joined.Join(find(n, 0), find(n, 1))
		}
	}
	sizes := make([]int, firsts)
	for _, n := range layer {
		sizes[find(n, 0)]++
	}
	groups, free := make([][]node, firsts), make([]node, len(layer))
	for i, size := range sizes {
		groups[i], free = free[:0:size], free[size:]
	}
	for _, n := range layer {
		i := find(n, 0)
		groups[i] = append(groups[i], n)
	}
	return slices.DeleteFunc(groups, func(group []node) bool { return len(group) == 0 })
}

// merge sorts nodes, and sums the weights of equal ones.
func merge(nodes []node) []node {
	order := func(a, b node) int {
		return cmp.Or(int(a.sets[0]-b.sets[0]), int(a.sets[1]-b.sets[1]), int(a.state-b.state))
	}
	slices.SortFunc(nodes, order)
	merged := nodes[:1]
	for _, n := range nodes[1:] {
		if last := &merged[len(merged)-1]; order(*last, n) == 0 {
			last.weight += n.weight
		} else {
			merged = append(merged, n)
		}
	}
	return merged
}
