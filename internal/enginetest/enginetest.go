// Package enginetest runs a test on every back end of this machine.
package enginetest

import (
	"testing"

	"throng/internal/engine"
	"throng/reasoner"
)

// Each compiles a sheet for each back end, and runs the test on it as a subtest.
func Each(t *testing.T, sheet string, test func(*testing.T, engine.Engine)) {
	t.Helper()
	rules, err := reasoner.Parse("sheet", []byte(sheet))
	if err != nil {
		t.Fatal(err)
	}
	for _, backend := range reasoner.Backends() {
		t.Run(backend, func(t *testing.T) {
			game, err := reasoner.Compile(t.Context(), rules, reasoner.Options{Backend: backend})
			if err != nil {
				t.Fatal(err)
			}
			defer game.Close()
			test(t, engine.Of(game))
		})
	}
}
