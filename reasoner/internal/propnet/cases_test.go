package propnet

import (
	"math/rand/v2"
	"slices"
	"testing"

	"throng/internal/circuit"
)

// randomActions returns a game of two roles, whose moves ask for a fact, and add one and
// delete some, now and then only on a condition.
func randomActions(random *rand.Rand) *circuit.Network {
	const facts = 6
	net := &circuit.Network{Facts: make([]circuit.Fact, facts), Roles: make([]circuit.Role, 2)}
	counts := []int{2 + random.IntN(4), 1 + random.IntN(2)}
	g, input := NewGraph(ample, 1+facts+counts[0]+counts[1], 0), 1+facts
	sometimes := func() Wire {
		if random.IntN(5) > 0 {
			return circuit.True
		}
		return circuit.WireOf(1+random.IntN(facts)) ^ Wire(random.IntN(2))
	}
	var adds, deletes [facts][]Wire
	for role, count := range counts {
		for i := range count {
			move := circuit.Move{Does: circuit.WireOf(input), Legal: circuit.True}
			if from, to := random.IntN(facts), random.IntN(facts); role == 0 || i > 0 {
				move.Legal = g.And(circuit.WireOf(1+from), sometimes())
				adds[to] = append(adds[to], g.And(move.Does, sometimes()))
				for f := range facts {
					if f == from || random.IntN(2) == 0 {
						deletes[f] = append(deletes[f], g.And(move.Does, sometimes()))
					}
				}
			}
			net.Roles[role].Moves, input = append(net.Roles[role].Moves, move), input+1
		}
	}
	for f := range facts {
		now := circuit.WireOf(1 + f)
		net.Facts[f] = circuit.Fact{Initial: f == 0 || random.IntN(8) == 0, Now: now, Next: g.Or(append(adds[f], g.And(now, g.Or(deletes[f]...).Not()))...)}
	}
	if from, to := &net.Facts[0], &net.Facts[1]; random.IntN(4) == 0 {
		// One fact turns into another, on a condition that may or may not be the same for both.
		turns := g.And(circuit.WireOf(3+random.IntN(facts-2)), sometimes(), net.Roles[0].Moves[0].Does.Not())
		from.Next, to.Next = g.And(from.Now, turns.Not()), g.Or(to.Now, g.And(from.Now, turns^Wire(random.IntN(4)/3)))
	}
	net.Nodes = g.Nodes
	return net
}

// reachableStates tries every legal joint move. A state has a bit for each fact's node.
func reachableStates(net *circuit.Network) []int {
	stateWhere := func(isTrue func(circuit.Fact) bool) (state int) {
		for _, fact := range net.Facts {
			if isTrue(fact) {
				state |= 1 << fact.Now.Node()
			}
		}
		return state
	}
	states := []int{stateWhere(func(f circuit.Fact) bool { return f.Initial })}
	for i := 0; i < len(states); i++ {
		for _, a := range net.Roles[0].Moves {
			for _, b := range net.Roles[1].Moves {
				on := []Wire{a.Does, b.Does}
				for _, fact := range net.Facts {
					if states[i]>>fact.Now.Node()&1 == 1 {
						on = append(on, fact.Now)
					}
				}
				holds := evaluate(net.Nodes, on...)
				next := stateWhere(func(f circuit.Fact) bool { return holds(f.Next) })
				if holds(a.Legal) && holds(b.Legal) && !slices.Contains(states, next) {
					states = append(states, next)
				}
			}
		}
	}
	return states
}

func TestWhatCasesProveHoldsInEveryReachableState(t *testing.T) {
	rivalries, unreached := 0, 0
	for seed := range uint64(2000) {
		net := randomActions(rand.New(rand.NewPCG(seed, 0)))
		states := reachableStates(net)
		occurs := func(a, b int) bool {
			return slices.ContainsFunc(states, func(state int) bool { return state>>a&(state>>b)&1 == 1 })
		}
		phases, _, err := Phases(ample, net)
		if err != nil {
			t.Fatal(err)
		}
		for node, rivals := range Rivals(ample, net, phases, net.Facts) {
			for _, rival := range rivals {
				if occurs(node, rival.Node()) {
					t.Fatalf("seed %d: the rivals %d and %d hold together", seed, node, rival.Node())
				} else if occurs(node, node) && occurs(rival.Node(), rival.Node()) {
					rivalries++
				}
			}
		}
		var places []*circuit.Fact
		for i := range net.Facts {
			places = append(places, &net.Facts[i])
		}
		for _, place := range unreachedOf(ample.Meter(1), net, places) {
			if node := place.Now.Node(); occurs(node, node) {
				t.Fatalf("seed %d: fact %d is reached", seed, node)
			} else if phases[0].Can(place.Now) {
				unreached++
			}
		}
	}
	if rivalries < 100 || unreached < 20 {
		t.Errorf("only %d rivalries and %d unreached facts were worth proving", rivalries, unreached)
	}
}
