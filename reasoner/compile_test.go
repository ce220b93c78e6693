package reasoner_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"throng/games"
	"throng/internal/engine"
	"throng/reasoner"
)

// The bounds are a few per cent above what the optimiser reaches. Instructions
// are those of one step on the portable back end, which has no registers to spill.
func TestEmbeddedGamesStaySmall(t *testing.T) {
	bounds := map[string]struct{ gates, instructions int }{
		"breakthrough":     {1395, 3010},
		"connectfour":      {680, 645},
		"eightpuzzle":      {390, 900},
		"hex":              {8660, 8770},
		"lightcycles":      {650, 3060},
		"nineboard":        {1195, 2095},
		"nineboard-epilog": {1450, 2095},
		"reversi":          {17810, 4900},
		"tictactoe":        {105, 465},
		"trio":             {605, 910},
	}
	for _, name := range games.Names() {
		rules := must(games.Load(t.Context(), name))(t)
		got, bound := engine.Of(compile(t, rules, "portable")).Report(), bounds[name]
		if got.Gates > bound.gates || got.Instructions > bound.instructions {
			t.Errorf("%s has %d gates and %d instructions a step, want at most %v", name, got.Gates, got.Instructions, bound)
		}
	}
}

func TestPlayoutsOfEmbeddedGamesAgreeWithTheProver(t *testing.T) {
	for _, name := range games.Names() {
		t.Run(name, func(t *testing.T) {
			rules := must(games.Load(t.Context(), name))(t)
			for _, backend := range laneBackends() {
				expectPlayoutsAgree(t, compile(t, rules, backend), compile(t, rules, prover), false, 3)
			}
		})
	}
}

func TestGroundRulesAreTheSameGame(t *testing.T) {
	for _, name := range []string{"connectfour", "hex", "lightcycles"} {
		game := compile(t, must(games.Load(t.Context(), name))(t), "portable")
		var text strings.Builder
		if err := engine.Of(game).(engine.Compiled).WriteGround(t.Context(), &text); err != nil {
			t.Fatal(err)
		}
		if strings.Contains(text.String(), "?") {
			t.Errorf("the ground rules of %s have a variable", name)
		}
		expectPlayoutsAgree(t, game, compile(t, must(reasoner.Parse(name, []byte(text.String())))(t), prover), false, 1)
	}
}

const shortGame = "(role p) (init a) (legal p go) (<= (next b) (true a)) (<= terminal (true b)) (goal p 100)\n"

func TestWhatCannotBeCompiledGoesToTheProver(t *testing.T) {
	var chain strings.Builder
	for i := range 210_000 {
		fmt.Fprintf(&chain, "(succ %d %d)", i, i+1)
	}
	for cause, rules := range map[string]string{
		"ever larger terms": "(init (n z)) (<= (next (n (s ?x))) (true (n ?x)))",
		"more memory": `(d 0) (d 1) (d 2) (d 3) (d 4) (d 5) (d 6) (d 7) (init (at 0 0 0 0 0 0 0 0 0))
			(<= (next (at ?x ?a ?b ?c ?d ?e ?f ?g ?h)) (true (at ?a ?b ?c ?d ?e ?f ?g ?h ?i)) (d ?x) (not (true a)))`,
		"too long a chain": chain.String() + "(<= (far 0) (true b)) (<= (far ?y) (far ?x) (succ ?x ?y)) (<= terminal (far 210000))",
	} {
		parsed := must(reasoner.Parse("big.kif", []byte(shortGame+rules)))(t)
		options := reasoner.Options{Backend: "portable", Memory: 400 << 20}
		if cause == "more memory" {
			options.Memory = 16 << 20
		}
		if _, err := reasoner.Compile(t.Context(), parsed, options); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want an error about %s", err, cause)
		}
		options.Backend = ""
		if game := must(reasoner.Compile(t.Context(), parsed, options))(t); game.Backend() != prover {
			t.Errorf("%s: runs on %s", cause, game.Backend())
		}
	}
}

func TestCompileStopsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := reasoner.Compile(ctx, must(games.Load(t.Context(), "hex"))(t), reasoner.Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestNamedBackendIsNeverSubstituted(t *testing.T) {
	rules := must(reasoner.Parse("short.kif", []byte(shortGame)))(t)
	for _, name := range []string{"avx512", "avx2", "neon", "portable", "prover", "sse"} {
		game, err := reasoner.Compile(t.Context(), rules, reasoner.Options{Backend: name})
		if usable := slices.Contains(reasoner.Backends(), name); usable != (err == nil) || usable && game.Backend() != name {
			t.Errorf("%s: usable is %v, but the error is %v", name, usable, err)
		}
	}
}

func TestStateRefusesFactsThatCannotOccur(t *testing.T) {
	e := engine.Of(compile(t, must(games.Load(t.Context(), "tictactoe"))(t), "portable"))
	initial := e.Facts(e.Initial())
	if state := must(e.State(initial))(t); !slices.Equal(state, e.Initial()) {
		t.Errorf("got %v, want the initial state", state)
	}
	for _, extra := range []reasoner.Term{"(cell 4 4 x)", "(control o)"} {
		if _, err := e.State(append(slices.Clone(initial), extra)); err == nil {
			t.Errorf("%s was accepted", extra)
		}
	}
}
