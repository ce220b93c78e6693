package lanes_test

import (
	"flag"
	"math/rand/v2"
	"slices"
	"testing"

	"throng/games"
	"throng/reasoner/internal/budget"
	"throng/reasoner/internal/gdl"
	"throng/reasoner/internal/ground"
	"throng/reasoner/internal/kernel"
	"throng/reasoner/internal/lanes"
	"throng/reasoner/internal/propnet"
)

// This checks AVX-512 code for whole games on any CPU. Sheets named after the
// flags take the place of the embedded games.
func TestEmulatedAVX512MatchesTheInterpreterOnGames(t *testing.T) {
	names := flag.Args()
	if len(names) == 0 {
		names = games.Names()
	}
	for _, name := range names {
		t.Run(name, func(t *testing.T) {
			limits := budget.Limits{Context: t.Context(), Memory: 2 << 30}
			g := kernelsOf(t, limits, name)
			for phase := range g.Phases {
				step := must(g.Step(limits, phase, false))(t)
				t.Log("instructions in a step:", compare(t, step.Kernel, step.End))
			}
			inspect, _, end, err := g.Inspect(limits)
			compare(t, must(inspect, err)(t), end)
			apply, _, end, err := g.Apply(limits)
			compare(t, must(apply, err)(t), end)
			compare(t, must(g.Ended(limits))(t), g.End)
			compare(t, must(g.Score(limits))(t), g.End)
			compare(t, must(g.Restart(limits))(t), g.End)
		})
	}
}

func kernelsOf(t *testing.T, limits budget.Limits, game string) *kernel.Game {
	name, text, err := games.Read(t.Context(), game)
	if err != nil {
		t.Fatal(err)
	}
	program := must(ground.Ground(limits, must(gdl.Parse(name, text))(t).Program))(t)
	return must(kernel.NewGame(limits, must(propnet.Optimise(limits, must(propnet.Build(limits, program))(t)))(t)))(t)
}

func compare(t *testing.T, k *lanes.Kernel, end lanes.Plane) (instructions int) {
	program, words := must(lanes.Portable.Compile(k, end))(t), lanes.Portable.Words
	want, random := lanes.Portable.NewMemory(program.Planes), rand.New(rand.NewPCG(1, 2))
	for i := int(lanes.FirstPlane) * words; i < len(want); i++ {
		// Sparser words give states that are not yet over.
		want[i] = random.Uint64()
		for range i % words / 2 {
			want[i] &= random.Uint64()
		}
	}
	got, instructions := lanes.EmulateAVX512(t, k, end, want[:int(end)*words])
	if program.Run(want); !slices.Equal(got[:int(end)*words], want[:int(end)*words]) {
		t.Error("the results differ")
	}
	return instructions
}

func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}
