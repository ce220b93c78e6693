package neural

import (
	"reflect"
	"slices"
	"testing"

	"throng/internal/term"
	"throng/internal/testkit/enginetest"
	"throng/player/internal/feature"
)

// doubles is tic-tac-toe for two teams of two, who take turns round the table. Columns do not count, or it would have too many symmetries.
const doubles = `(role north) (role east) (role south) (role west) (init (turn north)) (index 1) (index 2) (index 3)
	(after north east) (after east south) (after south west) (after west north)
	(plays north x) (plays east o) (plays south x) (plays west o)
	(<= (taken ?i ?j) (true (cell ?i ?j ?m))) (<= open (index ?i) (index ?j) (not (taken ?i ?j)))
	(<= (legal ?r (mark ?i ?j)) (true (turn ?r)) (index ?i) (index ?j) (not (taken ?i ?j)))
	(<= (legal ?r wait) (role ?r) (not (true (turn ?r))))
	(<= (next (cell ?i ?j ?m)) (does ?r (mark ?i ?j)) (plays ?r ?m)) (<= (next (cell ?i ?j ?m)) (true (cell ?i ?j ?m)))
	(<= (next (turn ?s)) (true (turn ?r)) (after ?r ?s))
	(<= (line ?m) (true (cell ?i 1 ?m)) (true (cell ?i 2 ?m)) (true (cell ?i 3 ?m)))
	(<= (line ?m) (true (cell 1 3 ?m)) (true (cell 2 2 ?m)) (true (cell 3 1 ?m)))
	(<= (line ?m) (true (cell 1 1 ?m)) (true (cell 2 2 ?m)) (true (cell 3 3 ?m)))
	(<= won (line ?m)) (<= terminal won) (<= terminal (not open))
	(<= (goal ?r 100) (plays ?r ?m) (line ?m)) (<= (goal ?r 0) (plays ?r ?m) won (not (line ?m))) (<= (goal ?r 50) (role ?r) (not won))`

func TestOneHeadValuesBothTeams(t *testing.T) {
	e := enginetest.Compile(t, doubles, "portable")
	trainer := train(t, e, 1, 400_000)
	// North is to move, and can complete the diagonal.
	state, err := e.State([]term.Term{"(cell 1 1 x)", "(cell 1 2 o)", "(cell 2 2 x)", "(cell 2 1 o)", "(turn north)"})
	if err != nil {
		t.Fatal(err)
	}
	values := valuesOf(e, trainer.Net(), state, 3)
	if x := values[0]; x < 0.85 || !near(values[1], 1-x, 1e-6) || !slices.Equal(values[:2], values[2:]) {
		t.Errorf("got %v", values)
	}
	weights := trainer.Weights()
	if got := trainFrom(t, e, weights, 1, 0); !reflect.DeepEqual(got.Weights(), weights) || !got.tied {
		t.Error("the net has not carried over")
	}
}

func TestANetForTeamsIsSymmetricRoundTheTable(t *testing.T) {
	e := enginetest.Compile(t, doubles, "portable")
	net := train(t, e, 1, 20_000).Net()
	swaps := slices.ContainsFunc(net.inputs.Symmetries, func(s feature.Symmetry) bool { return s.Roles[0] == 1 })
	if got := asymmetry(t, e, net); !swaps || got > 0.02 {
		t.Errorf("values differ by %g over %d symmetries, and the teams swap: %t", got, len(net.inputs.Symmetries), swaps)
	}
}
