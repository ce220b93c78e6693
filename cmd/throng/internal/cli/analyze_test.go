package cli

import (
	"math"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"throng/cmd/throng/internal/record"
)

func TestAnalyzeProvesAWin(t *testing.T) {
	args := []string{"analyze", "tictactoe", "--nodes", "100000", "--moves", "(mark 1 1) (mark 2 1) (mark 1 2) (mark 2 2)"}
	r := runJSON[analysis](t, args...)
	best := r.Moves[0][0]
	if !r.Proven || !slices.Equal(r.Value, []float64{100, 0}) || best.Move != "(mark 1 3)" || *best.Steps != 1 || len(r.Moves[0]) != 5 {
		t.Errorf("got %+v", r)
	}
	run(t, args...).expect(t, exitSuccess, "Value: x 100.0, o 0.0, proven", "yes, ends in 1", "Best line: (mark 1 3)\n")
	run(t, append(args, "(mark 1 3)")...).expect(t, exitSuccess, "The game is over.")
}

func TestAnalyzeRepeats(t *testing.T) {
	analyze := func() analysis {
		r := runJSON[analysis](t, "analyze", "connectfour", "--nodes", "50000", "--player", "mcts:learn=false", "--seed", "1", "--threads", "1")
		r.Seconds = 0
		return r
	}
	if r := analyze(); !reflect.DeepEqual(r, analyze()) || len(r.Moves[0]) != 7 || r.Proven || r.Leaves < 50000 {
		t.Errorf("got %+v", r)
	}
}

func TestAnalyzeMixesSimultaneousMoves(t *testing.T) {
	args := []string{"analyze", "lightcycles", "--nodes", "2000"}
	run(t, args...).expect(t, exitSuccess, "move of red", "move of blue", "probability")
	for _, moves := range runJSON[analysis](t, args...).Moves {
		total := 0.0
		for _, m := range moves {
			total += m.Probability
		}
		if math.Abs(total-1) > 1e-9 {
			t.Errorf("the probabilities of %+v add up to %g", moves, total)
		}
	}
}

func TestAnalyzeShowsAPuzzlesBestLine(t *testing.T) {
	r := runJSON[analysis](t, "analyze", "eightpuzzle", "--nodes", "1000000", "--seed", "1", "--threads", "1")
	if r.Value[0] != 100 || r.Line[0][0] != r.Moves[0][0].Move {
		t.Errorf("got %+v", r)
	}
}

func TestAnalyzeARecord(t *testing.T) {
	path := filepath.Join(t.TempDir(), "match.json")
	run(t, "match", "tictactoe", "--players", "random,random", "--seed", "1", "--record", path).expect(t, exitSuccess)
	saved, err := record.Read(path)
	if err != nil {
		t.Fatal(err)
	}
	r := runJSON[analysis](t, "analyze", path, "--step", "3", "--nodes", "1000")
	if len(r.Moves[1]) != 6 || len(r.Played) != 2 || r.Played[0] != "noop" {
		t.Errorf("got %+v", r)
	}
	run(t, "analyze", path, "--step", "10").expect(t, exitUsage, "has only")
	run(t, "analyze", "tictactoe", "--step", "1").expect(t, exitUsage, "need a match record")

	saved.Sheet = ""
	if err := saved.Write(path); err != nil {
		t.Fatal(err)
	}
	run(t, "analyze", path).expect(t, exitFailure, "--game")
	run(t, "analyze", path, "--game", "tictactoe", "--nodes", "10").expect(t, exitSuccess, "Played: ")
}

func TestBenchSearch(t *testing.T) {
	s := runJSON[searchSpeed](t, "bench", "--search", "tictactoe", "--seconds", "600")
	if !s.Proven || s.Leaves < 100 || s.Playouts == 0 || s.LeavesPerSecond <= 0 {
		t.Errorf("got %+v", s)
	}
	if s = runJSON[searchSpeed](t, "bench", "--search", "connectfour", "--seconds", "2"); s.GuidedLeavesPerSecond <= 0 || s.TrainingSamplesPerSecond <= 0 {
		t.Errorf("with a net, got %+v", s)
	}
	run(t, "bench", "--search", "tictactoe", "--midgame").expect(t, exitUsage, "--search")
}

func TestAnalyzeGivesEqualMovesEqualValues(t *testing.T) {
	args := []string{"analyze", "tictactoe", "--moves", "(mark 2 2)", "--nodes", "100000"}
	r := runJSON[analysis](t, args...)
	for i, m := range r.Moves[1] {
		if want := []float64{50, 0}[i/4]; m.Value != want || !m.Proven || r.Method != "solver" {
			t.Errorf("by %s, %+v is not proven to be worth %g", r.Method, m, want)
		}
	}
	if _, line, _ := strings.Cut(run(t, args...).stdout, "Best line: "); strings.Count(line, "(mark") != 8 || strings.Contains(line, "noop") {
		t.Errorf("the best line is %q", line)
	}
	run(t, append(args, "--player", "mcts:solver=false:learn=false", "--threads", "1", "--seed", "1")...).expect(t, exitSuccess, "a tree with playouts", "at most 50")
	run(t, append(args, "--player", "uct")...).expect(t, exitUsage, "want mcts")
}

func TestAnalyzeShowsABelief(t *testing.T) {
	sheet := tempFile(t, "coin.kif", `(role caller) (role random) (init tossing) (side heads) (side tails) (face 1 heads) (face 2 heads) (face 3 tails)
		(<= (legal random (toss ?n)) (true tossing) (face ?n ?s)) (<= (legal caller wait) (true tossing))
		(<= (legal random wait) (true (shows ?s))) (<= (legal caller (call ?t)) (true (shows ?s)) (side ?t))
		(<= (next (shows ?s)) (does random (toss ?n)) (face ?n ?s)) (<= (sees caller tossed) (true tossing))
		(<= (next (won 100)) (does caller (call ?s)) (true (shows ?s))) (<= (next (won 0)) (does caller (call ?t)) (not (true (shows ?t))))
		(<= terminal (true (won ?n))) (<= (goal caller ?n) (true (won ?n)))`)
	args := []string{"analyze", sheet, "--moves", "(toss 3)", "--nodes", "1000"}
	r := runJSON[analysis](t, args...)
	if b := r.Belief; b.Role != "caller" || b.States != 2 || b.Likeliest[0].Facts[0] != "(shows heads)" || math.Abs(b.Likeliest[0].Probability-2.0/3) > 1e-6 {
		t.Errorf("got %+v", b)
	}
	if best := r.Moves[0][0]; best.Move != "(call heads)" || best.Probability != 1 || math.Abs(best.Value-66.667) > 0.01 {
		t.Errorf("got %+v", r.Moves)
	}
	run(t, args...).expect(t, exitSuccess, "caller may be in one of 2 states", "0.333  (shows tails)")
	run(t, append(args, "--role", "random")...).expect(t, exitUsage, "no player named")
}
