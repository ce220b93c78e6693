package reasoner_test

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"throng/reasoner"
)

// patient never runs out of time, so a check ends by running out of states or playouts.
func patient(backend string) reasoner.CheckOptions {
	return reasoner.CheckOptions{Duration: time.Hour, Backend: backend}
}

// bestAndProver are the two ways in which a check plays.
var bestAndProver = []string{"", prover}

func errorsOf(report *reasoner.Report) []reasoner.Fault {
	return slices.DeleteFunc(slices.Clone(report.Faults), func(f reasoner.Fault) bool { return f.Severity != reasoner.SeverityError })
}

func TestCheckNamesEachInvalidCase(t *testing.T) {
	wants := map[string]struct {
		fault string
		steps int
	}{
		"comments_only":         {"1:1: error: the sheet is empty", 0},
		"empty":                 {"1:1: error: the sheet is empty", 0},
		"goal_out_of_range":     {"8:5: error: the goal 150 is not a whole number from 0 to 100", 2},
		"legal_depends_on_does": {"6:23: error: legal must not depend on does: legal -> moving -> does", 0},
		"never_ends":            {"7:5: error: the game does not end if play follows a cycle", 2},
		"never_ends_growing":    {"6:5: error: the game does not end: it is still not terminal after 10000 steps", 10000},
		"no_goal":               {"11:5: error: rival has no goal", 2},
		"no_legal_move":         {"5:5: error: solo has no legal move", 1},
		"no_role":               {"1:1: error: no role is declared", 0},
		"paren_unclosed":        {"5:1: error: unbalanced parenthesis", 0},
		"true_in_head":          {"7:5: error: true cannot be", 0},
		"unbounded_recursion":   {"6:5: error: the recursion restriction is broken: num", 0},
		"unsafe_head":           {"5:5: error: unsafe variable ?where", 0},
		"unsafe_negation":       {"5:40: error: unsafe variable ?thing", 0},
		"unstratified":          {"7:28: error: negation inside a cycle, so the rules are not stratified: calm -> not tense -> calm", 0},
	}
	for _, path := range glob(t, "testdata/invalid/*.kif") {
		for _, backend := range bestAndProver {
			text, want := readFile(t, path), wants[stem(path)]
			got := errorsOf(reasoner.Check(t.Context(), path, text, patient(backend)))
			if len(got) != 1 || want.fault == "" || !strings.HasPrefix(got[0].String(), want.fault) || len(got[0].Moves) != want.steps {
				t.Errorf("%s on %q: got %v, want %v", path, backend, got, want)
			} else if line := strings.Split(string(text), "\n")[got[0].Line-1]; got[0].Source != line {
				t.Errorf("%s: the source is %q, want %q", path, got[0].Source, line)
			}
		}
	}
}

func TestCheckDescribesEachValidCase(t *testing.T) {
	eachCase(t, func(t *testing.T, path string, want counts) {
		for _, backend := range bestAndProver {
			report := reasoner.Check(t.Context(), path, readFile(t, path), patient(backend))
			s := report.Summary
			if len(errorsOf(report)) > 0 || s == nil || !s.Exact {
				t.Fatalf("on %q: got %v and %+v", backend, report.Faults, s)
			}
			if got := (counts{s.States, s.TerminalStates, want.playouts, s.MeanLength, s.MeanGoals}); !got.equal(want) {
				t.Errorf("on %q: got %v, want %v", backend, got, want)
			}
		}
	})
}

func TestCheckWarnsOfIncompleteLists(t *testing.T) {
	report := reasoner.Check(t.Context(), "frog", readFile(t, "testdata/valid/base_input_incomplete.kif"), patient(""))
	want := "[3:1: warning: base leaves out facts that occur in play: (at 3) and 2 more " +
		"4:1: warning: input leaves out legal moves of frog: (leap 3) and 2 more]"
	if got := fmt.Sprint(report.Faults); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

// follow plays a fault's moves.
func follow(t *testing.T, game *reasoner.Game, fault reasoner.Fault) reasoner.State {
	state := game.Initial()
	for _, texts := range fault.Moves {
		var joint []reasoner.Term
		for _, text := range texts {
			joint = append(joint, must(game.Rules().ParseTerm(text))(t))
		}
		state = must(game.Next(t.Context(), state, joint))(t)
	}
	return state
}

func TestCheckReportsAllFaultsOfPlay(t *testing.T) {
	const sheet = `(role Ann) (role Bob) (init start)
		(way jam) (way twice) (way none) (way high) (way loop) (way fine)
		(<= (legal Ann (Go ?w)) (true start) (way ?w))
		(<= (legal Ann back) (true (went ?w)))
		(<= (legal Bob wait) (not (true (went jam))))
		(<= (next (went ?w)) (does Ann (Go ?w)))
		(<= (next start) (does Ann back))
		(<= terminal (true (went ?w)) (distinct ?w jam) (distinct ?w loop))
		(<= (goal Ann 10) (not (true (went none))))
		(<= (goal Ann 20) (true (went twice)))
		(<= (goal Bob 50) (not (true (went high))))
		(<= (goal Bob 101) (true (went high)))`
	want := []string{
		"5 Bob has no legal move after 1 step, in a state that is not terminal [[(Go jam) wait]]",
		"8 the game does not end if play follows a cycle: the state at the start comes back after 2 steps [[(Go loop) wait] [back wait]]",
		"9 Ann has no goal in a terminal state after 1 step [[(Go none) wait]]",
		"9 Ann has several goals in a terminal state after 1 step: 10, 20 [[(Go twice) wait]]",
		"12 the goal 101 is not a whole number from 0 to 100, and Bob gets it after 1 step [[(Go high) wait]]",
	}
	for _, backend := range bestAndProver {
		var got []string
		for _, fault := range errorsOf(reasoner.Check(t.Context(), "sheet", []byte(sheet), patient(backend))) {
			got = append(got, fmt.Sprint(fault.Line, " ", fault.Message, " ", fault.Moves))
		}
		if slices.Sort(got); !slices.Equal(got, slices.Sorted(slices.Values(want))) {
			t.Errorf("on %q got\n%s", backend, strings.Join(got, "\n"))
		}
	}
}

func TestTextOnlyDoesNotPlay(t *testing.T) {
	report := reasoner.Check(t.Context(), "sheet", readFile(t, "testdata/invalid/goal_out_of_range.kif"), reasoner.CheckOptions{TextOnly: true})
	if report.Summary != nil || report.Count(reasoner.SeverityError) != 0 || !strings.Contains(fmt.Sprint(report.Faults), "8:5: warning: the goal 150") {
		t.Errorf("got %+v", report)
	}
}

// flips has 2^30 states. Its mean length is 30, and it has no goal if the last six flips are heads.
func flips() string {
	sheet := `(role r) (init (t 0)) (legal r heads) (legal r tails)
		(<= (next (t ?n)) (true (t ?m)) (succ ?m ?n))
		(<= (next (up ?m)) (true (t ?m)) (does r heads))
		(<= (next (up ?m)) (true (up ?m)))
		(<= terminal (true (t 30)))
		(<= (goal r 100) (late ?m) (not (true (up ?m))))`
	for i := range 30 {
		if sheet += fmt.Sprintf("(succ %d %d)", i, i+1); i >= 24 {
			sheet += fmt.Sprintf("(late %d)", i)
		}
	}
	return sheet
}

func TestPlayoutsFindWhatSearchCannotReach(t *testing.T) {
	for _, backend := range bestAndProver {
		options := patient(backend)
		options.States, options.Playouts = 1000, 3000
		report := reasoner.Check(t.Context(), "flips", []byte(flips()), options)
		faults, s := errorsOf(report), report.Summary
		if len(faults) != 1 || !strings.Contains(faults[0].Message, "r has no goal") {
			t.Fatalf("on %q got %v", backend, faults)
		}
		game := compile(t, must(reasoner.Parse("flips", []byte(flips())))(t), prover)
		if last := follow(t, game, faults[0]); !must(game.Terminal(t.Context(), last))(t) || must(game.Goals(t.Context(), last))(t)[0] != 0 {
			t.Errorf("on %q the moves %v do not reach the fault", backend, faults[0].Moves)
		}
		if s.Exact || s.States != 0 || s.Playouts != 3000 || s.MeanLength != 30 || s.Branching != 2 || math.Abs(s.MeanGoals[0]-100*63/64.0) > 1.5 {
			t.Errorf("on %q the summary is %+v", backend, s)
		}
	}
}

func TestCheckEndsWhenOneStepNeverWould(t *testing.T) {
	sheet := "(role r) (goal r 0) (legal r go) (d 0) (d 1) (d 2) (d 3) (d 4) (d 5) (d 6) (d 7) (<= terminal"
	var vars string
	for i := range 16 {
		sheet, vars = sheet+fmt.Sprintf(" (d ?x%d)", i), vars+fmt.Sprintf(" ?x%d", i)
	}
	sheet += " (not (distinct (f" + vars + ") z)))"
	report := reasoner.Check(t.Context(), "slow", []byte(sheet), reasoner.CheckOptions{Backend: prover, Duration: 50 * time.Millisecond})
	if !strings.Contains(fmt.Sprint(report.Faults), "warning: no playout ended within 0.05 s") {
		t.Errorf("got %v", report.Faults)
	}

	stopped, cancel := context.WithCancel(t.Context())
	cancel()
	if report = reasoner.Check(stopped, "slow", []byte(sheet), patient("")); !strings.Contains(fmt.Sprint(report.Faults), "stopped before") {
		t.Errorf("got %v", report.Faults)
	}
}

func TestExcerptIsShortAndSafe(t *testing.T) {
	sheet := "(role r)\t" + strings.Repeat("(p é)", 500) + "(true \x1b[2J\u009b)" + strings.Repeat("(p 2)", 500)
	fault := errorsOf(reasoner.Check(t.Context(), "sheet", []byte(sheet), reasoner.CheckOptions{}))[0]
	source, pointer, _ := strings.Cut(fault.Excerpt(), "\n")
	shown := []rune(source)
	if len(shown) > 160 || !strings.HasPrefix(string(shown[len(pointer)-1:]), "(true ") || strings.ContainsAny(source, "\x1b\u009b") {
		t.Errorf("got\n%s", fault.Excerpt())
	}
}
