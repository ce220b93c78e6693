package kernel

import (
	"cmp"
	"slices"

	"throng/internal/circuit"
	"throng/internal/engine"
	"throng/reasoner/internal/budget"
	"throng/reasoner/internal/lanes"
	"throng/reasoner/internal/propnet"
)

// manyMoves is the number of a role's moves from which a plane for each costs more
// than following just those that are legal, or played, in some lane.
const manyMoves = 512

// Legality says where Inspect leaves a role's legal moves. If there is no trie,
// each move has a plane, from First on.
type Legality struct {
	First lanes.Plane
	Trie  []TrieNode
}

// A TrieNode tests one plane, and a move is legal where all tests on the way to its
// leaf pass. The first node is the root, which has no test.
type TrieNode struct {
	Test lanes.Plane
	// Its children lie side by side, from First up to End.
	First, End int32
	// Move is engine.NoMove but at a leaf.
	Move engine.Move
}

// maxTrieDepth is more than any node's depth.
const maxTrieDepth = 64

// Inspect writes what tells the legal moves in State, to the planes from End up to end.
func (g *Game) Inspect(limits budget.Limits) (k *lanes.Kernel, roles []Legality, end lanes.Plane, err error) {
	var legal []circuit.Wire
	for _, role := range g.Net.Roles {
		for _, move := range role.Moves {
			legal = append(legal, move.Legal)
		}
	}
	graph := propnet.Extract(limits, g.Net, nil, append(legal, g.Net.Terminal))
	if graph.Err() != nil {
		return nil, nil, 0, graph.Err()
	}
	terminal := graph.Outputs[len(legal)]
	legal, graph.Outputs = graph.Outputs, nil
	for _, role := range g.Net.Roles {
		legality, wires := Legality{First: g.End + lanes.Plane(len(graph.Outputs))}, legal[:len(role.Moves)]
		if len(wires) >= manyMoves {
			tooLong := func(product []int) bool { return len(product) >= maxTrieDepth }
			if p := newProducts(graph, wires, nil); p != nil && !slices.ContainsFunc(p.ofMove, tooLong) {
				legality.Trie, wires = p.trie(graph, legality.First), p.wires(graph, slices.Clone)
			}
		}
		roles, legal, graph.Outputs = append(roles, legality), legal[len(role.Moves):], append(graph.Outputs, wires...)
	}
	planes := planesFrom(g.End, len(graph.Outputs))
	if end = g.End + lanes.Plane(len(planes)); g.InspectEnds {
		graph.Outputs, planes = append(graph.Outputs, terminal), append(planes, g.Terminal)
	}
	k, err = g.write(limits, graph, planes...)
	return k, roles, end, err
}

// trie arranges the products for atoms that lie in planes from first on. Most facts
// are false, so the atoms that need one go first, and then those that most moves share.
func (p *products) trie(graph *propnet.Graph, first lanes.Plane) (nodes []TrieNode) {
	isFact := func(w circuit.Wire) bool { return !w.Inverted() && w.Node() < graph.Inputs() }
	ranks := make([]int, len(p.atoms))
	for i, a := range p.atoms {
		if ranks[i] = a.moves; slices.ContainsFunc(a.conditions, isFact) {
			ranks[i] += len(p.ofMove)
		}
	}
	paths, moves := make([][]lanes.Plane, len(p.ofMove)), make([]engine.Move, len(p.ofMove))
	for move, product := range p.ofMove {
		for _, a := range slices.SortedStableFunc(slices.Values(product), func(a, b int) int { return cmp.Compare(ranks[b], ranks[a]) }) {
			paths[move] = append(paths[move], first+lanes.Plane(a))
		}
		moves[move] = engine.Move(move)
	}
	slices.SortStableFunc(moves, func(a, b engine.Move) int { return slices.Compare(paths[a], paths[b]) })

	// branch makes the children of a node, given the moves below it. Their paths agree up to this depth.
	var branch func(node int, moves []engine.Move, depth int)
	branch = func(node int, moves []engine.Move, depth int) {
		var below [][]engine.Move
		start := len(nodes)
		for len(moves) > 0 {
			path, count := paths[moves[0]], 1
			child := TrieNode{Test: path[depth], Move: moves[0]}
			if len(path) > depth+1 {
				child.Move = engine.NoMove
				for count < len(moves) && paths[moves[count]][depth] == child.Test {
					count++
				}
			}
			nodes, below, moves = append(nodes, child), append(below, moves[:count]), moves[count:]
		}
		nodes[node].First, nodes[node].End = int32(start), int32(len(nodes))
		for i, moves := range below {
			if nodes[start+i].Move == engine.NoMove {
				branch(start+i, moves, depth+1)
			}
		}
	}
	nodes = []TrieNode{{Move: engine.NoMove}}
	branch(0, moves, 0)
	return nodes
}
