package kernel

import (
	"math/rand/v2"
	"testing"

	"throng/internal/circuit"
	"throng/reasoner/internal/lanes"
	"throng/reasoner/internal/propnet"
)

func TestALazyEndingEqualsPlainGatesAndSpoilsNoOthers(t *testing.T) {
	const facts = 14
	shared, skipped, ended := 0, 0, 0
	for seed := range uint64(200) {
		random, b := rand.New(rand.NewPCG(seed, 6)), newBench()
		graph, updates := randomUpdates(random, facts)
		stuck := graph.And(circuit.WireOf(1), updates[0].next)
		wires := &stepWires{
			terminal: graph.Or(graph.And(stuck, updates[1].next, updates[2].next.Not()), updates[3].next&-circuit.Wire(seed%2)),
			censuses: []census{{columns: []circuit.Wire{stuck}}}, updates: updates[4:],
		}
		graph.Outputs = propnet.Outputs(wires.each).List()
		e := findLazyEnding(graph, wires, facts, 1)
		if e == nil {
			continue
		}
		shared += len(e.shared)
		_, planes := b.number(1<<facts - 1)
		_, running := b.input()
		l := newLowering(b.Kernel, graph, nil)
		l.input = func(node int) lanes.Bit { return l.Read(planes[node-1]) }
		e.write(l, planes[0], running, &b.planes)
		var results []lanes.Plane
		for _, w := range graph.Outputs {
			results, b.planes = append(results, b.planes), b.planes+1
			l.Write(results[len(results)-1], l.bit(w))
		}
		run := b.compile(t)
		for range 4 {
			possible, states := random.Int()|random.Int(), make([]int, benchLanes)
			for lane := range states {
				states[lane] = random.IntN(1<<facts) & possible
			}
			skipped += 1 - possible&1
			b.set(planes, func(lane int) int { return states[lane] })
			b.set([]lanes.Plane{running}, func(int) int { return 1 })
			run()
			for lane, state := range states[:24] {
				isTrue := func(node int) bool { return state>>(node-1)&1 == 1 }
				if holds(graph, circuit.WireOf(e.node), isTrue) {
					ended++
				}
				for i, w := range graph.Outputs {
					if b.at(results[i], lane) != holds(graph, w, isTrue) {
						t.Fatalf("seed %d, lane %d: output %d is wrong", seed, lane, i)
					}
				}
			}
		}
	}
	if min(shared, skipped, ended) < 30 {
		t.Errorf("only %d gates were shared, %d blocks skipped and %d games ended", shared, skipped, ended)
	}
}
