package machine

import (
	"slices"
	"testing"

	"throng/internal/circuit"
	"throng/internal/engine"
	"throng/reasoner/internal/budget"
	"throng/reasoner/internal/lanes"
)

// The game ends when its role stops. A gate that repeats its input makes the circuit as large as wanted.
func TestAHugeCircuitEndsLikeASmallOne(t *testing.T) {
	stopped, goOn, stop, over := circuit.WireOf(1), circuit.WireOf(2), circuit.WireOf(3), circuit.WireOf(4)
	for width, huge := range map[int]bool{2: false, 1 << 19: true} {
		e, err := New(budget.Limits{Context: t.Context(), Memory: 1 << 30}, &circuit.Network{
			Nodes:    [][]circuit.Wire{4: slices.Repeat([]circuit.Wire{stopped}, width)},
			Facts:    []circuit.Fact{{Term: "stopped", Now: stopped, Next: stop}},
			Roles:    []circuit.Role{{Moves: []circuit.Move{{Term: "go", Does: goOn, Legal: circuit.True}, {Term: "stop", Does: stop, Legal: stopped.Not()}}}},
			Terminal: over,
		}, lanes.Portable)
		if err != nil {
			t.Fatal(err)
		}
		b := e.NewBatch(1)
		b.Load(slices.Repeat([]engine.State{e.Initial()}, 4))
		before := b.Ended(nil)
		b.Apply([]engine.Move{0, 1, 0, 1})
		if after, legal := b.Ended(nil), b.Legal(2, 0, nil); e.game.InspectEnds != huge || before != nil || !slices.Equal(after, []int{1, 3}) || len(legal) != 2 {
			t.Errorf("with %d wires lanes %v and then %v have ended, and %v are legal", width, before, after, legal)
		}
	}
}
