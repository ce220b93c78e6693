package neural

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// exercise runs every routine on seeded rows, and returns all their numbers.
func exercise(seed uint64, width int) []float32 {
	random := rand.New(rand.NewPCG(seed, 0))
	t := newTable(20, width)
	for i := range t.all {
		if t.all[i] = random.Float32() - 0.5; i/width == 19 {
			t.all[i] += 0.6 // mean squares are positive
		}
	}
	var changes []change
	for range seed {
		changes = append(changes, change(random.IntN(16)))
	}
	shift(t.row(8), t.row(9), t.all, changes)
	t.row(10)[0] = output(t.row(8), t.row(11))
	backpropagate(t.row(12), t.row(13), t.row(14), t.row(15), 0.3)
	spread(t.row(15), t.all, changes)
	addScaled(t.row(11), t.row(14), -0.7)
	adamStep(t.row(16), t.row(17), t.row(18), t.row(19), 0.1)
	return t.all
}

// exerciseFixed does likewise in fixed point. With the higher seeds, sums saturate.
func exerciseFixed(seed uint64, width int) (sums []int16, outputs []float32) {
	random, words := rand.New(rand.NewPCG(seed, 0)), []int{1, 8, 3, 17}[seed%4]
	rows, spread := make([]int16, (64*words+2)*width), min(16<<seed, math.MaxInt16)
	for i := range rows {
		rows[i] = int16(random.IntN(2*spread+1) - spread)
	}
	pivot, from, head := make([]uint64, words), rows[64*words*width:][:width], rows[(64*words+1)*width:]
	for i := range pivot {
		pivot[i] = random.Uint64()
	}
	var states []uint64
	for state := range 9 {
		states = append(states, pivot...)
		for range state % 4 * random.IntN(12) {
			states[state*words+random.IntN(words)] ^= 1 << random.IntN(64)
		}
	}
	states[random.IntN(len(states))] ^= random.Uint64() | random.Uint64()
	var d differences
	d.list(pivot, states)
	sums, outputs = make([]int16, width), make([]float32, 9, 16)
	shiftFixed(sums, from, rows, d.of(int(seed%9)))
	outputsFixed(outputs, from, head, rows, &d)
	logits := slices.Clone(outputs)
	shareEach(outputs)
	return sums, append(logits, outputs...)
}

// withEachVectorCode gives check the results of the plain code, and then those of each vector code that the CPU has.
func withEachVectorCode[T any](t *testing.T, run func(seed uint64) T, check func(got, want T) bool) {
	widest := vectorBits
	if widest == 0 {
		t.Skip("there is no vector code for this CPU")
	}
	defer func() { vectorBits = widest }()
	for seed := range uint64(12) {
		vectorBits = 0
		want := run(seed)
		for vectorBits = widest; vectorBits >= min(widest, 256); vectorBits /= 2 {
			if !check(run(seed), want) {
				t.Fatalf("%d bits differ with seed %d", vectorBits, seed)
			}
		}
	}
}

func TestVectorCodeAgreesWithPlainCode(t *testing.T) {
	for _, width := range []int{policyHidden, slab, MaxWidth} {
		withEachVectorCode(t, func(seed uint64) []float32 { return exercise(seed, width) }, func(got, want []float32) bool {
			return slices.EqualFunc(got, want, func(a, b float32) bool { return near(a, b, 1e-4) })
		})
	}
}

func TestFixedVectorCodeAgreesExactly(t *testing.T) {
	type result struct {
		sums    []int16
		outputs []float32
	}
	for _, width := range []int{slab, MaxWidth} {
		withEachVectorCode(t, func(seed uint64) (r result) {
			r.sums, r.outputs = exerciseFixed(seed, width)
			return r
		}, func(got, want result) bool {
			return slices.Equal(got.sums, want.sums) && slices.Equal(got.outputs, want.outputs)
		})
	}
}

func TestDifferencesAreThoseOfEachStateInTurn(t *testing.T) {
	defer func(widest int) { vectorBits = widest }(vectorBits)
	var d differences
	for _, vectorBits = range []int{vectorBits, min(vectorBits, 256), 0} {
		random := rand.New(rand.NewPCG(1, 2))
		for _, words := range []int{1, 2, 3, 4, 5, 7, 8, 9, 16, maxInputs / 64} {
			pivot, states := make([]uint64, words), make([]uint64, 20*words)
			for i := range pivot {
				pivot[i] = random.Uint64()
			}
			for i := range states {
				states[i] = pivot[i%words] ^ []uint64{0, 0, 0, 1 << random.IntN(64), random.Uint64(), math.MaxUint64}[random.IntN(6)]
			}
			d.list(pivot, states)
			for i := range 20 {
				want := appendChanges(nil, pivot, states[i*words:])
				if !slices.EqualFunc(d.of(i), want, func(a shortChange, b change) bool { return change(a) == b }) {
					t.Fatalf("%d bits, %d words: state %d has %v, want %v", vectorBits, words, i, d.of(i), want)
				}
			}
		}
	}
}

func TestRoundingIsToTheNearestThatFits(t *testing.T) {
	got := make([]int16, 7)
	roundInto(got, []float32{0, 0.14, 0.16, -0.16, 3276.7, 4000, -1e5}, 10)
	if want := []int16{0, 1, 2, -2, math.MaxInt16, math.MaxInt16, -math.MaxInt16}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
