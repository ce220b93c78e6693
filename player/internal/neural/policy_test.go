package neural

import (
	"math"
	"math/rand/v2"
	"testing"
)

// Whether two inputs agree is beyond any net without a hidden layer.
func TestPolicyLearnsWhetherInputsAgree(t *testing.T) {
	l := NewPolicyLearner(4, 3, rand.New(rand.NewPCG(1, 1)))
	average, frozen := l.Clone(), l.Clone()
	cases := map[[2]uint16]float32{{0, 2}: 1, {1, 3}: 1, {0, 3}: -1, {1, 2}: -1}
	var pass Pass
	for range 1000 {
		for inputs, want := range cases {
			l.Feed(&pass, inputs[:])
			l.Raise(&pass, 0, want-l.Output(&pass, 0))
			l.Raise(&pass, 2, -want-l.Output(&pass, 2))
			l.Finish(&pass)
		}
		l.Step(0.002)
		l.Average(average, 0.05)
	}
	for inputs, want := range cases {
		for output, want := range []float32{want, 0, -want} {
			if average.Feed(&pass, inputs[:]); math.Abs(float64(average.Output(&pass, output)-want)) > 0.05 {
				t.Errorf("%v give output %d the value %v, want %v", inputs, output, average.Output(&pass, output), want)
			}
			if frozen.Feed(&pass, inputs[:]); frozen.Output(&pass, output) != 0 {
				t.Error("a clone has learnt")
			}
		}
	}
}
