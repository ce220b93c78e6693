package ground

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"throng/internal/engine"
	"throng/reasoner/internal/budget"
	"throng/reasoner/internal/gdl"
	"throng/reasoner/internal/prover"
)

// tokenGame moves a token about. Each line has a sound rule first, and then some that may make a second token.
var tokenGame = [][]string{
	{"(init (at a))", "", "(init (at a)) (init (at b))"},
	{"(succ a b) (succ b c)", "(succ a b) (succ b c) (succ c a)", "(succ a b) (succ a c)"},
	{"(init (turn r))", "(init (turn r)) (init (turn s))"},
	{"(<= (next (turn ?q)) (true (turn ?p)) (other ?p ?q))", "(<= (next (turn ?p)) (role ?p) (does r step))"},
	{"(<= (legal ?p (go ?x ?y)) (true (turn ?p)) (true (at ?x)) (spot ?y))", "(<= (legal ?p (go ?x ?y)) (role ?p) (true (at ?x)) (spot ?y))",
		"(<= (legal ?p (go ?x ?y)) (true (turn ?p)) (spot ?x) (spot ?y))"},
	{"(<= (legal ?p step) (true (turn ?p)))", "", "(<= (legal ?p step) (role ?p))"},
	{"(<= (legal ?p drop) (true (turn ?p)) (not (true (at a))) (not (true (at b))) (not (true (at c))))", "",
		"(<= (legal ?p drop) (true (turn ?p)) (not (true (at a))) (not (true (at b))))"},
	{"(<= (left ?x) (does ?p (go ?x ?y)))", "(<= (left ?y) (does ?p (go ?x ?y)))", "(<= (left ?x) (does r (go ?x ?y)))"},
	{"(<= (left ?x) (does ?p step) (succ ?x ?y))", "(<= (left ?x) (does ?p step) (spot ?x))", "(<= (left ?x) (does ?p step) (succ ?x b))"},
	{"(<= (next (at ?x)) (true (at ?x)) (not (left ?x)))", "", "(<= (next (at ?x)) (true (at ?x)) (not (left a)))"},
}

func TestWhatIsProvedUniqueIsSoInEveryState(t *testing.T) {
	proved, several := 0, 0
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 1))
		text := `(role r) (role s) (other r s) (other s r) (spot a) (spot b) (spot c) (<= (legal ?p wait) (role ?p))
			(<= (next (at ?y)) (does ?p (go ?x ?y))) (<= (next (at ?y)) (does ?p step) (true (at ?x)) (succ ?x ?y))
			(<= (next (at a)) (does ?p drop)) (<= (goal r 100) (true (at ?x)))`
		for _, choices := range tokenGame {
			text += "\n" + choices[random.IntN(len(choices))*(random.IntN(4)/3)]
		}
		sheet, err := gdl.Parse("sheet", []byte(text))
		if err != nil {
			t.Fatal(err)
		}
		g := newGrounder(ample, plainPlan(sheet.Program, firstMethods(sheet.Program)))
		g.evaluateStatic()
		unique, two := g.proofs.Unique(sheet.Program.Relations[gdl.Goal].Rules[0], 0, []int{0}), reachesTwoTokens(t, sheet.Program)
		if unique && two {
			t.Fatalf("one token was proved, but there can be two:\n%s", text)
		} else if unique {
			proved++
		} else if two {
			several++
		}
	}
	if t.Logf("%d proved, %d false", proved, several); proved < 50 || several < 50 {
		t.Error("that is too few")
	}
}

func reachesTwoTokens(t *testing.T, source *gdl.Program) bool {
	e, err := prover.New(t.Context(), source, ample.Memory)
	if err != nil {
		t.Fatal(err)
	}
	batch, states := e.NewBatch(0), []engine.State{e.Initial()}
	for i := 0; i < len(states); i++ {
		if strings.Count(fmt.Sprint(e.Facts(states[i])), "(at ") > 1 {
			return true
		}
		batch.Load(states[i : i+1])
		first, second := batch.Legal(0, 0, nil), batch.Legal(0, 1, nil)
		for joint := range len(first) * len(second) {
			batch.Load(states[i : i+1])
			batch.Apply([]engine.Move{first[joint/len(second)], second[joint%len(second)]})
			if next := batch.State(0, nil); !slices.ContainsFunc(states, func(s engine.State) bool { return slices.Equal(s, next) }) {
				states = append(states, next)
			}
		}
	}
	return false
}

// A row of six digits has a million values, and each of them is asked about.
func TestAUniqueValueIsLookedUpByTheCallee(t *testing.T) {
	const row = `(d 0) (d 1) (d 2) (d 3) (d 4) (d 5) (d 6) (d 7) (d 8) (d 9) (<= (full ?i) (true (on ?i ?x)))
		(<= (legal r (put ?i ?x)) (d ?i) (d ?x) %s) (<= (next (on ?i ?x)) (does r (put ?i ?x))) (<= (next ?f) (true ?f))
		(<= (odd ?a ?b ?c ?d ?e ?f) (d ?a) (d ?b) (d ?c) (d ?d) (d ?e) (d ?f) (distinct ?a ?f))
		(<= terminal (true (on 1 ?a)) (true (on 2 ?b)) (true (on 3 ?c)) (true (on 4 ?d)) (true (on 5 ?e)) (true (on 6 ?f)) (not (odd ?a ?b ?c ?d ?e ?f)))`
	limits := budget.Limits{Context: t.Context(), Memory: 8 << 20}
	if program, err := groundText(t, limits, fmt.Sprintf(row, "(not (full ?i))")); err != nil || len(program.Heads) > 1000 {
		t.Errorf("with one digit a place: %v", err)
	}
	if _, err := groundText(t, limits, fmt.Sprintf(row, "")); err == nil {
		t.Error("several digits a place were taken for one")
	}
}

// No pawn is on both sides, but a rule that was separated would find one pawn for each.
func TestUniquenessDoesNotRestOnConditionsOfTheAnswer(t *testing.T) {
	sheet, err := gdl.Parse("sheet", []byte(`(role r) (init (at pawn a)) (init (at pawn b)) (<= (next (at ?k a)) (true (at ?k b)))
		(left pawn a) (right pawn b) (<= (goal r 100) (true (at ?k ?x)) (left ?k ?x) (right ?k ?x))`))
	if err != nil {
		t.Fatal(err)
	}
	g := newGrounder(ample, plainPlan(sheet.Program, firstMethods(sheet.Program)))
	g.evaluateStatic()
	if g.proofs.Unique(sheet.Program.Relations[gdl.Goal].Rules[0], 0, []int{1}) {
		t.Error("one pawn was proved, but there are two")
	}
}
