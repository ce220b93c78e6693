package kernel

import (
	"math/rand/v2"
	"testing"

	"throng/internal/circuit"
	"throng/reasoner/internal/lanes"
	"throng/reasoner/internal/propnet"
)

// randomUpdates returns a graph whose outputs are its facts' next values. Many have a frame rule.
func randomUpdates(random *rand.Rand, facts int) (*propnet.Graph, []update) {
	graph := propnet.NewGraph(ample, 1+facts, 0)
	var shared []circuit.Wire
	for fact := range facts {
		shared = append(shared, circuit.WireOf(1+fact))
	}
	var wire func(depth int) circuit.Wire
	wire = func(depth int) circuit.Wire {
		w := shared[random.IntN(len(shared))]
		if depth > 0 && random.IntN(3) > 0 {
			w = graph.And(shared[random.IntN(4)], wire(depth-1), wire(depth-1))
			if random.IntN(2) == 0 {
				w = graph.Or(w, wire(depth-1))
			}
			if random.IntN(4) == 0 {
				shared = append(shared, w)
			}
		}
		return w ^ circuit.Wire(random.IntN(4)/3)
	}
	var updates []update
	for fact := range facts {
		next := wire(3)
		if random.IntN(4) > 0 {
			stays := []circuit.Wire{shared[fact], wire(1).Not(), wire(1).Not()}[:1+random.IntN(3)]
			next = graph.Or(graph.And(stays...), graph.And(shared[random.IntN(4)], next), graph.And(shared[random.IntN(4)], wire(1)))
		}
		graph.Outputs, updates = append(graph.Outputs, next), append(updates, update{fact, next})
	}
	return graph, updates
}

// Any wire may be taken for a guard, since that only ever costs time.
func TestBlocksUpdateFactsAsPlainGatesDo(t *testing.T) {
	const facts = 14
	sums, levels, clears, sets, joined := 0, 0, 0, 0, 0
	for seed := range uint64(200) {
		random, b := rand.New(rand.NewPCG(seed, 5)), newBench()
		graph, updates := randomUpdates(random, facts)
		_, planes := b.number(1<<facts - 1)
		moving, movingPlane := b.input()
		l := newLowering(b.Kernel, graph, func(node int) lanes.Bit { return b.Read(planes[node-1]) })
		l.bit(circuit.WireOf(random.IntN(len(graph.Nodes))))
		late := make([]bool, 2*len(graph.Nodes))
		for w := range late {
			late[w] = w < 10 || w%2 == 1 && w < 2*graph.Inputs() || w >= 2*graph.Inputs() && random.IntN(2) > 0
		}
		plan := newGuards(l, updates, late, facts, 1+random.IntN(30))
		if sums, clears, sets = sums+len(plan.sums), clears+len(plan.clears), sets+len(plan.sets); len(plan.sums) > 0 {
			levels = max(levels, plan.sums[len(plan.sums)-1].level)
		}
		for i := range plan.sums {
			if group := alike(plan.sums[i:]); len(group) > 1 && group[0].level == group[1].level {
				joined++
			}
		}
		b.planes = plan.writeBlocks(l, planes[0], b.planes, moving, func(updates []update, moving lanes.Bit) {
			for _, u := range updates {
				l.Write(planes[u.fact], l.Mux(moving, l.bit(u.next), l.Read(planes[u.fact])))
			}
		})
		run := b.compile(t)
		for range 4 {
			// Some facts are false in every lane.
			possible, states := random.Int()|random.Int(), make([]int, benchLanes)
			for lane := range states {
				states[lane] = random.IntN(1<<facts) & possible
			}
			b.set(planes, func(lane int) int { return states[lane] })
			b.set([]lanes.Plane{movingPlane}, func(lane int) int { return min(lane%4, 1) })
			run()
			for lane, state := range states[:24] {
				for fact, u := range updates {
					want := state>>fact&1 == 1
					if lane%4 > 0 {
						want = holds(graph, u.next, func(node int) bool { return state>>(node-1)&1 == 1 })
					}
					if b.at(planes[fact], lane) != want {
						t.Fatalf("seed %d, lane %d: fact %d is not %v", seed, lane, fact, want)
					}
				}
			}
		}
	}
	if min(sums, clears, sets) < 50 || levels < 3 || joined < 3 {
		t.Errorf("only %d blocks sum, in %d levels, %d clear and %d set; %d are joined", sums, levels, clears, sets, joined)
	}
}
