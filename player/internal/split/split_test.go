package split

import (
	"context"
	"strings"
	"testing"

	"throng/internal/engine"
	"throng/internal/testkit/compound"
	"throng/internal/testkit/enginetest"
	"throng/player/internal/sample"
)

func boardsOf(ctx context.Context, e engine.Engine) []*Board {
	if plan := Find(context.Background(), e); plan != nil {
		return plan.Boards(ctx, 64<<20)
	}
	return nil
}

func TestEachWayOfJoiningSplitsIntoItsBoards(t *testing.T) {
	for _, c := range []struct {
		name  string
		stake float64
		// moves counts the first role's on a board, with one pass.
		moves int
	}{
		{"connect-crosswise-first", 100, 8},
		{"connect-tuple-sum", 50, 8},
		{"connect-unnamed-sum", 50, 8},
		{"connect-serial-latched", 50, 8},
		{"breakthrough-crosswise-sum", 50, 81},
		{"othello-serial-sum", 50, 37},
		{"tiles-tuple-both", 100, 10},
	} {
		e := enginetest.Compile(t, compound.Sheet(t, c.name), "")
		boards := boardsOf(t.Context(), e)
		if len(boards) != 2 {
			t.Errorf("%s has %d boards", c.name, len(boards))
		}
		for _, b := range boards {
			if b.Stakes[0] != c.stake || b.Engine.MoveCount(0) != c.moves {
				t.Errorf("a board of %s is worth %v and has %d moves", c.name, b.Stakes, b.Engine.MoveCount(0))
			}
			var kept string
			for i, fact := range e.Network().Facts {
				if has(b.kept, i) {
					kept += string(fact.Term)
				}
			}
			if strings.Contains(kept, "left") == strings.Contains(kept, "right") {
				t.Errorf("a board of %s has the facts %s", c.name, kept)
			}
		}
	}
}

func TestABoardEndsWithItsOwnResult(t *testing.T) {
	e := enginetest.Compile(t, compound.Sheet(t, "connect-serial-sum"), "")
	boards := boardsOf(t.Context(), e)
	whole, part := e.NewBatch(0), boards[0].Engine.NewBatch(0)
	other := boards[1].Engine.NewBatch(0)
	for _, game := range sample.Games(context.Background(), e, sampledGames, sampledSteps) {
		end := game[len(game)-1].To
		whole.Load([]engine.State{end})
		part.Load([]engine.State{boards[0].State(end)})
		other.Load([]engine.State{boards[1].State(end)})
		if !part.Terminal(0) || !other.Terminal(0) || part.Goal(0, 0)+other.Goal(0, 0) != 2*whole.Goal(0, 0) {
			t.Fatalf("at %v the boards give %d and %d", e.Facts(end), part.Goal(0, 0), other.Goal(0, 0))
		}
	}
}

func TestOtherGamesStayWhole(t *testing.T) {
	for _, game := range []string{"connectfour", "nineboard", "lightcycles", "eightpuzzle"} {
		if boardsOf(t.Context(), enginetest.Load(t, game, "")) != nil {
			t.Errorf("%s is split", game)
		}
	}
	if boardsOf(t.Context(), enginetest.Compile(t, compound.Sheet(t, "connect-picked-first"), "")) != nil {
		t.Error("split although the roles pick their board")
	}
	sheet := compound.Sheet(t, "connect-tuple-sum")
	for name, change := range map[string][2]string{
		"one board bars a move on the other": {"(option right ?r ?n))", "(option right ?r ?n) (not (barred ?n))) (<= (barred (drop 1)) (filled left 1 2) (can right ?r (drop 2)))"},
		"one board changes the other":        {"(lowest ?b ?x ?y))", "(lowest ?b ?x ?y)) (<= (next (disc right ?x 1 white)) (filled left ?x 3) (not (filled right ?x 1)))"},
		"the goal is to win just one board":  {"(total 2 2 100)", "(total 2 2 0)"},
	} {
		changed := strings.Replace(sheet, change[0], change[1], 1)
		if changed == sheet || boardsOf(t.Context(), enginetest.Compile(t, changed, "")) != nil {
			t.Errorf("split although %s", name)
		}
	}
	if boardsOf(t.Context(), enginetest.Compile(t, sheet, "prover")) != nil {
		t.Error("split without a circuit")
	}
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	if boardsOf(ended, enginetest.Compile(t, sheet, "")) != nil {
		t.Error("split without any time")
	}
}
