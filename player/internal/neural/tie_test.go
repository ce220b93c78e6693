package neural

import (
	"math/rand/v2"
	"slices"
	"testing"

	"throng/internal/engine"
	"throng/internal/testkit/enginetest"
	"throng/player/internal/sample"
)

// asymmetry is the most that a value differs from its image's, over some states of random games.
func asymmetry(t *testing.T, e engine.Engine, net *Net) (most float32) {
	var a accumulator
	a.reset(net)
	valuesOf := func(inputs engine.State, mover int) []float32 {
		values := make([]float32, net.roles)
		a.pivotOn(inputs)
		a.evaluate(values, inputs, mover)
		return values
	}
	batch := e.NewBatch(0)
	for i, step := range slices.Concat(sample.Games(t.Context(), e, 4, 20)...) {
		batch.Load([]engine.State{step.To})
		inputs, mover := engine.State(net.inputs.Read(batch, nil)), i%(net.roles+1)
		for _, s := range net.inputs.Symmetries {
			image := make(engine.State, len(inputs))
			for input := range inputs.Ones {
				image[s.Inputs[input]/64] |= 1 << (s.Inputs[input] % 64)
			}
			got := valuesOf(image, append(slices.Clone(s.Roles), net.several())[mover])
			for role, want := range valuesOf(inputs, mover) {
				most = max(most, got[s.Roles[role]]-want, want-got[s.Roles[role]])
			}
		}
	}
	return most
}

func TestANetStaysAsSymmetricAsItsGame(t *testing.T) {
	for _, game := range []string{"reversi", "lightcycles", "trio"} {
		e := enginetest.Load(t, game, "")
		trainer := train(t, e, 2, 20_000)
		trainer.widen(2 * slab)
		if err := trainer.Train(t.Context(), e.Initial(), 20_000); err != nil {
			t.Fatal(err)
		}
		// Units that are left over after the blocks are free, as 16 of each slab are with trio's 24 symmetries.
		net, tie := trainer.Net().clone(), trainer.players[0].tie
		for units := range slices.Chunk(net.all, slab) {
			clear(units[tie.units*len(tie.images):])
		}
		net.round()
		if got := asymmetry(t, e, net); len(trainer.net.inputs.Symmetries) < 7 || got > 0.02 {
			t.Errorf("%s: values differ by %g over %d symmetries", game, got, len(trainer.net.inputs.Symmetries))
		}
	}
}

func TestAWellTrainedNetStaysSymmetricInPlay(t *testing.T) {
	e := enginetest.Load(t, "reversi", "")
	weights, root := train(t, e, 1, 20_000).Weights(), sample.Games(t.Context(), e, 1, 20)[0][19].To
	weights.Steps = 10_000_000
	trainer := trainFrom(t, e, weights, 1, 0)
	if err := trainer.Train(t.Context(), root, 50_000); err != nil {
		t.Fatal(err)
	}
	if got := asymmetry(t, e, trainer.Net()); got > 0.02 || trainer.Revision() == 0 {
		t.Errorf("after %d revisions, values differ by %g", trainer.Revision(), got)
	}
}

func TestStoredBlocksAreFoundInAnyOrder(t *testing.T) {
	e := enginetest.Load(t, "reversi", "")
	trainer := train(t, e, 1, 20_000)
	weights, want, units := trainer.Weights(), trainer.Weights(), trainer.players[0].tie.units
	for _, r := range weights.Rows() {
		first := slices.Clone(r[units:])
		for to, from := range rand.New(rand.NewPCG(1, 1)).Perm(len(first) / units) {
			copy(r[units:][to*units:][:units], first[from*units:])
		}
	}
	if got := trainFrom(t, e, weights, 1, 0); !got.tied || !slices.EqualFunc(got.Weights().Rows(), want.Rows(), slices.Equal) {
		t.Error("the blocks were not put back")
	}
	for _, r := range weights.Rows() {
		r[0], r[units+1] = r[units+1], r[0]
		r[1], r[2*units] = r[2*units], r[1]
	}
	if got := trainFrom(t, e, weights, 1, 0); got.tied || !slices.EqualFunc(got.Weights().Rows(), weights.Rows(), slices.Equal) {
		t.Error("a net that is not symmetric was tied or changed")
	}
}
