package learn

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"throng/games"
	"throng/internal/engine"
	"throng/reasoner"
)

// The portable back end has the same lanes on every machine, so it learns the same.
func fit(t *testing.T, game, backend string, states int) (engine.Engine, *Value) {
	t.Helper()
	rules, err := games.Load(t.Context(), game)
	if err != nil {
		t.Fatal(err)
	}
	compiled, err := reasoner.Compile(t.Context(), rules, reasoner.Options{Backend: backend})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(compiled.Close)
	e := engine.Of(compiled)
	return e, Fit(t.Context(), e, e.Initial(), states, 1)
}

// weight is how much a fact adds to the sum.
func weight(t *testing.T, e engine.Engine, v *Value, fact reasoner.Term) float32 {
	t.Helper()
	for i, f := range e.Network().Facts {
		if f.Term == fact {
			return v.weights[i]
		}
	}
	t.Fatalf("there is no fact %s", fact)
	return 0
}

func TestPiecesCountInBreakthrough(t *testing.T) {
	e, v := fit(t, "breakthrough", "portable", 200_000)
	sums := map[reasoner.Term]float32{}
	for i, f := range e.Network().Facts {
		if args := f.Term.Args(); len(args) == 3 {
			sums[args[2]] += v.weights[i]
		}
	}
	if sums["white"] < 5 || sums["black"] > -5 {
		t.Errorf("the pieces' weights add up to %v", sums)
	}
}

func TestCornersCountInReversi(t *testing.T) {
	e, v := fit(t, "reversi", "portable", 200_000)
	worth := func(x, y reasoner.Term) float32 {
		cell := "(cell " + x + " " + y + " "
		return weight(t, e, v, cell+e.Roles()[0]+")") - weight(t, e, v, cell+e.Roles()[1]+")")
	}
	for _, c := range [][4]reasoner.Term{{"1", "1", "2", "2"}, {"1", "8", "2", "7"}, {"8", "1", "7", "2"}, {"8", "8", "7", "7"}} {
		if corner, beside, centre := worth(c[0], c[1]), worth(c[2], c[3]), worth("4", "4"); corner < max(centre, beside, 0)+0.3 {
			t.Errorf("corner %v is worth %g, the cell beside it %g and the centre %g", c[:2], corner, beside, centre)
		}
	}
}

func TestOtherKindsOfGameAreDeclined(t *testing.T) {
	for game, backend := range map[string]string{
		"trio": "", "lightcycles": "", "eightpuzzle": "", "tictactoe": "prover",
		"../../reasoner/testdata/valid/non_zero_sum.kif": "", "../../reasoner/testdata/valid/terminal_at_start.kif": "",
	} {
		if _, v := fit(t, game, backend, 1000); v != nil {
			t.Errorf("%s got a value function", game)
		}
	}
}

func TestChangeAgreesWithSum(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	v := &Value{bias: 3}
	for range 128 {
		v.weights = append(v.weights, random.Float32()-0.5)
	}
	for range 100 {
		from := engine.State{random.Uint64(), random.Uint64()}
		to := slices.Clone(from)
		to[random.IntN(2)] ^= random.Uint64()
		if got, want := v.Change(from, to), v.Sum(to)-v.Sum(from); math.Abs(float64(got-want)) > 1e-4 {
			t.Fatalf("got %g, want %g", got, want)
		}
	}
}

func TestShareIsNearlyLogistic(t *testing.T) {
	for sum := -40.0; sum <= 40; sum += 0.25 {
		if got, want := Share(float32(sum)), 1/(1+math.Exp(-sum)); math.Abs(float64(got)-want) > 0.015 {
			t.Errorf("Share(%g) = %g, want near %g", sum, got, want)
		}
	}
}
