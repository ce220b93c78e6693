package epilog_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"throng/reasoner"
)

// skeleton is a sound game on one line, so that a case's own lines start at 2.
const skeleton = "role(r) init(control(r)) n(1) n(2) legal(go) go :: done terminal :- done goal(r,0) :- ~done\n"

func check(t *testing.T, text string) (faults []string) {
	for _, fault := range reasoner.Check(t.Context(), "sheet", []byte(text), reasoner.CheckOptions{Duration: time.Minute}).Faults {
		faults = append(faults, fault.String())
	}
	return faults
}

func TestFaultsAreAtTheAuthorsLine(t *testing.T) {
	if faults := check(t, skeleton); faults != nil {
		t.Fatal(faults)
	}
	for text, want := range map[string]string{
		"legal(m(X)) :- n(Y) & times(Y,2,X)":         "2:23: error: the built-in times is not supported",
		"max(1,2,2)\nunused :- max(1,2,X)":           "3:11: error: the built-in max is not supported",
		"terminal :- length(a,2)":                    "2:13: error: the built-in length is not supported",
		"terminal :- minus(1,2)":                     "2:13: error: the built-in minus takes 3 arguments, but has 2",
		"f(X) := X":                                  "2:1: error: function definitions with := are not supported",
		"go :: ~at(X)":                               "2:11: error: nothing binds the variable X",
		"go :: ~at(_)":                               "2:11: error: nothing binds the variable _",
		"go :: plus(1,2,3)":                          "2:7: error: the built-in plus cannot be an effect",
		"go :: a | b":                                "2:7: error: a | b cannot be an effect",
		"done ==> more":                              "2:1: error: ==> belongs in an operation",
		"legal(go) :- v(X) & n(X)\nv(Y) :- ~done":    "3:3: error: nothing binds the variable Y",
		"legal(go) :- v(f(X)) & n(X)\nv(Y) :- ~done": "3:1: error: this rule leaves part of its answer unbound",
		"role(X) :- n(X)":                            "2:1: error: role must be a plain fact",
		"terminal :- myWin\nmyWin :- ~myWin":         "3:11: error: negation inside a cycle, so the rules are not stratified: myWin -> not myWin",
		"terminal :- done &\nlegal(go) :- done":      "2:13: error: a sentence holds one :- only",
		"legal(m(1)\nn(3)":                           "2:6: error: unbalanced parenthesis",
		"legal(wait) :- ~done\nterminal :- wait":     "2:7: warning: no operation defines the legal move wait",
		"legal(m(X)) :- n(X)\nm(1) :: done":          "warning: no operation defines the legal move m(2)",
		"terminal :- finnished":                      "2:13: warning: finnished never holds",
		"terminal :- n(1,2)":                         "2:13: warning: n(1,2) never holds: the sheet defines n, but not",
		"terminal :- leq(X,1) & n(X)":                "2:13: warning: leq(X,1) never holds, because X is not yet bound",
		"terminal :- ~n(X) & n(X)":                   "2:13: warning: X is not yet bound",
		"go :: n(3)":                                 "2:7: warning: n(3) is added to the state, but no condition can see it",
		"init(at(1)) init(at(1,2))":                  "2:18: warning: at has both 1 and 2 arguments",
		"~done & done":                               "2:1: warning: ~done & done is not a fact",
		"goal(r,1) :- ~done\n\ngoal(r,150) :- done":  "4:1: error: ",
		"goal(r,N) :- n(N) & done":                   "2:1: error: r has several goals",
		"terminal :- v([])\nv(L) :- ~at(L) | v(a!L)": "error: cannot list the values that can reach this point",
		"terminal :- countofall(f(A,B,C,D,E,F,G,H,I,J,K),\nn(A)&n(B)&n(C)&n(D)&n(E)&n(F)&n(G)&n(H)&n(I)&n(J)&n(K),0)": "2:13: error: countofall may have more than 1024",
	} {
		faults := check(t, skeleton+text)
		if !slices.ContainsFunc(faults, func(fault string) bool { return strings.Contains(fault, want) }) {
			t.Errorf("%s\ngives %q\nwant %q", text, faults, want)
		}
	}
}

func TestASheetNeedsItsEntryPoints(t *testing.T) {
	for part, want := range map[string]string{
		"role(r)":          "no role is declared",
		"init(control(r))": "no role is ever in control",
		"legal(go)":        "no rule defines legal(MOVE)",
	} {
		if _, err := reasoner.Parse("sheet", []byte(strings.Replace(skeleton, part, "", 1))); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("without %s: %v", part, err)
		}
	}
}

const counter = "role(r) init(control(r)) init(step(0)) legal(go) goal(r,100)\n"

func TestCountersThatAreSeenToEndHaveNoLimit(t *testing.T) {
	const advance = "go :: step(N) & plus(N,1,M) ==> ~step(N) & step(M)\n"
	for _, text := range []string{
		advance + "terminal :- step(1500)",
		advance + "terminal :- late  late :- step(N) & leq(1500,N)",
		advance + "terminal :- step(N) & ~leq(N,1499)",
		"go :: step(N) & plus(N,1,M) & leq(M,1500) ==> ~step(N) & step(M)  terminal :- step(N) & minus(N,1500,0)",
		"go :: step(N) & distinct(N,1500) & plus(N,1,M) ==> ~step(N) & step(M)  terminal :- step(N) & minus(N,1500,0)",
	} {
		rules := must(reasoner.Parse("sheet", []byte(counter+text)))(t)
		game := compile(t, rules, "prover")
		if played := must(game.Playouts(t.Context(), game.Initial(), 1, 1))(t); played.MeanLength != 1500 || rules.Limits() != nil {
			t.Errorf("%s\nlasts %g steps, with limits %v", text, played.MeanLength, rules.Limits())
		}
	}
}

func TestACounterNeverOverflowsSilently(t *testing.T) {
	for name, text := range map[string]string{
		"in the operation": "go :: step(N) & plus(N,1,M) ==> ~step(N) & step(M)",
		"in a view":        "after(M) :- step(N) & plus(N,1,M)\ngo :: step(N) & after(M) ==> ~step(N) & step(M)",
		"through two calls": "add(A,B,C) :- plus(A,B,C)\nafter(N,M) :- add(N,1,M) | false\n" +
			"go :: step(N) & after(N,M) ==> ~step(N) & step(M)",
	} {
		text = counter + text + "\nterminal :- step(never)"
		rules := must(reasoner.Parse("sheet", []byte(text)))(t)
		if limits := rules.Limits(); len(limits) != 1 || limits[0].Line != 2 || !strings.Contains(limits[0].Message, "from 1 to 256") {
			t.Errorf("%s: limits %v", name, limits)
		}
		for _, backend := range reasoner.Backends() {
			game := compile(t, rules, backend)
			state := game.Initial()
			for step := range 256 {
				if facts := fmt.Sprint(game.Facts(state)); facts != fmt.Sprintf("[(control r) (step %d)]", step) {
					t.Fatalf("%s on %s: step %d is %s", name, backend, step, facts)
				}
				state = must(game.Next(t.Context(), state, []reasoner.Term{"go"}))(t)
			}
			if _, err := game.Next(t.Context(), state, []reasoner.Term{"go"}); err == nil || !strings.Contains(err.Error(), "sheet:2:") {
				t.Errorf("%s on %s: the step past the range gives %v", name, backend, err)
			}
		}
		if faults := strings.Join(check(t, text), "\n"); !strings.Contains(faults, "error: plus has gone out of range") {
			t.Errorf("%s: check says\n%s", name, faults)
		}
	}
}

func TestFactsThatNeverHoldAreLeftOut(t *testing.T) {
	rules := must(reasoner.Parse("sheet", []byte(skeleton+"go :: ~ghost(1) & (ghost(X) ==> seen(X)) & (~ghost(2) ==> alone)")))(t)
	if kif := rules.KIF(); strings.Contains(kif, "ghost") || !strings.Contains(kif, "(next alone)") {
		t.Error(kif)
	}
}

func TestAGoalMayAskAboutAnother(t *testing.T) {
	if faults := check(t, skeleton+"goal(r,100) :- done & n(3)\ngoal(r,50) :- ~goal(r,100)"); faults != nil {
		t.Error(faults)
	}
}

func TestThousandsOfListedMovesAreRead(t *testing.T) {
	text := []byte(skeleton)
	for i := range 5000 {
		text = fmt.Appendf(text, "legal(m(%d))  m(%[1]d) :: go\n", i)
	}
	must(reasoner.Parse("sheet", text))(t)
}

func TestListsAndSpellingsComeBackAsWritten(t *testing.T) {
	rules := must(reasoner.Parse("sheet", []byte(`role(r) init(control(r)) init(stack([topCard,"Two of (hearts)",[]]))
		legal(pop) pop :: stack(X!L) ==> ~stack(X!L) & stack(L) & held(X!topcard)  terminal :- stack([])  goal(r,100)`)))(t)
	game := compile(t, rules, "")
	facts := game.Facts(must(game.Next(t.Context(), game.Initial(), []reasoner.Term{"pop"}))(t))
	want := []string{"control(r)", "held(topCard ! topcard)", `stack(["Two of (hearts)",[]])`}
	if got := formatted(facts, rules.Format); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	for _, fact := range facts {
		for _, text := range []string{rules.Format(fact), rules.FormatKIF(fact)} {
			if read := must(rules.ParseTerm(text))(t); read != fact {
				t.Errorf("%s reads as %s, want %s", text, read, fact)
			}
		}
	}
}

func TestGrowthIsRefused(t *testing.T) {
	var doubling, left, right strings.Builder
	for i := range 60 {
		fmt.Fprintf(&doubling, "v%d(X) :- ~v%d(f(X)) & ~v%[2]d(g(X))\n", i, i+1)
		fmt.Fprintf(&left, "X%d,X%[1]d,", i)
		fmt.Fprintf(&right, "Y%d,f(Y%d,Y%[2]d),", i, i+1)
	}
	var numbers strings.Builder
	for i := range 500 {
		fmt.Fprintf(&numbers, "n(%d) ", i)
	}
	for text, want := range map[string]string{
		"terminal :- v0(Z)\nv60(X) :- ~done\n" + doubling.String():                    "the rules grow too large",
		"terminal :- v(" + right.String() + "a)\nv(" + left.String() + "a) :- at(X0)": "the rules grow too large",
		numbers.String() + "terminal :- n(X) & n(Y) & plus(X,Y,7)":                    "plus has too many possible inputs",
		"init(long([" + strings.Repeat("a,", 1000) + "a]))":                           "nested deeper than 1000",
		"init(" + strings.Repeat("f(", 1000) + "a" + strings.Repeat(")", 1001):        "nested deeper than 1000",
		"terminal :- " + strings.Repeat("~", 1001) + "done":                           "nested deeper than 1000",
	} {
		if _, err := reasoner.Parse("sheet", []byte(skeleton+text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60s…\ngives %v, want %q", text, err, want)
		}
	}
}

// Whatever translates must be GDL that reads back.
func FuzzTranslate(f *testing.F) {
	f.Add(skeleton)
	for _, path := range must(filepath.Glob("testdata/*.hrf"))(f) {
		f.Add(string(must(os.ReadFile(path))(f)))
	}
	f.Fuzz(func(t *testing.T, text string) {
		rules, err := reasoner.Parse("sheet", []byte(text))
		if err != nil || rules.Dialect() != "epilog" {
			return
		}
		converted, err := reasoner.Parse("converted", []byte(rules.KIF()))
		if err != nil || !slices.Equal(converted.Roles(), rules.Roles()) {
			t.Fatalf("%v in\n%s", err, rules.KIF())
		}
		for _, role := range rules.Roles() {
			if read, err := rules.ParseTerm(rules.Format(role)); err != nil || read != role {
				t.Fatalf("the role %s reads back as %s, %v", role, read, err)
			}
		}
	})
}
