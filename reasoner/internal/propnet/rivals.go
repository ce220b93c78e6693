package propnet

import (
	"maps"
	"math"
	"slices"

	"throng/internal/circuit"
	"throng/reasoner/internal/budget"
)

// Two facts are rivals if they never hold together, like two pieces on one square. The
// proof is by induction: they do not at the start, and no move can add one while the
// other stays or is added too.

// These bound the facts that are compared in pairs, and the pairs that are kept.
const maxRivalFacts, maxRivalries = 2048, 1 << 17

// Rivals returns, for the node of each of these facts, its rivals among them in
// order. It finds none where they would take too much time or memory.
func Rivals(limits budget.Limits, net *circuit.Network, phases []*Phase, facts []circuit.Fact) map[int][]Wire {
	if len(facts) > maxRivalFacts {
		return nil
	}
	// spoils[i] marks the facts that may hold after a move that may add fact i.
	spoils := make([][]bool, len(facts))
	for i := range spoils {
		spoils[i] = make([]bool, len(facts))
	}
	for _, phase := range phases {
		if !findSpoilers(limits, net, phase, facts, spoils) {
			return nil
		}
	}
	rivals, count := map[int][]Wire{}, 0
	for i, a := range facts {
		for j, b := range facts {
			if i != j && !spoils[i][j] && !spoils[j][i] && !(a.Initial && b.Initial) {
				rivals[a.Now.Node()] = append(rivals[a.Now.Node()], b.Now)
			}
		}
		if count += len(rivals[a.Now.Node()]); count > maxRivalries {
			return nil
		}
	}
	return rivals
}

// findSpoilers tries each move of the role that has most in a phase. The others' stay unknown.
func findSpoilers(limits budget.Limits, net *circuit.Network, phase *Phase, facts []circuit.Fact, spoils [][]bool) (finished bool) {
	var moves []circuit.Move
	for _, role := range net.Roles {
		possible := slices.DeleteFunc(slices.Clone(role.Moves), func(m circuit.Move) bool { return !phase.Can(m.Does) })
		if len(possible) > len(moves) {
			moves = possible
		}
	}
	var wires []Wire
	for _, fact := range facts {
		wires = append(wires, fact.Next)
	}
	for _, move := range moves {
		wires = append(wires, move.Legal)
	}
	g := Extract(limits, net, phase, wires)
	next, legal := g.Outputs[:len(facts)], g.Outputs[len(facts):]
	added := make([]Wire, len(facts))
	for i := 0; i < len(facts) && g.Err() == nil; i++ {
		added[i] = g.And(facts[i].Now.Not(), g.whereNot(next[i], facts[i].Now))
	}
	if g.Err() != nil {
		return false
	}
	beside, wires := g.addedBeside(facts, next, added), slices.Concat(next, added)
	for _, byFact := range beside {
		wires = slices.AppendSeq(wires, maps.Values(byFact))
	}
	if g.Err() != nil {
		return false
	}
	c := newCases(g.Nodes, wires)
	for first, work := 0, 0; first < len(moves); first += 64 {
		if work += c.cost; work > maxCaseWork || !g.Work(c.cost) {
			return false
		}
		c.reset()
		for _, move := range moves {
			c.deny(move.Does)
		}
		count := min(64, len(moves)-first)
		for i := range count {
			c.choose(moves[first+i].Does, 1<<i)
			c.assume(legal[first+i], 1<<i)
		}
		c.evaluate()
		for i, w := range added {
			if adding := c.can[w] & (1<<count - 1); adding != 0 {
				for j, stays := range next {
					if both := c.can[stays] & adding; both != 0 && !spoils[i][j] {
						w, known := beside[i][j]
						spoils[i][j] = !known || c.can[w]&both != 0
					}
				}
				work += len(next)
			}
		}
	}
	return true
}

// frameDepth is how far below a fact's next value its frame rule is looked for.
const frameDepth = 4

// addedBeside finds the facts i and j for which one gate decides both whether i is added and whether j
// stays, as where a disc is turned over. It returns a wire for the first, given the second.
func (g *Graph) addedBeside(facts []circuit.Fact, next, added []Wire) []map[int]Wire {
	keeps, beside := map[int][]int{}, make([]map[int]Wire, len(facts))
	for j, w := range next {
		if frame := g.Nodes[w.Node()]; !w.Inverted() && len(frame) == 2 && frame[0] == facts[j].Now {
			keeps[frame[1].Node()] = append(keeps[frame[1].Node()], j)
		}
	}
	work := 0
	var visit func(i, node, depth int)
	visit = func(i, node, depth int) {
		for _, j := range keeps[node] {
			if _, known := beside[i][j]; !known && work < maxBesideWork {
				beside[i][j], work = g.whereNot(added[i], g.Nodes[next[j].Node()][1].Not()), work+maxPeek*maxPeek
			}
		}
		if inputs := g.Nodes[node]; depth > 0 && len(inputs) <= maxPeek && work < maxBesideWork {
			for _, w := range inputs {
				work++
				visit(i, w.Node(), depth-1)
			}
		}
	}
	for i := 0; i < len(added) && len(keeps) > 0; i++ {
		beside[i] = map[int]Wire{}
		visit(i, added[i].Node(), frameDepth)
	}
	return beside
}

// maxBesideWork bounds that search, in wires.
const maxBesideWork = 1 << 19

// whereNot returns a wire that equals w where another is false.
func (g *Graph) whereNot(w, other Wire) Wire {
	return g.replace(w, frameDepth, math.MaxInt, func(upright Wire) Wire {
		if upright.Node() == other.Node() {
			return circuit.False ^ other&1
		}
		return upright
	})
}
