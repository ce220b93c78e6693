package epilog_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"throng/internal/infix"
	"throng/reasoner"
)

func must[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func compile(t *testing.T, rules *reasoner.Rules, backend string) *reasoner.Game {
	t.Helper()
	game := must(reasoner.Compile(t.Context(), rules, reasoner.Options{Backend: backend}))(t)
	t.Cleanup(game.Close)
	return game
}

func formatted[T any](items []T, format func(T) string) (texts []string) {
	for _, item := range items {
		texts = append(texts, format(item))
	}
	slices.Sort(texts)
	return slices.Compact(texts)
}

// agree plays one random game on the interpreter and the translation, and compares every answer.
func agree(t *testing.T, game *reasoner.Game, random *rand.Rand) {
	t.Helper()
	rules := game.Rules()
	sentences, _ := infix.Parse(rules.Text())
	in, state := newInterpreter(sentences), game.Initial()
	var played []string
	same := func(what string, got, want any) {
		t.Helper()
		if fmt.Sprint(got) != fmt.Sprint(want) {
			t.Fatalf("after %v on %s, %s is %v, want %v, in\n%s", played, game.Backend(), what, got, want, rules.Text())
		}
	}
	for len(played) < 60 {
		same("the state", formatted(game.Facts(state), rules.Format), slices.Sorted(maps.Keys(in.state)))
		var goals []int
		for _, role := range in.answers(atom("role", unknown)) {
			first, _ := strconv.Atoi(append(in.answers(atom("goal", role, unknown)), atom("0"))[0].Name)
			goals = append(goals, first)
		}
		same("the score", must(game.Goals(t.Context(), state))(t), goals)
		over := len(in.answers(atom("terminal"))) > 0
		if same("terminal", must(game.Terminal(t.Context(), state))(t), over); over {
			return
		}

		legal := in.answers(atom("legal", unknown))
		move, mover := legal[random.IntN(len(legal))], in.answers(atom("control", unknown))[0]
		var joint []reasoner.Term
		for role, name := range game.Roles() {
			want, chosen := []string{"noop"}, "noop"
			if rules.Format(name) == mover.String() {
				want, chosen = formatted(legal, (*infix.Term).String), move.String()
			}
			same("legal", formatted(must(game.Legal(t.Context(), state, role))(t), rules.Format), want)
			joint = append(joint, must(rules.ParseTerm(chosen))(t))
		}
		played = append(played, move.String())
		in.play(move)
		state = must(game.Next(t.Context(), state, joint))(t)
	}
}

func TestSheetsAgreeWithTheInterpreter(t *testing.T) {
	paths := must(filepath.Glob("testdata/*.hrf"))(t)
	if len(paths) == 0 {
		t.Fatal("no sheets")
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			rules := must(reasoner.Parse(path, must(os.ReadFile(path))(t)))(t)
			if breaches := rules.Breaches(); len(breaches) > 0 {
				t.Errorf("the translation is not standard GDL: %v", breaches)
			}
			random := rand.New(rand.NewPCG(1, 2))
			for _, backend := range reasoner.Backends() {
				game := compile(t, rules, backend)
				for range 8 {
					agree(t, game, random)
				}
			}
		})
	}
}

// sheetWriter makes up rules, with no care for whether their variables are bound.
type sheetWriter struct {
	*rand.Rand
	// views is how many views a condition may call.
	views int
}

func (w sheetWriter) pick(choices ...string) string { return choices[w.IntN(len(choices))] }

func (w sheetWriter) value() string {
	return w.pick("X", "X", "X", "Y", "Y", "Y", "Z", "0", "1", "2")
}

func (w sheetWriter) argument() string {
	if w.IntN(10) == 0 {
		return "f(" + w.value() + ")"
	}
	return w.value()
}

func (w sheetWriter) fact() string {
	return w.pick("p("+w.value()+")", "q("+w.value()+","+w.argument()+")")
}

func (w sheetWriter) condition(depth int) string {
	switch kind := w.IntN(14); {
	case kind < 3 && w.views > 0:
		return fmt.Sprintf("v%d(%s,%s)", w.IntN(w.views), w.argument(), w.argument())
	case kind == 3 && depth > 0, kind == 4 && depth > 0:
		return "~(" + w.conditions(depth-1) + ")"
	case kind == 5 && depth > 0:
		return "(" + w.conditions(depth-1) + " | " + w.conditions(depth-1) + ")"
	case kind == 6 && depth > 0:
		return fmt.Sprintf("countofall(%s,%s,%s)", w.value(), w.conditions(depth-1), w.value())
	case kind == 7:
		return fmt.Sprintf("%s(%s,%s,%s)", w.pick("plus", "minus"), w.value(), w.value(), w.value())
	case kind == 8:
		return fmt.Sprintf("%s(%s,%s)", w.pick("leq", "distinct"), w.argument(), w.argument())
	case kind < 11:
		return "n(" + w.value() + ")"
	}
	return w.fact()
}

func (w sheetWriter) conditions(depth int) string {
	parts := make([]string, 1+w.IntN(depth+2))
	for i := range parts {
		parts[i] = w.condition(depth)
	}
	return strings.Join(parts, " & ")
}

// sheet adds random rules to a fixed game, keeping those that translate.
func (w sheetWriter) sheet() *reasoner.Rules {
	text := `role(a) role(b) n(0) n(1) n(2) init(control(a)) init(step(0)) init(p(1)) init(q(0,2)) init(q(1,f(1)))
		legal(m(X,Y)) :- n(X) & n(Y) & distinct(X,Y)
		m(X,Y) :: control(R) & role(S) & distinct(R,S) ==> ~control(R) & control(S)
		m(X,Y) :: step(N) & plus(N,1,M) ==> ~step(N) & step(M)
		terminal :- step(5)`
	rules, _ := reasoner.Parse("random", []byte(text))
	try := func(format string, args ...any) {
		longer := text + "\n" + fmt.Sprintf(format, args...)
		if parsed, err := reasoner.Parse("random", []byte(longer)); err == nil && len(parsed.Limits()) == 0 {
			text, rules = longer, parsed
		}
	}
	for ; w.views < 3; w.views++ {
		for range 2 {
			text += fmt.Sprintf("\nv%d(%s,%s) :- %s", w.views, w.argument(), w.argument(), w.conditions(1))
		}
	}
	for range 3 {
		try("legal(m(%s,%s)) :- %s", w.value(), w.value(), w.conditions(1))
		try("m(%s,%s) :: %s ==> ~%s & %s", w.value(), w.value(), w.conditions(1), w.fact(), w.fact())
		try("m(X,Y) :: %s ==> %s", w.conditions(2), w.pick(w.fact(), "~"+w.fact(), "sub("+w.value()+")"))
		try("sub(%s) :: %s ==> %s", w.value(), w.conditions(1), w.fact())
		try("goal(%s,%d) :- %s", w.pick("a", "b", "R"), w.IntN(101), w.conditions(1))
	}
	return rules
}

func TestRandomSheetsAgreeWithTheInterpreter(t *testing.T) {
	const sheets, fixedLines, triedRules = 100, 11, 15
	kept := 0
	for seed := range uint64(sheets) {
		random := rand.New(rand.NewPCG(seed, 0))
		game := compile(t, sheetWriter{Rand: random}.sheet(), "prover")
		for range 3 {
			agree(t, game, random)
		}
		kept += max(strings.Count(game.Rules().Text(), "\n")+1-fixedLines, 0)
	}
	if kept < sheets*triedRules/2 {
		t.Errorf("only %d of %d random rules were translated", kept, sheets*triedRules)
	}
}
