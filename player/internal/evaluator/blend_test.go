package evaluator

import (
	"slices"
	"testing"

	"throng/internal/engine"
	"throng/internal/testkit/enginetest"
)

// counting values leaf i at i tenths for every role.
type counting struct{ roles int }

func (counting) Traits() Traits { return Traits{} }

func (c counting) NewFunc() func(*Leaves) {
	return func(l *Leaves) {
		for leaf := range l.Count {
			l.Values = append(l.Values, slices.Repeat([]float32{float32(leaf) / 10}, c.roles)...)
		}
	}
}

func TestABlendIsHalfEstimateAndHalfPlayouts(t *testing.T) {
	e := enginetest.Compile(t, `(role a) (role b) (init on) (legal a go) (legal b go) (<= (next off) (true on))
		(<= terminal (true off)) (goal a 80) (goal b 40)`, "portable")
	batch, value, leaves := e.NewBatch(0), Blend{counting{2}}.NewFunc(), new(Leaves)
	for _, count := range []int{3, 1, 2} {
		batch.Load(slices.Repeat([]engine.State{e.Initial()}, 2*count))
		leaves.Reset(batch)
		leaves.Add(0, count)
		leaves.Copies = 2
		value(leaves)
		want := []float32{0.4, 0.2, 0.45, 0.25, 0.5, 0.3}[:2*count]
		if !slices.EqualFunc(leaves.Values, want, func(a, b float32) bool { return max(a-b, b-a) < 1e-6 }) || leaves.Playouts == 0 {
			t.Errorf("%d playouts gave %v, want %v", leaves.Playouts, leaves.Values, want)
		}
	}
}
