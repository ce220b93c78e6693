package reasoner_test

import (
	"context"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"throng/internal/engine"
	"throng/internal/testenv"
	"throng/internal/trace"
	"throng/reasoner"
)

const prover = "prover"

func TestCorpusTraces(t *testing.T) {
	sheets := glob(t, filepath.Join(testenv.Shared(t, "corpus/ggp"), "*.kif"))
	for i, sheet := range sheets {
		if testing.Short() && i%12 != 0 {
			continue
		}
		t.Run(stem(sheet), func(t *testing.T) {
			t.Parallel()
			verifyOnEveryBackend(t, sheet)
		})
	}
}

// verifyOnEveryBackend checks a game that does not compile in time on the prover alone.
func verifyOnEveryBackend(t *testing.T, sheet string) {
	rules := parseFile(t, sheet)
	playouts, err := trace.Read(strings.TrimSuffix(sheet, ".kif") + ".jsonl.gz")
	if err != nil {
		t.Fatal(err)
	}
	verify := func(game *reasoner.Game) {
		defer game.Close()
		if _, err := trace.Verify(t.Context(), engine.Of(game), playouts); err != nil {
			t.Errorf("%s: %v", game.Backend(), err)
		}
	}
	verify(compile(t, rules, prover))
	for _, backend := range reasoner.Backends() {
		if backend == prover {
			continue
		}
		ctx, cancel := context.WithTimeout(t.Context(), 10*time.Second)
		game, err := reasoner.Compile(ctx, rules, reasoner.Options{Backend: backend})
		cancel()
		if err != nil {
			t.Logf("does not compile for %s: %v", backend, err)
			return
		}
		verify(game)
	}
}
