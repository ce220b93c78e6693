package kernel

import (
	"slices"

	"throng/internal/circuit"
	"throng/reasoner/internal/budget"
	"throng/reasoner/internal/propnet"
)

// Game makes the kernels of one network.
type Game struct {
	*Layout
	Net    *circuit.Network
	Phases []*propnet.Phase
	// Clock lists the facts that tell the phases apart.
	Clock []int
	// Rivals lists, for the nodes of some facts, those that never hold with them.
	Rivals map[int][]circuit.Wire
	// InspectEnds says that Inspect writes Terminal too, since a kernel for that alone would take too long to make.
	InspectEnds bool
	// Large says that a role's moves times the gates are over largeGame.
	Large bool
	// scored marks the nodes that goals depend on, and relevant those that can
	// ever affect a playout.
	scored, relevant []bool
	code             code
	// opening is nil if the game is too small or too large for guards.
	opening *propnet.Phase
}

// NewGame analyses a network.
func NewGame(limits budget.Limits, net *circuit.Network) (g *Game, err error) {
	g = &Game{Layout: NewLayout(net), Net: net, relevant: net.Relevant(true)}
	g.scored = circuit.Support(net.Nodes, g.goalWires())
	g.InspectEnds = countWires(net.Nodes, circuit.Support(net.Nodes, []circuit.Wire{net.Terminal})) > hugeCircuit
	gates := propnet.Size(net)
	g.Large = slices.ContainsFunc(net.Roles, func(r circuit.Role) bool { return len(r.Moves)*gates > largeGame })
	if g.Phases, g.Clock, err = propnet.Phases(limits, net); err == nil {
		g.findRivals(limits)
		if len(net.Facts) >= minBlock && len(net.Nodes) <= hugeCircuit {
			g.opening = propnet.Opening(limits, net, openingSteps)
		}
	}
	return g, err
}

// hugeCircuit is the number of wires above which compiling has no time for extras.
const hugeCircuit = 300_000

const largeGame = 1 << 21

// countWires counts the inputs of the marked gates.
func countWires(nodes [][]circuit.Wire, marked []bool) (count int) {
	for n, inputs := range nodes {
		if marked[n] {
			count += len(inputs)
		}
	}
	return count
}

// minRivalMoves is how many moves a role needs for counting fewer of them to repay the proof.
const minRivalMoves = 64

func (g *Game) findRivals(limits budget.Limits) {
	var legal []circuit.Wire
	for _, role := range g.Net.Roles {
		for i := 0; len(role.Moves) >= minRivalMoves && i < len(role.Moves); i++ {
			legal = append(legal, role.Moves[i].Legal)
		}
	}
	read := circuit.Support(g.Net.Nodes, legal)
	facts := slices.DeleteFunc(slices.Clone(g.Net.Facts), func(f circuit.Fact) bool { return !read[f.Now.Node()] })
	if len(facts) > 1 && countWires(g.Net.Nodes, read) <= hugeCircuit {
		g.Rivals = propnet.Rivals(limits, g.Net, g.Phases, facts)
		g.code = g.findCode(read)
	}
}

// keptUp reports whether no phase is certain of a fact.
func (g *Game) keptUp(fact circuit.Wire) bool {
	return !slices.ContainsFunc(g.Phases, func(p *propnet.Phase) bool { return p.Simplify(fact) != fact })
}

func (g *Game) goalWires() (wires []circuit.Wire) {
	for _, role := range g.Net.Roles {
		for _, goal := range role.Goals {
			wires = append(wires, goal.Holds)
		}
	}
	return wires
}
