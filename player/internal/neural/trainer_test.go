package neural

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"testing"

	"throng/internal/engine"
	"throng/internal/serial"
	"throng/internal/testkit/enginetest"
	"throng/player/internal/relevance"
	"throng/reasoner"
)

func train(t *testing.T, e engine.Engine, threads, steps int) *Trainer {
	t.Helper()
	return trainFrom(t, e, Weights{}, threads, steps)
}

func trainFrom(t *testing.T, e engine.Engine, from Weights, threads, steps int) *Trainer {
	t.Helper()
	trainer, err := NewTrainer(t.Context(), e, relevance.Of(e), Options{Threads: threads, Memory: 1 << 30, Seed: 1, From: from})
	if err == nil {
		err = trainer.Train(t.Context(), e.Initial(), steps)
	}
	if err != nil {
		t.Fatal(err)
	}
	return trainer
}

// valuesOf returns the players' values for a state.
func valuesOf(e engine.Engine, net *Net, state engine.State, mover int) []float32 {
	batch, values := e.NewBatch(0), make([]float32, net.roles)
	batch.Load([]engine.State{state})
	inputs := net.inputs.Read(batch, nil)
	var a accumulator
	a.reset(net)
	a.pivotOn(inputs)
	a.evaluate(values, inputs, mover)
	return values
}

// worth is how much a fact adds to the first role's logit, as a mean over states of self-play.
func worth(t *testing.T, e engine.Engine, trainer *Trainer, fact reasoner.Term) float32 {
	t.Helper()
	bit := -1
	for i, f := range e.Network().Facts {
		if f.Term == fact {
			bit = i
		}
	}
	if bit < 0 {
		t.Fatalf("there is no fact %s", fact)
	}
	var sum float32
	for _, g := range trainer.players[0].games {
		with, without := slices.Clone(g.state), slices.Clone(g.state)
		with[bit/64] |= 1 << (bit % 64)
		without[bit/64] &^= 1 << (bit % 64)
		for mover := range 2 {
			sum += logitOf(valuesOf(e, trainer.Net(), with, mover)[0]) - logitOf(valuesOf(e, trainer.Net(), without, mover)[0])
		}
	}
	return sum / float32(2*len(trainer.players[0].games))
}

func TestPiecesCountInBreakthrough(t *testing.T) {
	e := enginetest.Load(t, "breakthrough", "portable")
	trainer := train(t, e, 2, 200_000)
	sums := map[reasoner.Term]float32{}
	for _, f := range e.Network().Facts {
		if args := f.Term.Args(); len(args) == 3 {
			sums[args[2]] += worth(t, e, trainer, f.Term)
		}
	}
	if sums["white"] < 5 || sums["black"] > -5 {
		t.Errorf("the pieces' worths add up to %v", sums)
	}
}

func TestCornersCountInReversi(t *testing.T) {
	e := enginetest.Load(t, "reversi", "portable")
	trainer := train(t, e, 1, 200_000)
	owning := func(x, y reasoner.Term) float32 {
		cell := "(cell " + x + " " + y + " "
		return worth(t, e, trainer, cell+e.Roles()[0]+")") - worth(t, e, trainer, cell+e.Roles()[1]+")")
	}
	for _, c := range [][4]reasoner.Term{{"1", "1", "2", "2"}, {"1", "8", "2", "7"}, {"8", "1", "7", "2"}, {"8", "8", "7", "7"}} {
		if corner, beside, centre := owning(c[0], c[1]), owning(c[2], c[3]), owning("4", "4"); corner < max(centre, beside, 0)+0.2 {
			t.Errorf("corner %v is worth %g, the cell beside it %g and the centre %g", c[:2], corner, beside, centre)
		}
	}
}

func TestOneThreadLearnsTheSameFromASeed(t *testing.T) {
	e := enginetest.Load(t, "tictactoe", "")
	first, second := train(t, e, 1, 20_000).Net(), train(t, e, 1, 20_000).Net()
	if !slices.Equal(first.all, second.all) || slices.Equal(first.all, train(t, e, 1, 0).Net().all) {
		t.Error("the nets differ, or have learnt nothing")
	}
}

// Each of three roles takes a number, all at once or in turn, and is paid for its own and for the next role's.
func TestEachRolesGoalIsLearnt(t *testing.T) {
	const common = `(role a) (role b) (role c) (after a b) (after b c) (after c a) (init (turn a)) (number 0) (number 1)
		(pay 0 0 10) (pay 0 1 30) (pay 1 0 60) (pay 1 1 80)
		(<= (next (took ?r ?n)) (does ?r (take ?n))) (<= (next (took ?r ?n)) (true (took ?r ?n)))
		(<= (next (turn ?s)) (true (turn ?r)) (after ?r ?s)) (<= (legal ?r (take ?n)) (chooses ?r) (number ?n))
		(<= (legal ?r wait) (role ?r) (not (chooses ?r))) (<= (next over) (true (took c ?n))) (<= terminal (true over))
		(<= (goal ?r ?g) (after ?r ?s) (true (took ?r ?n)) (true (took ?s ?m)) (pay ?n ?m ?g))`
	for mover, chooses := range map[int]string{
		2: "(<= (chooses ?r) (true (turn ?r)) (not (true (took ?r 0))) (not (true (took ?r 1))))",
		3: "(<= (chooses ?r) (role ?r) (true (turn a)))",
	} {
		e := enginetest.Compile(t, common+chooses, "portable")
		net := train(t, e, 1, 600_000).Net()
		state, err := e.State([]reasoner.Term{"(took a 1)", "(took b 1)", "(took c 0)", []reasoner.Term{"(turn a)", "(turn b)"}[mover-2]})
		if err != nil {
			t.Fatal(err)
		}
		values := valuesOf(e, net, state, mover)
		for role, want := range []float32{0.8, 0.6, 0.3} {
			if !near(values[role], want, 0.05) {
				t.Errorf("mover %d: got %v", mover, values)
			}
		}
	}
}

func TestWeightsCarryOver(t *testing.T) {
	e := enginetest.Load(t, "trio", "")
	weights := train(t, e, 1, 20_000).Weights()
	if got := trainFrom(t, e, weights, 2, 0); !reflect.DeepEqual(got.Weights(), weights) || !got.tied {
		t.Error("the nets differ")
	}
	// Rows go by their names, and an input without one starts at 0.
	slices.Reverse(weights.Names)
	slices.Reverse(weights.Inputs)
	weights.Names[0] = "unknown"
	got, last := trainFrom(t, e, weights, 1, 0).Weights(), len(weights.Names)-1
	if !slices.Equal(got.Inputs[0], weights.Inputs[last]) || !slices.Equal(got.Inputs[last], make(row, slab)) {
		t.Error("the rows have not followed their names")
	}
	for i := range len(weights.Names) / 2 {
		weights.Names[i] += "'"
	}
	if trainFrom(t, e, weights, 1, 0).Resumed() {
		t.Error("half of a net was taken up")
	}
}

// Only the second of two throws pays, and a role may swap it for a sure 60 as it is thrown.
func TestAMoveIsChosenBeforeChanceIsSeen(t *testing.T) {
	e := enginetest.Compile(t, `(role a) (role random) (init (round 0)) (succ 0 1) (succ 1 2) (face 0) (face 100)
		(legal a keep) (legal a swap) (<= (legal random (throw ?f)) (face ?f)) (<= (next (round ?n)) (true (round ?m)) (succ ?m ?n))
		(<= (next (has ?f)) (does a keep) (does random (throw ?f))) (<= (next (has 60)) (does a swap))
		(<= terminal (true (round 2))) (<= (goal a ?g) (true (has ?g)))`, "portable")
	state, err := e.State([]reasoner.Term{"(has 60)", "(round 1)"})
	if err != nil {
		t.Fatal(err)
	}
	if got := valuesOf(e, train(t, e, 1, 200_000).Net(), state, e.Chance())[0]; !near(got, 0.6, 0.02) {
		t.Errorf("got %g, where seeing the throw first would give 0.8", got)
	}
}

func TestALittleMoreTrainingHardlyMovesALongAverage(t *testing.T) {
	e := enginetest.Load(t, "tictactoe", "")
	weights := train(t, e, 1, 20_000).Weights()
	moved := func(steps int64) (distance float64) {
		weights.Steps = steps
		trainer := trainFrom(t, e, weights, 2, 50_000)
		for i, weight := range trainer.Net().bias() {
			distance += math.Abs(float64(weight - weights.Bias[i]))
		}
		return distance
	}
	if short, long := moved(20_000), moved(1e9); long == 0 || long > short/100 {
		t.Errorf("a young net moved by %g, and an old one by %g", short, long)
	}
}

func TestAGameThatIsOverOrNotCompiledIsDeclined(t *testing.T) {
	for game, backend := range map[string]string{"tictactoe": "prover", "../../../reasoner/testdata/valid/terminal_at_start.kif": ""} {
		e := enginetest.Load(t, game, backend)
		trainer, err := NewTrainer(t.Context(), e, relevance.Of(e), Options{Threads: 1, Memory: 1 << 30, Seed: 1})
		if err == nil {
			err = trainer.Train(t.Context(), e.Initial(), 5000)
		}
		if !errors.Is(err, ErrUnfit) {
			t.Errorf("%s got a value function", game)
		}
	}
}

func TestAPanicInOneThreadIsReturned(t *testing.T) {
	e := enginetest.Load(t, "tictactoe", "")
	trainer := train(t, e, 2, 0)
	trainer.players[1].batch = nil
	if err := trainer.Train(t.Context(), e.Initial(), 1000); !errors.As(err, new(serial.Panic)) {
		t.Errorf("got %v", err)
	}
}

func TestANetIsWidenedForLongTrainingAndKeepsItsValues(t *testing.T) {
	e := enginetest.Load(t, "trio", "")
	trainer := train(t, e, 1, 20_000)
	state := trainer.players[0].games[0].state
	want := valuesOf(e, trainer.Net(), state, 0)
	for _, c := range []struct {
		steps           int64
		fitting, wanted int
	}{{1e6, MaxWidth, slab}, {1e9, 2*slab - 1, slab}, {1e9, 2 * slab, 2 * slab}, {2e7, MaxWidth, 2 * slab}, {1e9, MaxWidth, MaxWidth}} {
		trainer.maxWidth = c.fitting
		if trainer.Expect(c.steps); trainer.Net().width != c.wanted || !slices.Equal(valuesOf(e, trainer.Net(), state, 0), want) {
			t.Errorf("%+v: %d units give %v, want %v", c, trainer.Net().width, valuesOf(e, trainer.Net(), state, 0), want)
		}
	}
	if resumed := trainFrom(t, e, trainer.Weights(), 1, 0); resumed.Net().width != MaxWidth || !resumed.tied {
		t.Errorf("it came back with %d units", resumed.Net().width)
	}
	little := Options{Threads: 1, Memory: int64(len(trainer.net.inputs.Names)) * 4 * MaxWidth * copiesPerThread, From: trainer.Weights()}
	if fresh, err := NewTrainer(t.Context(), e, relevance.Of(e), little); err != nil || fresh.Resumed() || fresh.Net().width != slab {
		t.Errorf("with too little memory for it, there was no new net: %v", err)
	}
}

// Twice, two roles at once name a number up to 20. Each is paid for its last.
func TestEachRoleFindsItsBestAmongManyJointMoves(t *testing.T) {
	sheet := `(role a) (role b) (init (round 0)) (succ 0 1) (succ 1 2) (<= terminal (true (round 2)))
		(<= (next (round ?n)) (true (round ?m)) (succ ?m ?n)) (<= (legal ?r (name ?n)) (role ?r) (pay ?n ?g))
		(<= (next (named ?r ?n)) (does ?r (name ?n))) (<= (goal ?r ?g) (true (named ?r ?n)) (pay ?n ?g)) (pay 20 90)`
	for n := range 20 {
		sheet += fmt.Sprintf("(pay %d %d)", n, n)
	}
	e := enginetest.Compile(t, sheet, "portable")
	state, err := e.State([]reasoner.Term{"(round 1)", "(named a 20)", "(named b 20)"})
	if err != nil {
		t.Fatal(err)
	}
	if got := valuesOf(e, train(t, e, 1, 200_000).Net(), state, 2); min(got[0], got[1]) < 0.85 {
		t.Errorf("got %v, where each can have 0.9", got)
	}
}

// In the second step b must name 0, or lose. If it does, a must name 0 too. Against a random move a could name anything.
func TestRolesComeToAnswerOneAnothersBestMoves(t *testing.T) {
	e := enginetest.Compile(t, `(role a) (role b) (init (round 0)) (succ 0 1) (succ 1 2) (succ 2 3) (succ 3 4) (succ 4 5) (succ 5 6)
		(<= terminal (true (round 2))) (<= (next (round ?n)) (true (round ?m)) (succ ?m ?n)) (<= (legal ?r (name ?n)) (role ?r) (succ ?n ?m))
		(<= (next beaten) (true (round 1)) (does b (name 0)) (not (does a (name 0))))
		(<= (next held) (true (round 1)) (does b (name 0)) (does a (name 0)))
		(<= (goal a 0) (true beaten)) (<= (goal b 100) (true beaten)) (<= (goal a 60) (true held)) (<= (goal b 40) (true held))
		(<= (goal a 100) (not (true beaten)) (not (true held))) (<= (goal b 0) (not (true beaten)) (not (true held)))`, "portable")
	state, err := e.State([]reasoner.Term{"(round 1)"})
	if err != nil {
		t.Fatal(err)
	}
	early, late := valuesOf(e, train(t, e, 1, roundSteps).Net(), state, 2)[0], valuesOf(e, train(t, e, 1, 5*roundSteps).Net(), state, 2)[0]
	if early > 0.5 || late < 0.55 || late > 0.62 {
		t.Errorf("a expects %g and then %g, where it can have 0.6", early, late)
	}
}

func TestOnlyOpposedPlayersResign(t *testing.T) {
	p := train(t, enginetest.Load(t, "tictactoe", ""), 1, 0).players[0]
	resigned := func(atRoot float32) bool {
		g := &game{best: []float32{atRoot, 1 - atRoot, 0.99, 0.01}}
		return slices.ContainsFunc(make([]int, 50), func(int) bool { return p.resigns(g) })
	}
	if !resigned(0.5) || resigned(0.99) {
		t.Error("a game is to be resigned only once its value has moved")
	}
	if p.net.teams = nil; resigned(0.5) {
		t.Error("players that are not opposed resigned")
	}
}
