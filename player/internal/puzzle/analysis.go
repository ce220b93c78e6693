package puzzle

import (
	"context"
	"slices"

	"throng/internal/circuit"
	"throng/internal/engine"
	"throng/player/internal/ternary"
)

// latchWork bounds the wires read in the search for latches.
const latchWork = 400_000_000

// analysis is what the circuit shows about a puzzle. Its sets of facts are laid
// out like states. It does not change once findLatches has succeeded.
type analysis struct {
	network *circuit.Network
	role    *circuit.Role
	// goalGates lists the gates that the goals read, in order, and goalFacts their facts.
	goalGates []int
	goalFacts engine.State
	// clock holds the facts that no move affects, such as a step counter.
	clock engine.State
	// relevant holds the facts that can bear on the score or on which moves are legal.
	relevant engine.State
	// essential is relevant without the clock, and without the parts of the game
	// that touch neither the score nor its end.
	essential engine.State
	// Once true, a fact in staysTrue always is; likewise staysFalse. Only goalFacts are tested.
	staysTrue, staysFalse engine.State

	tested, work int
}

func has(facts engine.State, fact int) bool { return facts[fact/64]>>(fact%64)&1 == 1 }
func set(facts engine.State, fact int)      { facts[fact/64] |= 1 << (fact % 64) }

func isEmpty(facts engine.State) bool {
	return !slices.ContainsFunc(facts, func(word uint64) bool { return word != 0 })
}

func analyse(network *circuit.Network) *analysis {
	a := &analysis{network: network, role: &network.Roles[0]}
	a.staysTrue, a.staysFalse = a.noFacts(), a.noFacts()

	var goals, legal []circuit.Wire
	for _, goal := range a.role.Goals {
		goals = append(goals, goal.Holds)
	}
	for _, move := range a.role.Moves {
		legal = append(legal, move.Legal)
	}
	cone := a.reach(goals, nil)
	a.goalGates, a.goalFacts = a.gatesIn(cone), a.factsIn(cone)

	// Across a move, a fact depends on its next value, and a move on being legal.
	causes := map[int]circuit.Wire{}
	for _, fact := range network.Facts {
		causes[fact.Now.Node()] = fact.Next
	}
	for _, move := range a.role.Moves {
		causes[move.Does.Node()] = move.Legal
	}
	outcome := append(goals, network.Terminal)
	a.relevant = a.factsIn(a.reach(slices.Concat(outcome, legal), causes))
	a.essential, a.clock = a.factsIn(a.reach(outcome, causes)), a.factsIn(network.Clock())
	for i, word := range a.clock {
		a.essential[i] &^= word
	}
	return a
}

func (a *analysis) noFacts() engine.State { return make(engine.State, (len(a.network.Facts)+63)/64) }

// reach marks the nodes that some wires depend on, going on from inputs to their causes.
func (a *analysis) reach(wires []circuit.Wire, causes map[int]circuit.Wire) []bool {
	reached := make([]bool, len(a.network.Nodes))
	for stack := slices.Clone(wires); len(stack) > 0; {
		node := stack[len(stack)-1].Node()
		stack = stack[:len(stack)-1]
		if reached[node] {
			continue
		}
		reached[node] = true
		if inputs := a.network.Nodes[node]; len(inputs) > 0 {
			stack = append(stack, inputs...)
		} else if cause, found := causes[node]; found {
			stack = append(stack, cause)
		}
	}
	return reached
}

func (a *analysis) gatesIn(nodes []bool) (gates []int) {
	for node, included := range nodes {
		if included && len(a.network.Nodes[node]) > 0 {
			gates = append(gates, node)
		}
	}
	return gates
}

func (a *analysis) factsIn(nodes []bool) engine.State {
	facts := a.noFacts()
	for i, fact := range a.network.Facts {
		if nodes[fact.Now.Node()] {
			set(facts, i)
		}
	}
	return facts
}

// findLatches fills in staysTrue and staysFalse. It reports false if the context
// ended first, and the next call carries on.
func (a *analysis) findLatches(ctx context.Context) bool {
	var may ternary.Possibilities
	for ; a.tested < len(a.network.Facts) && a.work < latchWork; a.tested++ {
		if ctx.Err() != nil {
			return false
		}
		if !has(a.goalFacts, a.tested) {
			continue
		}
		if may == nil {
			may = ternary.New(a.network, a.role.Moves...)
		}
		fact := a.network.Facts[a.tested]
		gates := a.gatesIn(a.reach([]circuit.Wire{fact.Next}, nil))
		a.work += len(a.network.Nodes)
		if a.persists(may, gates, fact.Now, fact.Next) {
			set(a.staysTrue, a.tested)
		}
		if a.persists(may, gates, fact.Now.Not(), fact.Next.Not()) {
			set(a.staysFalse, a.tested)
		}
	}
	return true
}

// persists reports whether now makes next true under every move, whatever else holds.
func (a *analysis) persists(may ternary.Possibilities, gates []int, now, next circuit.Wire) bool {
	may[now.Not()] = 0
	defer func() { may[now.Not()] = allLanes }()
	for moves := range slices.Chunk(a.role.Moves, 64) {
		for lane, move := range moves {
			may.Fix(move.Does, 1<<lane)
		}
		a.work += may.Propagate(a.network, gates)
		undone := may[next.Not()] & ternary.FirstLanes(len(moves))
		for _, move := range moves {
			may.Fix(move.Does, 0)
		}
		if undone != 0 {
			return false
		}
	}
	return true
}

const allLanes = ^uint64(0)
