package neural

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"throng/internal/engine"
	"throng/internal/term"
	"throng/player/internal/feature"
	"throng/player/internal/rivalry"
)

const testFacts = 128

func near(a, b float32, tolerance float64) bool {
	return math.Abs(float64(a-b)) <= tolerance*(1+math.Abs(float64(b)))
}

func randomState(random *rand.Rand) engine.State {
	return engine.State{random.Uint64() & random.Uint64(), random.Uint64()}
}

// randomNet has three roles, and a symmetry that reverses the inputs and swaps its two players.
func randomNet(random *rand.Rand) *Net {
	inputs := &feature.Set{Names: make([]term.Term, testFacts), Initial: randomState(random), Symmetries: []feature.Symmetry{{Roles: []int{2, 1, 0}}}}
	for i := range testFacts {
		inputs.Symmetries[0].Inputs = append(inputs.Symmetries[0].Inputs, testFacts-1-i)
	}
	return newNet(newShape(inputs, 3, []int{0, 2}, nil), 2*slab, random)
}

// logitPlainly works from the definition, in double precision.
func logitPlainly(n *Net, state engine.State, head row) (logit float64) {
	for i := range head {
		sum := float64(n.bias()[i])
		for fact := range testFacts {
			sum += float64(n.row(fact)[i]) * (float64(state[fact/64]>>(fact%64)&1) - float64(n.inputs.Initial[fact/64]>>(fact%64)&1))
		}
		logit += float64(head[i]) * max(sum, 0) * max(sum, 0)
	}
	return logit
}

func TestOutputsAgreeWithTheDefinition(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	net := randomNet(random)
	net.round()
	var a accumulator
	a.reset(net)
	for round := range 20 {
		parent, mover := randomState(random), round%2
		var children []uint64
		for range 1 + round {
			children = append(children, parent[0]^7, parent[1]^random.Uint64()&random.Uint64())
		}
		a.pivotOn(children)
		values := make([]float32, 3*(1+round))
		a.evaluate(values, children, mover)
		for _, role := range net.players {
			for i, got := range a.logits(children, mover, role) {
				if want := float32(logitPlainly(net, children[2*i:], net.head(mover, role))); !near(got, want, 0.03) || values[3*i+role] != Share(got) {
					t.Fatalf("round %d, role %d: got %g and %g, want %g", round, role, got, values[3*i+role], want)
				}
			}
		}
	}
}

func TestAGamesGradientAgreesWithDifferences(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	net := randomNet(random)
	// With equal estimates at every turn, the targets are known.
	g, leads := &game{}, []float32{discount * discount * otherLambda * otherLambda, discount * otherLambda, 1}
	goals := []float32{1, 0, 0.25}
	type sample struct {
		state engine.State
		head  row
		miss  float64
	}
	var samples []sample
	add := func(state engine.State, head row, target float32) {
		samples = append(samples, sample{state, head, float64(target - Share(float32(logitPlainly(net, state, head))))})
	}
	for i, lead := range leads {
		state, mover := randomState(random), i+1
		g.inputs, g.movers = append(g.inputs, state...), append(g.movers, mover)
		g.best, g.chosen = append(g.best, 0.5, 0.5, 0.5), append(g.chosen, 0.5, 0.5, 0.5)
		for _, role := range net.players {
			target := 0.5 + lead*(goals[role]-0.5)
			add(state, net.head(mover, role), target)
		}
	}
	weighed := func() (sum float64) {
		for _, s := range samples {
			sum += s.miss * logitPlainly(net, s.state, s.head)
		}
		return sum
	}
	p := newLearner(net)
	p.learn(g, goals)
	for r := range net.rows() {
		const step = 1e-3
		i, before := random.IntN(net.width), slices.Clone(net.all)
		net.row(r)[i] += step
		high := weighed()
		net.row(r)[i] -= 2 * step
		want := float32((high - weighed()) / (2 * step))
		if copy(net.all, before); !near(p.gradient.row(r)[i], want, 1e-3) {
			t.Errorf("row %d, unit %d: got %g, want %g", r, i, p.gradient.row(r)[i], want)
		}
	}
}

// The best of many noisy values is too high, and in a long game of trades the net came to expect 100 for both.
func TestOnlyOpposedPlayersLearnFromMovesThatWereNotPlayed(t *testing.T) {
	for opposed, want := range map[bool]float32{false: 0.5, true: 0.9} {
		net := randomNet(rand.New(rand.NewPCG(3, 4)))
		if opposed {
			net.teams = rivalry.Teams{1, 0, -1}
		}
		l, g := newLearner(net), &game{movers: []int{0, 0}, best: slices.Repeat([]float32{0.9}, 6), chosen: slices.Repeat([]float32{0.5}, 6)}
		if l.prepare(g, g.chosen[:3]); !near(l.targets[3], want, 0.01) {
			t.Errorf("opposed is %v: got %v, want %g", opposed, l.targets[3], want)
		}
	}
}

func TestShareIsNearlyLogistic(t *testing.T) {
	for logit := -40.0; logit <= 40; logit += 0.25 {
		if got, want := Share(float32(logit)), 1/(1+math.Exp(-logit)); math.Abs(float64(got)-want) > 0.002 {
			t.Errorf("Share(%g) = %g, want near %g", logit, got, want)
		}
	}
	if got := Share(float32(math.NaN())); !(0 <= got && got <= 1) {
		t.Errorf("Share(NaN) = %g", got)
	}
}

// One input is on in two turns of four, and another is lost for the last.
func TestAStepIsTakenFromTheMeanInput(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	net, gradient, c := randomNet(random), randomNet(random), newCentre(testFacts)
	c.note([]change{3 << 1}, 3)
	c.note([]change{3<<1 | 1, 7<<1 | 1}, 1)
	gradient.bias()[0], gradient.row(3)[0], gradient.row(7)[0], gradient.row(8)[0] = 4, 1, 1, 1
	c.follow(4, 1)
	if c.subtract(gradient); gradient.row(3)[0] != -1 || gradient.row(7)[0] != 2 || gradient.row(8)[0] != 1 {
		t.Errorf("the gradients are %g, %g and %g", gradient.row(3)[0], gradient.row(7)[0], gradient.row(8)[0])
	}
	meanSum := func() float32 { return net.bias()[0] + net.row(3)[0]/2 - net.row(7)[0]/4 }
	before := meanSum()
	c.addToBias(net, 1)
	net.row(3)[0], net.row(7)[0] = 5, 3
	if c.addToBias(net, -1); !near(meanSum(), before, 1e-5) {
		t.Errorf("the mean input's sum went from %g to %g", before, meanSum())
	}
}
