package reasoner_test

import (
	"os"
	"path/filepath"
	"runtime/debug"
	"strings"
	"testing"

	"throng/reasoner"
)

// TestMain collects garbage less often, since compiling hundreds of games makes much of it and keeps little.
func TestMain(m *testing.M) {
	debug.SetGCPercent(800)
	debug.SetMemoryLimit(1 << 30)
	m.Run()
}

func glob(t testing.TB, pattern string) []string {
	t.Helper()
	paths, err := filepath.Glob(pattern)
	if err != nil || len(paths) == 0 {
		t.Fatalf("nothing matches %s: %v", pattern, err)
	}
	return paths
}

func stem(path string) string { return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)) }

func readFile(t testing.TB, path string) []byte {
	t.Helper()
	return must(os.ReadFile(path))(t)
}

func parseFile(t testing.TB, path string) *reasoner.Rules {
	t.Helper()
	return must(reasoner.Parse(filepath.Base(path), readFile(t, path)))(t)
}

func compile(t testing.TB, rules *reasoner.Rules, backend string) *reasoner.Game {
	t.Helper()
	game := must(reasoner.Compile(t.Context(), rules, reasoner.Options{Backend: backend}))(t)
	t.Cleanup(game.Close)
	return game
}

// compileAgain moves a game to another back end.
func compileAgain(t testing.TB, game *reasoner.Game, backend string) *reasoner.Game {
	t.Helper()
	game = must(game.On(t.Context(), backend))(t)
	t.Cleanup(game.Close)
	return game
}

// must is called as must(f())(t).
func must[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}
