package reasoner_test

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"throng/internal/engine"
	"throng/reasoner"
)

var ruleSets = flag.Uint64("rule-sets", 200, "how many random games to check")

func TestRandomRulesAgreeWithTheProver(t *testing.T) {
	for seed := range *ruleSets {
		text := newRuleWriter(seed, false).game()
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			defer func() {
				if t.Failed() {
					t.Log(text)
				}
			}()
			rules := must(reasoner.Parse("random.kif", []byte(text)))(t)
			slow, fast := compile(t, rules, prover), compile(t, rules, laneBackends()[0])
			for _, backend := range laneBackends() {
				if backend != fast.Backend() {
					fast = compileAgain(t, fast, backend)
				}
				decisive := seed%4 == 0 && engine.Of(fast).PrepareDecisive(t.Context())
				expectPlayoutsAgree(t, fast, slow, decisive, 5)
				expectFirstMovesUniform(t, fast)
			}
		})
	}
}

// In this little memory, relations of ten thousand rows are grounded on demand.
func TestRandomRulesOnDemandAgreeWithTheProver(t *testing.T) {
	for seed := range *ruleSets / 8 {
		text := newRuleWriter(seed, true).game()
		rules := must(reasoner.Parse("random.kif", []byte(text)))(t)
		if !t.Run(fmt.Sprint(seed), func(t *testing.T) {
			fast := must(reasoner.Compile(t.Context(), rules, reasoner.Options{Backend: reasoner.Backends()[0], Memory: 16 << 20}))(t)
			defer fast.Close()
			expectPlayoutsAgree(t, fast, compile(t, rules, prover), false, 5)
		}) {
			t.Log(text)
		}
	}
}

func expectFirstMovesUniform(t *testing.T, game *reasoner.Game) {
	t.Helper()
	e := engine.Of(game)
	batch, roles := e.NewBatch(5), len(e.Roles())
	batch.Load(slices.Repeat([]engine.State{e.Initial()}, batch.Lanes()))
	counts, playouts := map[[2]int]float64{}, 0.0
	for playouts < 2000 {
		batch.Playout(engine.Run{Lines: true})
		for lane := range batch.Lanes() {
			line := batch.Line(lane, nil)
			if len(line) == 0 {
				return
			}
			for role, move := range line[:roles] {
				counts[[2]int{role, int(move)}]++
			}
			playouts++
		}
	}
	for role := range roles {
		legal, chiSquare := batch.Legal(0, role, nil), 0.0
		share, freedom := playouts/float64(len(legal)), float64(len(legal)-1)
		for _, move := range legal {
			chiSquare += math.Pow(counts[[2]int{role, int(move)}]-share, 2) / share
		}
		if chiSquare > freedom+6*math.Sqrt(2*freedom)+15 {
			t.Errorf("%s: chi-square is %.0f for the %d moves of role %d", game.Backend(), chiSquare, len(legal), role)
		}
	}
}

// ruleWriter writes a stratified, safe game that may be broken in every way
// that play can show, except that it always ends.
type ruleWriter struct {
	*rand.Rand
	strings.Builder
	roles []string
	// huge asks for relations that cannot be grounded whole.
	huge bool
}

// A template is an atom with % for each argument.
type templates []string

var (
	constants    = []string{"a", "b", "c"}
	factForms    = templates{"on", "(p %)", "(q % %)", "(r (f %))"}
	moveForms    = templates{"wait", "(m %)", "(n % %)"}
	perceptForms = templates{"ping", "(hint %)", "(m %)", "(pair % %)"}
)

func newRuleWriter(seed uint64, huge bool) *ruleWriter {
	return &ruleWriter{Rand: rand.New(rand.NewPCG(seed, 7)), huge: huge}
}

func (w *ruleWriter) game() string {
	w.roles = []string{"one", "two", "random"}[:1+w.IntN(3)]
	for i, role := range w.roles {
		fmt.Fprintf(w, "(role %s) (follows %[1]s %s)\n", role, w.roles[(i+1)%len(w.roles)])
	}
	w.WriteString("(item a) (item b) (item c) (init (turn one)) (init (t 0))\n")
	length := 3 + w.IntN(8)
	for step := range length {
		fmt.Fprintf(w, "(<= (next (t %d)) (true (t %d)))\n", step+1, step)
	}
	fmt.Fprintf(w, "(<= terminal (true (t %d)))\n", length)
	w.turns()
	for range 5 {
		fmt.Fprintf(w, "(edge %s %s) (init %s)\n", pickFrom(w, constants), pickFrom(w, constants), w.fill(pickFrom(w, factForms), constants))
	}

	known := w.views(templates{"(item %)", "(edge % %)"}, "fixed", 1)
	known = append(known, wrap("(true %s)", factForms)...)
	known = append(known, known[len(known)-3:]...)
	for _, feature := range []func() templates{w.beat, w.walls, w.claims, w.paths} {
		if w.IntN(2) == 0 {
			known = append(known, feature()...)
		}
	}
	if w.huge {
		known = append(known, w.hugeViews(known)...)
	}
	known = w.views(known, "view", 3)
	takeTurns := w.IntN(3) > 0
	for _, role := range w.roles {
		turn := ""
		if takeTurns {
			turn = fmt.Sprintf("(true (turn %s))", role)
			fmt.Fprintf(w, "(<= (legal %s wait) (not %s))\n", role, turn)
		}
		if w.IntN(6) == 0 {
			w.board(role, turn)
		} else if w.IntN(12) == 0 {
			w.sliders(role, turn)
		} else if w.IntN(8) > 0 {
			w.rule(fmt.Sprintf("(legal %s (m %%))", role), templates{"(item %)"}, nil, turn)
		}
		for range 3 {
			w.rule(fmt.Sprintf("(legal %s %s)", role, pickFrom(w, moveForms)), known, known, turn)
		}
		if w.IntN(2) == 0 {
			fmt.Fprintf(w, "(<= (able %s) (legal %[1]s ?m)) (<= terminal (not (able %[1]s)))\n", role)
		}
		for range w.IntN(10) {
			w.rule(fmt.Sprintf("(goal %s %d)", role, w.IntN(102)), known, known, pickFrom(w, []string{"", "", "(true (turn one))"}))
		}
	}
	for range w.IntN(3) {
		w.rule("terminal", known, known, "(not (true (t 0))) (true "+w.fill("(q % %)", constants)+")")
	}
	for _, role := range w.roles {
		known = append(known, wrap("(does "+role+" %s)", moveForms)...)
		known = append(known, fmt.Sprintf("(legal %s (m %%))", role))
	}
	known = w.views(known, "effect", 2)
	for _, fact := range factForms {
		frame := w.fill(strings.Replace(fact, "%", "?x", 1), []string{"?y"})
		if w.IntN(4) > 0 {
			w.rule("(next "+frame+")", known, known, "(true "+frame+")")
		}
		for range 1 + w.IntN(3) {
			w.rule("(next "+fact+")", known, known, "")
		}
	}
	if w.IntN(2) == 0 {
		w.percepts(append(known, wrap("(next %s)", factForms)...))
	}
	return w.String()
}

// percepts shows each role things that rest on the state, the moves and the next state.
func (w *ruleWriter) percepts(known templates) {
	for _, role := range w.roles {
		for range w.IntN(4) {
			w.rule(fmt.Sprintf("(sees %s %s)", role, pickFrom(w, perceptForms)), known, known, "")
		}
	}
	fmt.Fprintln(w, pickFrom(w, []string{
		"(sees one always)",
		"(<= (sees ?r (did ?s ?m)) (role ?r) (does ?s ?m))",
		"(<= (sees ?s ?f) (true (turn ?r)) (follows ?r ?s) (true ?f))",
		"(<= (sees nobody on) (true on))",
	}))
}

// turns passes the turn round, though in some games a move keeps it.
func (w *ruleWriter) turns() {
	w.WriteString("(<= (next (turn ?s)) (true (turn ?r)) (follows ?r ?s) (not again))\n(<= (next (turn ?r)) (true (turn ?r)) again)\n")
	if w.IntN(5) == 0 {
		fmt.Fprintf(w, "(<= again (true (turn ?r)) (does ?r %s))\n", w.fill("(m %)", constants))
	}
}

// beat adds a second cycle, which makes the period longer than a round of turns.
func (w *ruleWriter) beat() templates {
	period := 2 + w.IntN(4)
	for i := range period {
		fmt.Fprintf(w, "(<= (next (beat %d)) (true (beat %d)))\n", (i+1)%period, i)
	}
	w.WriteString("(init (beat 0))\n")
	return templates{"(true (beat 0))", "(true (beat 1))"}
}

// walls adds facts that never change, or that only look as if they did not.
func (w *ruleWriter) walls() templates {
	const frame = "(<= (next (wall ?x ?y)) (true (wall ?x ?y)))"
	for range 4 {
		fmt.Fprintf(w, "(init %s) ", w.fill("(wall % %)", constants))
	}
	fmt.Fprintln(w, pickFrom(w, []string{
		frame, frame, frame,
		frame + " (<= (next (wall ?x ?x)) (does one (m ?x)))",
		frame + " (<= (built (wall a ?x)) (does one (m ?x))) (<= (next ?f) (built ?f))",
		"(<= (next (wall ?x ?y)) (true (wall ?x ?y)) (not (does one (m ?x))))",
		"(<= (next (wall ?x ?x)) (true (wall ?x ?x)))",
		"(<= (next (wall a ?y)) (true (wall a ?y)))",
	}))
	return templates{"(true (wall % %))", "(true (wall % %))"}
}

// claims adds endings that only one role's moves bring about. One may hold from the start.
func (w *ruleWriter) claims() templates {
	w.WriteString(`(<= (next (own ?r ?x)) (true (turn ?r)) (does ?r (m ?x)))
		(<= (next (own ?r ?x)) (true (own ?r ?x)) (not (gives ?r))) (<= (gives ?r) (true (turn ?r)) (does ?r (m c)))
		(<= terminal (true (own ?r a)) (true (own ?r b)))` + "\n")
	for _, role := range w.roles {
		for _, square := range constants[:2] {
			if w.IntN(4) == 0 {
				fmt.Fprintf(w, "(init (own %s %s))\n", role, square)
			}
		}
	}
	return templates{"(true (own one %))"}
}

// paths adds a recursion round a ring whose links come and go, and keeps its answers in the state.
func (w *ruleWriter) paths() templates {
	w.WriteString(`(ring a b) (ring b c) (ring c d) (ring d a) (<= (next (was ?x ?y)) (path ?x ?y))
		(<= (link ?x ?y) (ring ?x ?y) (not (true (p ?x)))) (<= (link ?x ?y) (true (q ?x ?y)))` + "\n")
	fmt.Fprintln(w, pickFrom(w, []string{
		"(<= (path ?x ?y) (link ?x ?y)) (<= (path ?x ?z) (path ?x ?y) (link ?y ?z))",
		"(<= (path ?x ?y) (link ?x ?y)) (<= (path ?x ?z) (path ?x ?y) (path ?y ?z))",
		"(<= (path ?x ?x) (true (r (f ?x)))) (<= (path ?x ?y) (path ?x ?x) (link ?x ?y)) (<= (path ?y ?y) (path ?x ?x) (path ?x ?y))",
	}))
	return templates{"(path % %)"}
}

// hugeViews adds relations with millions of rows, of which play asks about a few.
// One of them asks for some row of a list but those that it excepts.
func (w *ruleWriter) hugeViews(known templates) templates {
	for i := range 40 {
		fmt.Fprintf(w, "(any %d) ", i)
	}
	w.WriteString(`(<= (any ?x) (item ?x)) (<= (huge ?x ?y ?i ?j ?k ?l) (small ?x ?y) (any ?i) (any ?j) (any ?k) (any ?l))
		(<= (list ?x ?y ?z) (item ?x) (true (q ?y ?z))) (<= (list ?x ?y ?z) (true (p ?x)) (edge ?y ?z))
		(<= (other ?x ?but) (item ?but) (true (p ?x)) (huge a a ?x ?x ?x ?but))
		(<= (other ?x ?but) (item ?but) (list ?x ?y ?z) (distinct ?z ?but))
		(<= (next (kept ?x ?y)) (item ?x) (item ?y) (not (other ?x ?y)))` + "\n")
	w.token()
	if w.IntN(2) == 0 {
		known = known[:2] // the static ones
	}
	for range 3 {
		w.rule("(small % %)", known, known, "")
	}
	return templates{"(other % %)", "(other % %)", "(huge % % a b 1 2)"}
}

// token adds a fact whose arguments are passed on to a huge relation. In some games there can be two such facts.
func (w *ruleWriter) token() {
	fmt.Fprintln(w, `(init (token a b)) (<= (next (token ?z ?x)) (true (token ?x ?y)) (does one (m ?z)))
		(<= (shifted ?x) (does one (m ?x))) (<= shifts (shifted ?x))
		(<= (near ?x ?y ?z) (huge ?x ?y ?z a 1 2) (not (true (p ?z))))
		(<= (near ?x ?y ?z) (edge ?w ?z) (true (q ?x ?w)) (near ?x ?y ?w))
		(<= (near ?x ?x ?z) (item ?x) (item ?z) (or (true (p ?x)) (true (r (f ?x)))))
		(<= (near a ?y ?z) (edge ?y ?z))
		(<= (next (safe ?z)) (item ?z) (true (token ?x ?y)) (not (near ?x ?y ?z)))
		(<= (next (open ?x ?z)) (item ?z) (item ?x) (not (near ?x ?z ?z)))
		(<= (next (seen ?z)) (near ?x ?y ?z) (true (token ?x ?y)))
		(<= (next (token ?x ?y)) (true (token ?x ?y))`, pickFrom(w, []string{"(not shifts)", "(not shifts)", "(not (shifted a))"}), ")")
}

// board gives a role enough moves for a grid of several rows. Ragged sets of them change the state.
func (w *ruleWriter) board(role, turn string) {
	for square := range 49 {
		if x, y := square/7, square%7; w.IntN(8) > 0 {
			fmt.Fprintf(w, "(jump %s %d %d %s) ", role, x, y, pickFrom(w, constants))
		}
	}
	fmt.Fprintf(w, `(<= (legal %s (go ?x ?y)) (jump %[1]s ?x ?y ?c) (not (true (left ?x))) (not (true (q ?c ?c))) %s)
		(<= (next (left ?x)) (does %[1]s (go ?x ?y))) (<= (next (left ?x)) (true (left ?x)))
		(<= (next (q a ?c)) (does %[1]s (go ?x ?y)) (jump %[1]s ?x ?y ?c))`+"\n", role, turn)
}

// sliders gives a role pieces that slide over empty squares. What arrives is read
// from the state, or named by the move. Two pieces may start on one square.
func (w *ruleWriter) sliders(role, turn string) {
	const side = 5
	for square := range side * side {
		x, y := square/side, square%side
		for direction, step := range [][2]int{{0, 1}, {0, -1}, {1, 0}, {-1, 0}} {
			if toX, toY := x+step[0], y+step[1]; min(toX, toY) >= 0 && max(toX, toY) < side {
				fmt.Fprintf(w, "(beside %d %d %d) ", square, toX*side+toY, direction)
			}
		}
	}
	for range 6 {
		fmt.Fprintf(w, "(init (piece %d %s)) ", w.IntN(side*side), pickFrom(w, constants))
	}
	move, mover := "(slide ?from ?to)", "(true (piece ?from ?kind))"
	if w.IntN(2) == 0 {
		move, mover = "(slide ?kind ?from ?to)", ""
	}
	fmt.Fprintf(w, `(<= (taken ?s) (true (piece ?s ?kind))) (<= (ray ?from ?to ?d) (beside ?from ?to ?d))
		(<= (ray ?from ?to ?d) (beside ?from ?s ?d) (not (taken ?s)) (ray ?s ?to ?d))
		(<= (legal %[1]s %[2]s) (true (piece ?from ?kind)) (ray ?from ?to ?d) %[4]s %[5]s)
		(<= (next (piece ?to ?kind)) (does %[1]s %[2]s) %[3]s)
		(<= (stirred ?from) (does %[1]s %[2]s)) (<= (stirred ?to) (does %[1]s %[2]s))
		(<= (next (piece ?s ?kind)) (true (piece ?s ?kind)) (not (stirred ?s)))
		(<= (next (p ?kind)) (true (piece 12 ?kind)))`+"\n",
		role, move, mover, turn, pickFrom(w, []string{"", "(not (taken ?to))", "(not (true (piece ?to ?kind)))"}))
}

// views adds strata of two relations each, which may use themselves and each other.
func (w *ruleWriter) views(known templates, name string, strata int) templates {
	for stratum := range strata {
		var own templates
		for i := range 2 {
			own = append(own, fmt.Sprintf("(%s%d%d%s)", name, stratum, i, strings.Repeat(" %", w.IntN(3))))
		}
		for _, head := range own {
			w.rule(head, known, known, "")
			for range w.IntN(3) {
				w.rule(head, append(own[:2:2], pickFrom(w, known), pickFrom(w, known)), known, "")
			}
		}
		known = append(known, own...)
	}
	return known
}

func (w *ruleWriter) rule(head string, positive, negative templates, given string) {
	body := given
	for range 1 + w.IntN(2) {
		body += " " + w.fill(pickFrom(w, positive), []string{"?x", "?y", "?z", "?x", "?y", pickFrom(w, constants)})
	}
	bound := []string{pickFrom(w, constants)}
	for _, variable := range []string{"?x", "?y", "?z"} {
		if strings.Contains(body, variable) {
			bound = append(bound, variable, variable)
		}
	}
	test := func() string {
		if w.IntN(3) == 0 {
			return w.fill("(distinct % %)", bound)
		}
		return w.fill(pickFrom(w, negative), bound)
	}
	for i := w.IntN(3); i > 0 && negative != nil; i-- {
		body += fmt.Sprintf(pickFrom(w, []string{" (not %[1]s)", " (not %[1]s)", " (or %s %s)", " (or %s (not %s))"}), test(), test())
	}
	fmt.Fprintf(w, "(<= %s %s)\n", w.fill(head, bound), body)
}

func (w *ruleWriter) fill(template string, arguments []string) string {
	for strings.Contains(template, "%") {
		template = strings.Replace(template, "%", pickFrom(w, arguments), 1)
	}
	return template
}

func pickFrom(w *ruleWriter, choices []string) string { return choices[w.IntN(len(choices))] }

func wrap(format string, forms templates) (wrapped templates) {
	for _, form := range forms {
		wrapped = append(wrapped, fmt.Sprintf(format, form))
	}
	return wrapped
}
