package machine

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"throng/internal/circuit"
	"throng/internal/engine"
	"throng/internal/term"
	"throng/reasoner/internal/budget"
	"throng/reasoner/internal/lanes"
)

// flippers is a game in which each move of two roles flips a few facts. It returns those too.
func flippers(random *rand.Rand, facts, moves int) (net *circuit.Network, flips [2][][]int) {
	net = &circuit.Network{Nodes: make([][]circuit.Wire, 1+facts+2*moves), Roles: make([]circuit.Role, 2)}
	and := func(wires ...circuit.Wire) circuit.Wire {
		net.Nodes = append(net.Nodes, wires)
		return circuit.WireOf(len(net.Nodes) - 1)
	}
	unless := slices.Repeat([][]circuit.Wire{{circuit.True}}, facts)
	for role := range net.Roles {
		for move := range moves {
			does := circuit.WireOf(1 + facts + role*moves + move)
			net.Roles[role].Moves = append(net.Roles[role].Moves, circuit.Move{Does: does, Legal: circuit.True})
			flips[role] = append(flips[role], random.Perm(facts)[:random.IntN(min(facts, 9))])
			for _, fact := range flips[role][move] {
				unless[fact] = append(slices.Clip(unless[fact]), does.Not())
			}
		}
	}
	for fact := range facts {
		now, stays := circuit.WireOf(1+fact), and(unless[fact]...)
		next := and(and(now, stays).Not(), and(now.Not(), stays.Not()).Not()).Not()
		net.Facts = append(net.Facts, circuit.Fact{Term: term.Term(fmt.Sprint(fact)), Now: now, Next: next})
	}
	return net, flips
}

func TestLanesKeepTheirOwnFactsAndMoves(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, size := range [][2]int{{5, 3}, {128, 40}, {200, 600}, {1100, 520}, {2100, 9}} {
		facts, moves := size[0], size[1]
		net, flips := flippers(random, facts, moves)
		// These are a run of facts that starts within a chunk, and then their inverses.
		var wires []circuit.Wire
		for i := 3; i < 2*facts; i++ {
			wires = append(wires, circuit.WireOf(1+i%facts)^circuit.Wire(i/facts))
		}
		for _, backend := range lanes.Backends {
			if backend.Usable() != nil {
				continue
			}
			e, err := New(budget.Limits{Context: t.Context(), Memory: 1 << 30}, net, backend)
			if err != nil {
				t.Fatal(err)
			}
			read, err := e.NewReader(t.Context(), net.Nodes, wires)
			if err != nil {
				t.Fatal(err)
			}
			b := e.NewBatch(1)
			for _, count := range []int{b.Lanes(), 1, 9, 64, 65, b.Lanes() - 3, 1 + random.IntN(b.Lanes())} {
				var states []engine.State
				var joints []engine.Move
				var want, wantRead []uint64
				state := e.emptyState()
				for range count {
					if random.IntN(3) == 0 {
						state = slices.Clone(state)
						setBit(state, random.IntN(facts))
					}
					first, second := random.IntN(moves), random.IntN(moves)
					states, joints = append(states, state), append(joints, engine.Move(first), engine.Move(second))
					after, values := slices.Clone(state), make([]uint64, wordsFor(len(wires)))
					for _, fact := range slices.Compact(slices.Sorted(slices.Values(slices.Concat(flips[0][first], flips[1][second])))) {
						after[fact/64] ^= 1 << (fact % 64)
					}
					for i, w := range wires {
						if hasBit(after, w.Node()-1) != w.Inverted() {
							setBit(values, i)
						}
					}
					want, wantRead = append(want, after...), append(wantRead, values...)
				}
				b.Load(states)
				if !slices.Equal(b.States(nil), slices.Concat(states...)) {
					t.Fatalf("%s loads %d states of %d facts wrongly", backend.Name, count, facts)
				}
				if b.Apply(joints); !slices.Equal(b.States(nil), want) || !slices.Equal(read(b, nil), wantRead) {
					t.Fatalf("%s is wrong after moves in %d states of %d facts", backend.Name, count, facts)
				}
			}
			e.Close()
		}
	}
}
