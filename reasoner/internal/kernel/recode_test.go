package kernel

import (
	"math/rand/v2"
	"slices"
	"testing"

	"throng/internal/circuit"
)

// randomCode has alphabets among the first facts, with the planes that suit some random sets.
func randomCode(t *testing.T, random *rand.Rand) (c code, alphabets []*alphabet) {
	c = code{}
	for facts := random.Perm(12); len(facts) > 1; {
		a := &alphabet{facts: facts[:min(len(facts), 2+random.IntN(maxLetters-1))]}
		facts = facts[len(a.facts):]
		fixed, asked := letters(1)<<random.IntN(2*len(a.facts)), []letters{a.all() &^ noLetter, a.all() &^ noLetter}
		for range random.IntN(6) {
			asked = append(asked, letters(1+random.IntN(1<<len(a.facts)-1)))
		}
		if a.planes = chooseSets(len(a.facts), fixed, asked); a.planes == nil {
			continue
		}
		for i, fact := range a.facts {
			if c[1+fact] = a; fixed == 1<<i && a.planes[i] != fixed {
				t.Fatalf("fact %d has lost its plane in %b", i, a.planes)
			}
		}
		alphabets = append(alphabets, a)
	}
	return c, alphabets
}

func TestRecodedUpdatesAgreeWithThoseOfTheFacts(t *testing.T) {
	const facts = 14
	recoded, unused := 0, 0
	for seed := range uint64(150) {
		random := rand.New(rand.NewPCG(seed, 7))
		c, alphabets := randomCode(t, random)
		plain, updates := randomUpdates(random, facts)
		coded := c.encode(plain, updates)
		recoded, unused, plain.Outputs = recoded+len(alphabets), unused+len(updates)-len(coded), nil
		for _, u := range coded {
			plain.Outputs = append(plain.Outputs, u.next)
		}
		graph := c.decode(plain)
		for range 12 {
			state, noise := random.Int(), random.Int()
			for _, a := range alphabets {
				for _, fact := range a.facts {
					state &^= 1 << fact
				}
				if i := random.IntN(len(a.facts) + 1); i < len(a.facts) {
					state |= 1 << a.facts[i]
				}
			}
			isTrue := func(fact int) bool { return state>>fact&1 == 1 }
			inPlane := func(node int) bool {
				held := c.held(node - 1)
				return slices.ContainsFunc(held, isTrue) || held == nil && noise>>node&1 == 1
			}
			for i, u := range coded {
				want := slices.ContainsFunc(c.held(u.fact), func(fact int) bool {
					return holds(plain, updates[fact].next, func(node int) bool { return isTrue(node - 1) })
				})
				if holds(graph, graph.Outputs[i], inPlane) != want {
					t.Fatalf("seed %d: the plane of fact %d is not %v", seed, u.fact, want)
				}
			}
			w := circuit.WireOf(1+random.IntN(facts)) ^ circuit.Wire(random.IntN(2))
			denied := slices.ContainsFunc(c.contrary([]circuit.Wire{w}), func(product []circuit.Wire) bool {
				return !slices.ContainsFunc(product, func(w circuit.Wire) bool { return inPlane(w.Node()) == w.Inverted() })
			})
			if denied != (isTrue(w.Node()-1) == w.Inverted()) {
				t.Fatalf("seed %d: the contrary of wire %d is %v", seed, w, denied)
			}
		}
	}
	if recoded < 100 || unused < 50 {
		t.Errorf("only %d alphabets were recoded, which spared %d planes", recoded, unused)
	}
}
