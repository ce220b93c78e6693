package reasoner_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"throng/reasoner"
)

func compileText(t *testing.T, sheet, backend string) *reasoner.Game {
	t.Helper()
	return compile(t, must(reasoner.Parse("sheet", []byte(sheet)))(t), backend)
}

func TestGameRefusesMisuse(t *testing.T) {
	for _, backend := range reasoner.Backends() {
		ctx, game := t.Context(), compileText(t, coins, backend)
		first := game.Initial()
		last := must(game.Next(ctx, first, []reasoner.Term{"(take 2)", "wait"}))(t)
		cancelled, cancel := context.WithCancel(ctx)
		cancel()
		expect := func(want string) func(any, error) {
			return func(_ any, err error) {
				t.Helper()
				if err == nil || !strings.Contains(err.Error(), want) {
					t.Errorf("%s: got %v, want %q", backend, err, want)
				}
			}
		}
		expect("(take 3) is not a legal move for Ann")(game.Next(ctx, first, []reasoner.Term{"(take 3)", "wait"}))
		expect("not a legal move for Bob")(game.Next(ctx, first, []reasoner.Term{"(take 1)", "(take 1)"}))
		expect("not a legal move")(game.Next(ctx, first, []reasoner.Term{"(take", ""}))
		expect("one move for each of 2 roles")(game.Next(ctx, first, []reasoner.Term{"wait"}))
		expect("the game is over")(game.Next(ctx, last, []reasoner.Term{"wait", "wait"}))
		expect("no role 2")(game.Legal(ctx, first, 2))
		expect("does not belong")(game.Terminal(ctx, reasoner.State{}))
		expect("does not belong")(game.Goals(ctx, compileText(t, coins, prover).Initial()))
		expect("1 or more")(game.Playouts(ctx, first, 0, 1))
		if _, err := game.Playouts(cancelled, first, 1<<60, 1); !errors.Is(err, context.Canceled) {
			t.Errorf("%s: got %v", backend, err)
		}
		game.Close()
		expect("closed")(game.Legal(ctx, first, 0))
	}
}

func TestGameServesManyGoroutines(t *testing.T) {
	for _, backend := range reasoner.Backends() {
		game := compileText(t, coins, backend)
		want := must(game.Next(t.Context(), game.Initial(), []reasoner.Term{"(take 1)", "wait"}))(t)
		var group sync.WaitGroup
		for range 4 {
			group.Go(func() {
				for range 200 {
					state, err := game.Next(t.Context(), game.Initial(), []reasoner.Term{"(take 1)", "wait"})
					if err != nil || !state.Equal(want) || state.Equal(game.Initial()) {
						t.Errorf("%s: got %v and %v", backend, game.Facts(state), err)
						return
					}
				}
			})
		}
		group.Wait()
	}
}

func TestBentRulesGetTheirOneReading(t *testing.T) {
	const sheet = `(role a) (role b) (init (wall 1 2)) (spot 1) (spot 2)
		(legal ?r pass)
		(<= (legal a (go ?x)) (spot ?x) (not (true (wall ?x ?any))))
		(<= (legal b peek) (goal b 70))
		(<= moved (does ?r ?m))
		(<= (next over) moved)
		(<= terminal (true over))
		(<= terminal moved)
		(<= (goal a 30) (not moved))
		(<= (goal ?r 70) (role ?r) (not (goal ?r 30)))
		(base (wall ?x ?y))
		(<= (input a ?m) (not (input a ?m)))`
	for _, backend := range reasoner.Backends() {
		ctx, game := t.Context(), compileText(t, sheet, backend)
		last := must(game.Next(ctx, game.Initial(), []reasoner.Term{"pass", "pass"}))(t)
		got := fmt.Sprint(jointMoves(t, game, game.Initial()), game.Facts(last), must(game.Goals(ctx, last))(t))
		if want := "[[(go 2) pass] [pass pass] [(go 2) peek] [pass peek]] [over] [30 70]"; got != want {
			t.Errorf("%s: got %s, want %s", backend, got, want)
		}
		var lines []int
		for _, fault := range game.Rules().Breaches() {
			lines = append(lines, fault.Line)
		}
		if want := []int{2, 3, 8, 9, 10, 11, 11, 12}; !slices.Equal(lines, want) {
			t.Errorf("breaches are on lines %v, want %v", lines, want)
		}
	}
}

func TestBrokenGoalsAreScored(t *testing.T) {
	const sheet = `(role none) (role several) (role high) (role word) terminal
		(goal several 80) (goal several 20) (goal high 150) (goal word (win 1))`
	for _, backend := range reasoner.Backends() {
		game := compileText(t, sheet, backend)
		if got := must(game.Goals(t.Context(), game.Initial()))(t); !slices.Equal(got, []int{0, 20, 100, 0}) {
			t.Errorf("%s: got %v", backend, got)
		}
	}
}

// condition is a random body over ?x and ?y, with its meaning.
type condition struct {
	text  string
	holds func(x, y int) bool
}

func randomCondition(random *rand.Rand, depth int) condition {
	if kind := random.IntN(5); depth == 0 {
		k := random.IntN(4)
		return []condition{
			{fmt.Sprintf("(below ?x %d)", k), func(x, _ int) bool { return x < k }},
			{fmt.Sprintf("(below %d ?y)", k), func(_, y int) bool { return k < y }},
			{"(below ?y ?x)", func(x, y int) bool { return y < x }},
			{"(distinct ?x ?y)", func(x, y int) bool { return x != y }},
			{fmt.Sprintf("(distinct ?y %d)", k), func(_, y int) bool { return y != k }},
		}[kind]
	} else if kind == 0 {
		inner := randomCondition(random, depth-1)
		return condition{"(not " + inner.text + ")", func(x, y int) bool { return !inner.holds(x, y) }}
	}
	decisive, text := depth%2 == 0, "(and"
	if decisive {
		text = "(or"
	}
	parts := make([]condition, 2+random.IntN(2))
	for i := range parts {
		parts[i] = randomCondition(random, depth-1)
		text += " " + parts[i].text
	}
	return condition{text + ")", func(x, y int) bool {
		return slices.ContainsFunc(parts, func(c condition) bool { return c.holds(x, y) == decisive }) == decisive
	}}
}

// Shallow bodies are multiplied out, and deep ones get relations of their own.
func TestAnyBodyKeepsItsMeaning(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for round := range 150 {
		body := randomCondition(random, 1+round%5)
		// The pair is wide enough to be halved before a branch borrows it.
		sheet := "(role r) (<= (legal r (m ?x ?y)) " + body.text + " (pair ?x ?y" + strings.Repeat(" pad", round%2*20) + "))"
		var want []reasoner.Term
		for x := range 4 {
			for y := range 4 {
				if sheet += fmt.Sprintf("(pair %d %d%s)", x, y, strings.Repeat(" pad", round%2*20)); x < y {
					sheet += fmt.Sprintf("(below %d %d)", x, y)
				}
				if body.holds(x, y) {
					want = append(want, reasoner.Term(fmt.Sprintf("(m %d %d)", x, y)))
				}
			}
		}
		game := compileText(t, sheet, prover)
		if got := must(game.Legal(t.Context(), game.Initial(), 0))(t); !slices.Equal(got, want) {
			t.Fatalf("%s\ngives %v, want %v", body.text, got, want)
		}
	}
}

// FuzzCheck takes any text all the way through play.
func FuzzCheck(f *testing.F) {
	for _, path := range []string{"valid/not_or", "valid/recursion_nonlinear", "valid/compound_variable", "invalid/no_goal"} {
		f.Add(readFile(f, "testdata/"+path+".kif"))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		options := reasoner.CheckOptions{Duration: 100 * time.Millisecond, States: 200, Playouts: 20, Backend: prover, Memory: 1}
		report := reasoner.Check(t.Context(), "fuzz", text, options)
		if _, err := reasoner.Parse("fuzz", text); err != nil && report.Count(reasoner.SeverityError) == 0 {
			t.Errorf("check finds no error, but Parse gives %v", err)
		}
	})
}
