package cli

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
)

type solved struct {
	Solved, Exact    bool
	States, Terminal int
	Value, Low, High []int
	Plies            []map[string]int
	Line             [][]string
}

const penniesSheet = `(role Odd) (role Even) (side Heads) (side Tails)
(<= (legal ?r (Show ?s)) (role ?r) (side ?s))
(<= (next (shown ?r ?s)) (does ?r (Show ?s)))
(<= terminal (true (shown ?r ?s)))
(<= same (true (shown Odd ?s)) (true (shown Even ?s)))
(<= (goal Even 100) same) (<= (goal Odd 0) same)
(<= (goal Even 0) (not same)) (<= (goal Odd 100) (not same))`

func TestSolveTicTacToe(t *testing.T) {
	got := runJSON[solved](t, "solve", "tictactoe")
	if got.States != 5478 || got.Terminal != 958 || !slices.Equal(got.Value, []int{50, 50}) || len(got.Plies) != 10 || len(got.Line) != 9 {
		t.Fatalf("got %+v", got)
	}
	if last := got.Plies[9]; len(last) != 4 || last["positions"] != 78 || last["loss"] != 62 || last["tie"] != 16 {
		t.Errorf("last ply is %v", last)
	}
	run(t, "solve", "tictactoe").expect(t, exitSuccess, "5,478 states, 958 terminal", "Best line: (mark", "1,520  1,056")
}

func TestSolveReadsMovesInEveryForm(t *testing.T) {
	for _, moves := range [][]string{
		{"--moves", "(mark 2 2) (mark 1 2)"},
		{"--moves", "(MARK 2 2),(mark 1 2)"},
		{"--moves", "(mark 2 2)", "--moves", "(mark 1 2)"},
		{"--moves", "(mark 2 2)", "(mark 1 2)"},
		{"--moves", "(mark 2 2) noop noop (mark 1 2)"},
		{"--moves", "((mark 2 2) noop) (noop (mark 1 2))"},
	} {
		if got := runJSON[solved](t, append([]string{"solve", "tictactoe"}, moves...)...); !slices.Equal(got.Value, []int{100, 0}) || len(got.Line) != 5 {
			t.Errorf("%q: value %v, line %v", moves, got.Value, got.Line)
		}
	}
}

func TestSolveReadsItsOwnLine(t *testing.T) {
	for _, game := range []string{"tictactoe", tempFile(t, "pennies.kif", penniesSheet)} {
		_, line, _ := strings.Cut(run(t, "solve", game).stdout, "Best line: ")
		line, _, _ = strings.Cut(line, "\n")
		run(t, "solve", game, "--moves", line).expect(t, exitSuccess, "1 terminal", "The game is over.")
	}
}

func TestSolveRefusesBadMoves(t *testing.T) {
	pennies := tempFile(t, "pennies.kif", penniesSheet)
	run(t, "solve", "tictactoe", "--moves", "(mark 2 2) (mark 2 2)").expect(t, exitFailure, `at step 2, "(mark 2 2)" is not legal`, "(mark 1 1)")
	run(t, "solve", "tictactoe", "--moves", "(mark 2 2").expect(t, exitUsage, "never closed")
	run(t, "solve", "tictactoe", "(mark 2 2)").expect(t, exitUsage, "unexpected argument")
	run(t, "solve", pennies, "--moves", "(show heads)").expect(t, exitFailure, "the move of Even is missing")
	run(t, "solve", pennies, "--moves", "(show heads) (show heads) (show tails)").expect(t, exitFailure, "over before step 2")
}

func TestSolveSaysWhenItHasOnlyBounds(t *testing.T) {
	pennies := tempFile(t, "pennies.kif", penniesSheet)
	got := runJSON[solved](t, "solve", pennies)
	if got.Exact || got.Value != nil || !slices.Equal(got.Low, []int{0, 0}) || !slices.Equal(got.High, []int{100, 100}) || len(got.Plies[0]) != 1 {
		t.Errorf("got %+v", got)
	}
	run(t, "solve", pennies).expect(t, exitSuccess, "Odd 0 to 100", "these are bounds", "(Show Heads)")
}

func TestSolveStopsAtItsMemoryBudget(t *testing.T) {
	var got solved
	output := run(t, "solve", "connectfour", "--memory", "2MiB", "--json").expect(t, exitFailure, "not solved", "up to ply")
	if err := json.Unmarshal([]byte(output.stdout), &got); err != nil || got.Solved || got.States < 1000 || got.Plies[3]["positions"] != 238 {
		t.Errorf("got %+v, error %v", got, err)
	}
}
