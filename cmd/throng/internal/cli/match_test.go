package cli

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"throng/cmd/throng/internal/record"
	"throng/internal/testkit/playertest"
	"throng/internal/testkit/testenv"
	"throng/protocol"
)

// patiently adds clocks that no load on the machine can exhaust.
func patiently(args ...string) []string {
	return append(args, "--start-clock", "60", "--play-clock", "60")
}

// servePlayer serves a player in this process until the test ends, and returns its URL.
func servePlayer(t *testing.T, player protocol.Player) string {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	served := make(chan error)
	go func() { served <- protocol.Serve(t.Context(), listener, player, protocol.Options{Matches: 2}) }()
	t.Cleanup(func() { <-served })
	return "http://" + listener.Addr().String()
}

// alwaysReplies is a server with one reply to everything.
func alwaysReplies(t *testing.T, reply string) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, reply) }))
	t.Cleanup(server.Close)
	return server.URL
}

func TestMatchRepeatsWithABudgetAndASeed(t *testing.T) {
	var moves [2][][]string
	for i := range moves {
		file := filepath.Join(t.TempDir(), "match.json")
		got := runJSON[matchSummary](t, patiently("match", "connectfour", "--players", "me=mcts:nodes=100,random", "--seed", "0", "--record", file)...)
		r, err := record.Read(file)
		if err != nil {
			t.Fatal(err)
		}
		want := matchSummary{Roles: r.Roles, Players: []string{"me", "random"}, Goals: r.Goals, Errors: []int{0, 0}, Steps: len(r.Moves)}
		if moves[i] = r.Moves; !reflect.DeepEqual(got, want) || !r.IsCompleted {
			t.Errorf("got %+v, and the record has %+v", got, want)
		}
		if replayed := runJSON[matchSummary](t, "replay", file); !reflect.DeepEqual(replayed, got) {
			t.Errorf("replay gave %+v", replayed)
		}
	}
	if !reflect.DeepEqual(moves[0], moves[1]) {
		t.Errorf("one seed gave %v and %v", moves[0], moves[1])
	}
}

func TestMatchDefaultsToMCTSAgainstRandom(t *testing.T) {
	got := runJSON[matchSummary](t, "match", tempFile(t, "coins.kif", playertest.Sheet), "--start-clock", "0.1", "--play-clock", "0.05", "--grace", "60")
	if !slices.Equal(got.Players, []string{"mcts", "random"}) || !slices.Equal(got.Roles, []string{"Left", "Right"}) || got.Steps != 3 {
		t.Errorf("got %+v", got)
	}
}

func TestMatchCountsARemotePlayersErrors(t *testing.T) {
	coins := tempFile(t, "coins.kif", playertest.Sheet)
	players := servePlayer(t, new(playertest.Player)) + "," + alwaysReplies(t, "(\x1b[2J")
	args := patiently("match", coins, "--players", players)
	if got := runJSON[matchSummary](t, args...); !slices.Equal(got.Errors, []int{0, 3}) {
		t.Errorf("got %+v", got)
	}
	if got := run(t, args...).expect(t, exitSuccess, "Left: (Pick Heads)", "Right sent the illegal move"); strings.Contains(got.stdout+got.stderr, "\x1b") {
		t.Error("a reply reached the terminal unescaped")
	}
}

func TestMatchWithAHuman(t *testing.T) {
	file := filepath.Join(t.TempDir(), "match.json")
	args := []string{"match", "tictactoe", "--players", "human,human", "--play-clock", "0.001", "--record", file}
	runWith(t.Context(), "\ufeff1\r\n0\n(mark 1 1)\n(MARK 2 1)\nmark 1 2\n2\n1\n", args...).
		expect(t, exitSuccess, "[9] (mark 3 3)", "Type a move from the list", "5. x: (mark 1 3)", "human    100       0")

	runWith(t.Context(), "1\n", args...).expect(t, exitFailure, "the input ended", "Aborted after 1 step")
	if r, err := record.Read(file); err != nil || !r.IsAborted || len(r.Moves) != 1 {
		t.Errorf("the unfinished match was saved as %+v, %v", r, err)
	}
}

func TestAnUnreachablePlayerGivesNoResult(t *testing.T) {
	gone := "http://" + testenv.FreeAddress(t)
	file := filepath.Join(t.TempDir(), "match.json")
	args := []string{"match", "tictactoe", "--players", "random," + gone, "--record", file}
	run(t, args...).expect(t, exitFailure, "o: "+gone+": the player is unreachable")
	if r, err := record.Read(file); err != nil || !r.IsAborted || r.Goals != nil {
		t.Errorf("the match was saved as %+v, %v", r, err)
	}
	if got := runJSON[matchSummary](t, append(args, "--forfeits")...); !slices.Equal(got.Goals, []int{100, 0}) || !slices.Equal(got.Forfeited, []string{"o"}) {
		t.Errorf("got %+v", got)
	}
	run(t, "replay", file).expect(t, exitSuccess, "o could not be reached, and forfeited")
}

func TestChanceNeedsNoPlayer(t *testing.T) {
	peek := tempFile(t, "peek.kif", playertest.Peek)
	for _, players := range []string{"human", "human,mcts"} {
		got := runWith(t.Context(), "peek\n", "match", peek, "--players", players).expect(t, exitSuccess, "guesser  human    100")
		during, after, _ := strings.Cut(got.stdout, "The whole match")
		if !strings.Contains(during, "guesser sees  (shown ") || strings.Contains(during, "toss") || strings.Contains(during, "coin") || !strings.Contains(after, "random: (toss ") {
			t.Errorf("the person saw:\n%s", got.stdout)
		}
	}
}

func TestReplayShowsOneRolesView(t *testing.T) {
	file := filepath.Join(t.TempDir(), "match.json")
	runWith(t.Context(), "peek\n", "match", tempFile(t, "peek.kif", playertest.Peek), "--players", "human", "--record", file).expect(t, exitSuccess)
	run(t, "replay", file).expect(t, exitSuccess, "random: (toss ", "(coin ", "guesser sees")
	for _, output := range []string{"--json=false", "--json"} {
		if got := run(t, "replay", file, "--role", "Guesser", output).expect(t, exitSuccess, "(shown "); strings.Contains(got.stdout, "toss") || strings.Contains(got.stdout, "coin") {
			t.Errorf("the guesser's view is:\n%s", got.stdout)
		}
	}
	run(t, "replay", file, "--role", "nobody").expect(t, exitUsage, "guesser, random")
	text, _ := os.ReadFile(file)
	run(t, "replay", tempFile(t, "forged.json", strings.Replace(string(text), "( shown", "( told", 1))).expect(t, exitFailure, "move 1: the percepts")
}

func TestUndoHintAndQuit(t *testing.T) {
	file := filepath.Join(t.TempDir(), "match.json")
	runWith(t.Context(), "undo\n1 1\n2 2\n3 3\nundo\nundo\n1 2\nquit\n", "match", "tictactoe", "--players", "human,human", "--record", file).
		expect(t, exitSuccess, "no move to take back", "Back to step 2", "Back to step 1", "Aborted after 2 steps")
	if r, err := record.Read(file); err != nil || fmt.Sprint(r.Moves) != "[[( mark 1 1 ) noop] [noop ( mark 1 2 )]]" {
		t.Errorf("the match was saved as %+v, %v", r, err)
	}
	runWith(t.Context(), "1 1\n2 1\n1 2\n2 2\nhint\nquit\n", "match", "tictactoe", "--players", "human,human", "--start-clock", "5", "--play-clock", "30").
		expect(t, exitSuccess, "Hint: (mark 1 3)")
}

func TestAFallbackIsToldAndRecorded(t *testing.T) {
	sheet := tempFile(t, "nested.kif", "(role a) (legal a l) (legal a r) (goal a 50) (init (c z)) (<= (next (c (s ?x))) (true (c ?x))) (<= terminal (true (c (s z))))")
	file := filepath.Join(t.TempDir(), "match.json")
	run(t, patiently("match", sheet, "--players", "mcts:nodes=100", "--record", file)...).expect(t, exitSuccess, "fell back to the prover back end")
	if r, err := record.Read(file); err != nil || r.Machine.Backend != "prover" || r.Machine.Fallback == "" || *r.Reports[1][0].Value != 50 {
		t.Errorf("the match was saved as %+v, %v", r, err)
	}
}

func TestAScrambledMatch(t *testing.T) {
	file := filepath.Join(t.TempDir(), "match.json")
	run(t, "match", "tictactoe", "--players", "random,random", "--scramble", "--record", file).expect(t, exitSuccess)
	if r, err := record.Read(file); err != nil || !r.Scrambled || strings.Contains(r.Sheet+r.MatchID, "tictactoe") || strings.Contains(r.Sheet, "(mark ") {
		t.Errorf("the match was saved as %+v, %v", r, err)
	}
	run(t, "replay", file).expect(t, exitSuccess)
}

func TestAMatchOfEverLargerStatesEndsAndIsReplayed(t *testing.T) {
	for next, cause := range map[string]string{"(s ?x)": "its states fill 8 MiB", "(s ?x ?x)": "256 KiB"} {
		sheet := "(role a) (legal a l) (goal a 50) (init (c z)) (<= (next (c " + next + ")) (true (c ?x))) (<= terminal (true never))"
		file := filepath.Join(t.TempDir(), "match.json")
		runWith(t.Context(), "", "match", tempFile(t, "growing.kif", sheet), "--players", "random", "--memory", "16MiB", "--record", file, "--json").expect(t, exitFailure, cause)
		if got := runJSON[matchSummary](t, "replay", file); got.Steps < 10 {
			t.Errorf("replay gave %+v", got)
		}
	}
}

func TestMatchRefuses(t *testing.T) {
	run(t, "match", "tictactoe", "--players", "mcts").expect(t, exitUsage, "needs 2 players")
	run(t, "match", "tictactoe", "--players", "mcts,minimax").expect(t, exitUsage, `"minimax"`)
	run(t, "match", "tictactoe", "--play-clock", "0").expect(t, exitUsage, "above 0")
	run(t, "match", "tictactoe", "--record", filepath.Join(t.TempDir(), "no", "m.json")).expect(t, exitFailure, "m.json")
	run(t, "match", tempFile(t, "bad.kif", "(role x)\n(init")).expect(t, exitFailure, "bad.kif:2:")
	run(t, "match", "tictactoe", "--players", "random,"+alwaysReplies(t, "available"), "--play-clock", "0.5").expect(t, exitUsage, "whole seconds")
}

func TestReplay(t *testing.T) {
	const ours, theirs = "../record/testdata/v1.json", "../record/testdata/ggp-base.json"
	run(t, "replay", ours).expect(t, exitSuccess, "a as Left", "Right was late at the start", "3. Left: (Pick Heads)", "(Step 3)")
	run(t, "replay", theirs).expect(t, exitSuccess, "1. role1: (mark 3 3)", "3  . . x")
	run(t, "replay", theirs, "--game", "tictactoe").expect(t, exitSuccess, "1. x: (mark 3 3)")
	if got := runJSON[struct{ State []string }](t, "replay", ours, "--step", "2"); !slices.Equal(got.State, []string{"(Step 2)", "Same"}) {
		t.Errorf("step 2 is %v", got.State)
	}

	run(t, "replay", ours, "--step", "4").expect(t, exitUsage, "has 3 steps")
	run(t, "replay", theirs, "--game", "connectfour").expect(t, exitFailure, "state 0 is not")
	run(t, "replay", theirs, "--game", "eightpuzzle").expect(t, exitFailure, "has 2 roles")
	text, _ := os.ReadFile(ours)
	for change, want := range map[[2]string]string{
		{`"( Pick Tails )"`, `"( Pick Edge )"`}: "move 1: (pick edge) is not a legal move",
		{"[100, 0]", "[0, 100]"}:                "the rules give [100 0]",
	} {
		run(t, "replay", tempFile(t, "forged.json", strings.Replace(string(text), change[0], change[1], 1))).expect(t, exitFailure, "forged.json", want)
	}
}

func TestReplayStepsOnRequest(t *testing.T) {
	history, err := readHistory(t.Context(), "../record/testdata/v1.json", "")
	if err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	if err := (&matchView{app: newApp(strings.NewReader("\n3\nb\nq\n"), &out, io.Discard)}).browse(t.Context(), history); err != nil {
		t.Fatal(err)
	}
	var steps string
	for _, prompt := range strings.Split(out.String(), " of 3. ") {
		steps += prompt[len(prompt)-1:]
	}
	if !strings.HasPrefix(steps, "0132") {
		t.Errorf("visited %q in\n%s", steps, &out)
	}
}
