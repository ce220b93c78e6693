package sample

import (
	"slices"
	"testing"

	"throng/internal/testkit/enginetest"
)

func TestGamesLeadFromTheStartToAnEnd(t *testing.T) {
	e := enginetest.Load(t, "tictactoe", "")
	games, cut := Games(t.Context(), e, 20, 8), 0
	for _, game := range games {
		state := e.Initial()
		for i, s := range game {
			// A mark replaces a blank, and the turn passes.
			if !slices.Equal(s.From, state) || len(s.Changed()) != 4 || s.Ends && i+1 < len(game) {
				t.Fatalf("step %d of %v", i, game)
			}
			state = s.To
		}
		if !game[len(game)-1].Ends {
			if cut++; len(game) != 8 {
				t.Errorf("a game stopped after %d steps", len(game))
			}
		}
	}
	if len(games) != 20 || cut == 0 || cut == 20 {
		t.Errorf("%d of %d games were cut off", cut, len(games))
	}
}
