package kernel

import (
	"cmp"
	"encoding/binary"
	"maps"
	"slices"

	"throng/internal/circuit"
	"throng/reasoner/internal/propnet"
)

// products writes the legality of each of a role's moves as a conjunction of
// atoms. An atom joins the conditions that always occur together.
type products struct {
	denials
	ofMove [][]int
	atoms  []atom
	// gates is what it takes to get from the atoms to a wire for each move.
	gates int
	// size is the length of all the products.
	size int
	// wins holds the wires that the last atoms stand for; see narrow.
	wins []circuit.Wire
}

type atom struct {
	conditions []circuit.Wire
	moves      int
	// rivals cannot hold while it does.
	rivals []int
	// needers is for firstFit, which leaves it empty.
	needers []int
}

// These bound the conditions of all moves together, and the work of factoring them,
// which grows as the square of a product's length.
const maxConditions, maxFactoring = 1 << 20, 1 << 20

// newProducts is given the rivals of facts. It returns nil if the products are too many or too long.
func newProducts(graph *propnet.Graph, legal []circuit.Wire, rivals map[int][]circuit.Wire) *products {
	opens := func(w circuit.Wire) bool { return !w.Inverted() && w.Node() >= graph.Inputs() }
	needers, mentions := map[circuit.Wire][]int32{}, 0
	for move, w := range legal {
		for todo := []circuit.Wire{w}; len(todo) > 0; todo = todo[1:] {
			if list := needers[todo[0]]; len(list) == 0 || list[len(list)-1] != int32(move) {
				if needers[todo[0]] = append(list, int32(move)); opens(todo[0]) {
					todo = append(todo, graph.Nodes[todo[0].Node()]...)
				}
			}
			if mentions++; mentions > maxConditions {
				return nil
			}
		}
	}

	p := &products{denials: denials{graph, rivals}, ofMove: make([][]int, len(legal))}
	atomOf, byNeeders, contraries := map[circuit.Wire]int{}, map[string]int{}, p.contraries()
	for _, w := range slices.Sorted(maps.Keys(needers)) {
		if opens(w) {
			p.gates += len(graph.Nodes[w.Node()]) - 1
			// Its inputs stand for it, unless it has a rival.
			if needers[w.Not()] == nil {
				continue
			}
		}
		key := keyOf(needers[w])
		a, known := byNeeders[key]
		if !known {
			a, byNeeders[key] = len(p.atoms), len(p.atoms)
			p.atoms, p.size = append(p.atoms, atom{moves: len(needers[w])}), p.size+len(needers[w])
			for _, move := range needers[w] {
				p.ofMove[move] = append(p.ofMove[move], a)
			}
		}
		if atomOf[w] = a; !opens(w) {
			p.atoms[a].conditions = append(p.atoms[a].conditions, w)
		}
		for _, other := range contraries(w) {
			if b, seen := atomOf[other]; seen {
				p.atoms[a].rivals, p.atoms[b].rivals = append(p.atoms[a].rivals, b), append(p.atoms[b].rivals, a)
			}
		}
	}
	factoring := 0
	for _, product := range p.ofMove {
		if factoring += len(product) * len(product); factoring > maxFactoring {
			return nil
		}
	}
	for i, a := range p.atoms {
		slices.Sort(a.rivals)
		p.atoms[i].rivals = slices.Compact(a.rivals)
		p.gates -= max(len(a.conditions)-1, 0)
	}
	return p
}

// wires builds the atoms in a graph, given its wires for their conditions.
func (p *products) wires(graph *propnet.Graph, images func([]circuit.Wire) []circuit.Wire) (atoms []circuit.Wire) {
	for _, a := range p.atoms[:len(p.atoms)-len(p.wins)] {
		atoms = append(atoms, graph.And(images(a.conditions)...))
	}
	return atoms
}

// of returns the products of some moves.
func (p *products) of(cells []Cell) [][]int {
	needs := make([][]int, len(cells))
	for i, cell := range cells {
		needs[i] = p.ofMove[cell.Move]
	}
	return needs
}

// maxFactored bounds a row, since exclusive may compare every two of its moves.
const maxFactored = 256

// exclusive groups products of which at most one can hold, such as those of the
// moves that slide to one square from one direction. It returns their indexes.
func (p *products) exclusive(all [][]int) [][]int {
	// Like moves go in a like order in every row, so that rows can share gates.
	moves, rarest := make([]int, len(all)), make([]int, len(all))
	for i, product := range all {
		moves[i], rarest[i] = i, len(p.ofMove)
		for _, a := range product {
			rarest[i] = min(rarest[i], p.atoms[a].moves)
		}
	}
	slices.SortStableFunc(moves, func(a, b int) int { return cmp.Or(len(all[b])-len(all[a]), rarest[b]-rarest[a]) })
	return p.firstFit(all, moves)
}

// fewestExclusive goes on to take the products again group by group, which never makes more groups and may make fewer.
func (p *products) fewestExclusive(all [][]int) (groups [][]int) {
	for groups = p.exclusive(all); len(groups) < len(all); {
		again := slices.Clone(groups)
		slices.Reverse(again)
		if again = p.firstFit(all, slices.Concat(again...)); len(again) == len(groups) {
			break
		}
		groups = again
	}
	return groups
}

// firstFit puts each of some products in turn into the first group that it can join.
func (p *products) firstFit(all [][]int, moves []int) (groups [][]int) {
	defer func() {
		for _, product := range all {
			for _, a := range product {
				p.atoms[a].needers = p.atoms[a].needers[:0]
			}
		}
	}()
	groupOf, metBy, met := make([]int, len(moves)), make([]int, len(moves)), make([]int, len(moves))
	for i, move := range moves {
		clear(met[:len(groups)])
		groupOf[i] = len(groups)
		for _, a := range all[move] {
			for _, rival := range p.atoms[a].rivals {
				for _, earlier := range p.atoms[rival].needers {
					if metBy[earlier] == i {
						continue
					}
					group := groupOf[earlier]
					if metBy[earlier], met[group] = i, met[group]+1; met[group] == len(groups[group]) {
						groupOf[i] = min(groupOf[i], group)
					}
				}
			}
		}
		if groupOf[i] == len(groups) {
			groups = append(groups, nil)
		}
		groups[groupOf[i]] = append(groups[groupOf[i]], move)
		for _, a := range all[move] {
			p.atoms[a].needers = append(p.atoms[a].needers, i)
		}
	}
	return groups
}

// keyOf lets a list be the key of a map.
func keyOf[T ~int32 | ~uint16](list []T) string {
	key := make([]byte, 0, 4*len(list))
	for _, item := range list {
		key = binary.LittleEndian.AppendUint32(key, uint32(item))
	}
	return string(key)
}
