package propnet

import (
	"context"
	"math/rand/v2"
	"slices"
	"testing"

	"throng/internal/circuit"
	"throng/internal/term"
	"throng/reasoner/internal/budget"
	"throng/reasoner/internal/gdl"
	"throng/reasoner/internal/ground"
)

var ample = budget.Limits{Context: context.Background(), Memory: 1 << 30}

// evaluate returns whether each wire is true, given the inputs that are.
func evaluate(nodes [][]Wire, on ...Wire) func(Wire) bool {
	holds := make([]bool, len(nodes))
	for _, w := range on {
		holds[w.Node()] = true
	}
	fails := func(w Wire) bool { return holds[w.Node()] == w.Inverted() }
	for n, inputs := range nodes {
		holds[n] = holds[n] || len(inputs) > 0 && !slices.ContainsFunc(inputs, fails)
	}
	return func(w Wire) bool { return !fails(w) }
}

// subset returns the wires whose bits are set.
func subset(wires []Wire, bits int) (some []Wire) {
	for i, w := range wires {
		if bits>>i&1 == 1 {
			some = append(some, w)
		}
	}
	return some
}

// randomGraph has four facts, and one role with five moves.
func randomGraph(seed uint64) (g *Graph, facts []Wire) {
	g, random := NewGraph(ample, 10, 0), rand.New(rand.NewPCG(seed, 1))
	var wires []Wire
	for n := 1; n < 10; n++ {
		wires = append(wires, circuit.WireOf(n))
	}
	facts, g.Choices = wires[:4:4], [][]Wire{wires[4:9:9]}
	for range 30 {
		inputs := make([]Wire, 2+random.IntN(3))
		for i := range inputs {
			inputs[i] = wires[random.IntN(len(wires))] ^ Wire(random.IntN(2))
		}
		wires = append(wires, g.And(inputs...))
	}
	g.Outputs = wires[len(wires)-6:]
	return g, facts
}

func TestAssumingRivalsKeepsTheOutputsWhereNoTwoHold(t *testing.T) {
	changed := 0
	for seed := range uint64(200) {
		before, facts := randomGraph(seed)
		after := before.AssumeRivals(map[int][]Wire{1: facts[1:3], 2: facts[:1], 3: facts[:1]})
		if after != before {
			changed++
		}
		for state := range 1 << len(facts) {
			for _, move := range before.Choices[0] {
				on := append(subset(facts, state), move)
				want, got := evaluate(before.Nodes, on...), evaluate(after.Nodes, on...)
				for i, w := range before.Outputs {
					if want(w) != got(after.Outputs[i]) && (state&1 == 0 || state&6 == 0) {
						t.Fatalf("seed %d: output %d differs in state %04b", seed, i, state)
					}
				}
			}
		}
	}
	if changed < 30 {
		t.Errorf("only %d graphs changed", changed)
	}
}

func TestEveryPassKeepsTheOutputs(t *testing.T) {
	for _, p := range append([]pass{{"share", (*Graph).Share}, {"finish", (*Graph).Finish}, {"optimise", (*Graph).Optimise}}, round...) {
		changed := 0
		for seed := range uint64(200) {
			before, facts := randomGraph(seed)
			after := before.run(p)
			if after.Size() != before.Size() {
				changed++
			}
			for state := range 1 << len(facts) {
				for _, move := range before.Choices[0] {
					on := append(subset(facts, state), move)
					want, got := evaluate(before.Nodes, on...), evaluate(after.Nodes, on...)
					if !slices.EqualFunc(before.Outputs, after.Outputs, func(a, b Wire) bool { return want(a) == got(b) }) {
						t.Fatalf("%s, seed %d: the outputs differ where %v are true", p.name, seed, on)
					}
				}
			}
		}
		if changed == 0 {
			t.Errorf("%s changed no graph", p.name)
		}
	}
}

func TestEqualGatesAreMadeOnceAndConstantsFold(t *testing.T) {
	g, a, b := NewGraph(ample, 3, 0), circuit.WireOf(1), circuit.WireOf(2)
	if g.And(a, b) != g.And(b, circuit.True, a, b) || g.And(a, a.Not()) != circuit.False || g.Or(a, circuit.False) != a || len(g.Nodes) != 4 {
		t.Errorf("the nodes are %v", g.Nodes)
	}
}

func build(t *testing.T, text string) *circuit.Network {
	t.Helper()
	sheet, err := gdl.Parse("sheet", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	program, err := ground.Ground(ample, sheet.Program)
	if err != nil {
		t.Fatal(err)
	}
	net, err := Build(ample, program)
	if err != nil {
		t.Fatal(err)
	}
	return net
}

func TestACycleDoesNotSupportItself(t *testing.T) {
	const game = `(role r) (legal r a) (legal r b) (<= (next ?m) (does r ?m)) (<= terminal q) (<= p (true a)) (<= q p (true b)) `
	for _, back := range []string{"(<= p q)", "(<= p q s) (<= s q)"} {
		net := build(t, game+back)
		for state := range 4 {
			if ended := evaluate(net.Nodes, subset([]Wire{net.Facts[0].Now, net.Facts[1].Now}, state)...)(net.Terminal); ended != (state == 3) {
				t.Errorf("with %s, terminal is %v in state %02b", back, ended, state)
			}
		}
	}
}

const turns = `(role x) (role o) (init (turn x)) (init lamp) (<= (next lamp) (true lamp))
	(<= (next (turn o)) (true (turn x))) (<= (next (turn x)) (true (turn o)))
	(<= (legal ?r go) (true (turn ?r))) (<= (legal ?r wait) (role ?r) (not (true (turn ?r)))) (<= (legal x grope) (not (true lamp)))`

func TestWhatNeverChangesGetsNoNode(t *testing.T) {
	net := build(t, turns)
	if len(net.Facts) != 2 || !slices.Equal(net.Always, []term.Term{"lamp"}) || len(net.Roles[0].Moves) != 2 {
		t.Errorf("got %+v", net)
	}
}

func TestPhasesKnowWhoseTurnItIs(t *testing.T) {
	net := build(t, turns)
	phases, clock, err := Phases(ample, net)
	if err != nil || len(phases) != 2 || len(clock) != 2 {
		t.Fatalf("got %d phases, the clock %v and %v", len(phases), clock, err)
	}
	for k, phase := range phases {
		for i, role := range net.Roles {
			if goes := phase.Can(role.Moves[0].Does); goes != (i == k) {
				t.Errorf("in phase %d it is %v that %s can go", k, goes, role.Name)
			}
		}
	}
}

func TestAGateThatReadsAnotherAndItsInputsReadsItOnce(t *testing.T) {
	g := NewGraph(ample, 4, 0)
	a, b, c := circuit.WireOf(1), circuit.WireOf(2), circuit.WireOf(3)
	both := g.And(a, b)
	g.Outputs = []Wire{both, g.And(a, b, both, c)}
	if shared := g.Share(); shared.Err() != nil || len(shared.Nodes) != 4+2 {
		t.Errorf("got %d nodes and %v", len(shared.Nodes), shared.Err())
	}
}
