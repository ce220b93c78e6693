package reasoner_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"throng/internal/engine"
	"throng/internal/testkit/testenv"
	"throng/internal/trace"
	"throng/reasoner"
)

const prover = "prover"

// proverOnly lists the games whose circuits are not checked. Every other game must compile.
var proverOnly = []string{
	"small_dominion", // No rule bounds the size of a deck.
	// These take about 10 s or more to compile.
	"alexChess", "amazons", "amazonsSuicide", "amazonsTorus", "pancakes88", "racer4", "ruleDepthExponential", "slaughter",
}

func TestCorpusTraces(t *testing.T) {
	for i, sheet := range glob(t, filepath.Join(testenv.Shared(t, "corpus/ggp"), "*.kif")) {
		if testing.Short() && i%12 != 0 {
			continue
		}
		t.Run(stem(sheet), func(t *testing.T) {
			t.Parallel()
			verifyOnEveryBackend(t, sheet)
		})
	}
}

func TestCorpusTracesWithPercepts(t *testing.T) {
	for i, sheet := range glob(t, filepath.Join(testenv.Shared(t, "corpus/gdl2"), "*.kif")) {
		if !testing.Short() || i%4 == 1 {
			t.Run(stem(sheet), func(t *testing.T) {
				t.Parallel()
				verifyOnEveryBackend(t, sheet)
			})
		}
	}
}

// verifyOnEveryBackend replays a sheet's trace. For time's sake large games take turns
// among the back ends after the best, and the largest skip them.
func verifyOnEveryBackend(t *testing.T, sheet string) {
	rules, playouts := parseFile(t, sheet), traceOf(t, sheet)
	slow := compile(t, rules, prover)
	if expectTrace(t, slow, playouts); slices.Contains(proverOnly, stem(sheet)) {
		return
	}
	backends := laneBackends()
	best := compile(t, rules, backends[0])
	expectTrace(t, best, playouts)
	expectPlayoutsAgree(t, best, slow, false, 1)
	others, gates := backends[1:], engine.Of(best).Report().Gates
	if gates > 400_000 {
		return
	} else if gates > 20_000 && len(others) > 1 {
		others = others[gates%len(others):][:1]
	}
	for _, backend := range others {
		expectTrace(t, compileAgain(t, best, backend), playouts)
	}
}

func traceOf(t *testing.T, sheet string) []trace.Playout {
	return must(trace.Read(strings.TrimSuffix(sheet, filepath.Ext(sheet)) + ".jsonl.gz"))(t)
}

func expectTrace(t *testing.T, game *reasoner.Game, playouts []trace.Playout) {
	t.Helper()
	if _, err := trace.Verify(t.Context(), engine.Of(game), playouts); err != nil {
		t.Errorf("%s on %s: %v", game.Rules().Name(), game.Backend(), err)
	}
}
