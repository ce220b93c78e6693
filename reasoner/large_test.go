package reasoner_test

import (
	"fmt"
	"strings"
	"testing"

	"throng/internal/engine"
	"throng/reasoner"
)

// race has a car on a track of 30 by 30, at up to 5 squares a step each way. A crash leaves it standing.
func race(crash string) string {
	var text strings.Builder
	for v := -5; v <= 5; v++ {
		fmt.Fprintf(&text, "(speed %d) (sum %[1]d -1 %d) (sum %[1]d 0 %[1]d) (sum %[1]d 1 %[3]d)", v, v-1, v+1)
		for x := range 30 {
			fmt.Fprintf(&text, "(moved %d %d %d)", x, v, x+v)
		}
	}
	const drive = `(does car (go ?a ?b)) (true (at ?x ?y)) (true (pace ?vx ?vy)) (sum ?vx ?a ?u) (sum ?vy ?b ?w) (speed ?u) (speed ?w)
		(moved ?x ?u ?tox) (moved ?y ?w ?toy) (track ?tox ?toy)`
	return text.String() + successors(12) + fmt.Sprintf(`(role car) (init (at 9 9)) (init (pace 0 0)) (init (t 0)) (goal car 0)
		(<= (next (t ?b)) (true (t ?a)) (succ ?a ?b)) (<= terminal (true (t 12)))
		(<= (legal car (go ?a ?b)) (sum 0 ?a ?a) (sum 0 ?b ?b))
		(<= (track ?x ?y) (moved ?x 0 ?x) (moved ?y 0 ?y) (not (succ ?x ?y)))
		(<= (next (at ?tox ?toy)) %[1]s) (<= (next (pace ?u ?w)) %[1]s) (<= drives %[1]s)
		(<= (next (at ?x ?y)) (true (at ?x ?y)) %s) (<= (next (pace 0 0)) (not drives))`, drive, crash)
}

func TestOneCarMovesAlongEachAxisApart(t *testing.T) {
	gates := func(crash string) int {
		rules := must(parseText(t, "race", race(crash)).Scramble(1))(t)
		fast := compile(t, rules, "portable")
		expectPlayoutsAgree(t, fast, compile(t, rules, prover), false, 2)
		return engine.Of(fast).Report().Gates
	}
	// The second car leaves copies of itself behind.
	if one, many := gates("(not drives)"), gates("(true (t 3))"); 4*one > many {
		t.Errorf("one car takes %d gates, and many take %d", one, many)
	}
}

// orders has a role give one order to each of three units, or pass at some steps. The rules that are added may spoil that.
func orders(more string) string {
	return successors(20) + `(role red) (role random) (init (t 0)) (<= (next (t ?b)) (true (t ?a)) (succ ?a ?b)) (<= terminal (true (t 6)))
		(unit a) (unit b) (unit c) (<= (init (at ?r ?u 3)) (role ?r) (unit ?u)) (far 0) (far 15)
		(<= (can ?r ?u hold 0) (role ?r) (unit ?u)) (<= (can ?r ?u up ?y) (true (at ?r ?u ?x)) (succ ?x ?y))
		(<= (can ?r ?u fly ?y) (true (at ?r ?u ?x)) (far ?y)) (<= (can ?r ?u down ?y) (true (at ?r ?u ?x)) (succ ?y ?x))
		(<= (legal ?r (orders ?i ?j ?x (to ?k ?z) ?y)) (not (true (t 2))) (can ?r a ?i ?x) (can ?r b ?j ?y) (can ?r c ?k ?z))
		(<= (legal ?r pass) (role ?r) (true (t 2))) (<= (legal red (wait ?u)) (unit ?u) (true (t 2)))
		(<= (order ?r a ?i ?x) (does ?r (orders ?i ?j ?x ?c ?y))) (<= (order ?r b ?j ?y) (does ?r (orders ?i ?j ?x ?c ?y)))
		(<= (order ?r c ?k ?z) (does ?r (orders ?i ?j ?x (to ?k ?z) ?y)))
		(<= (goes ?r ?u ?x) (order ?r ?u ?i ?x) (distinct ?i hold) (not (does red (wait ?u)))) (<= (moves ?r ?u) (goes ?r ?u ?x))
		(<= (next (at ?r ?u ?x)) (goes ?r ?u ?x)) (<= (next (at ?r ?u ?x)) (true (at ?r ?u ?x)) (not (moves ?r ?u)))
		(<= (next met) (does red (orders ?i ?i ?x ?c ?x))) (<= (next (waited ?u)) (does ?r (wait ?u)))
		(<= (sees red ?u) (moves random ?u)) (<= (goal red ?x) (true (at red a ?x)))` + more
}

func TestTuplesOfOrdersAreCompiledPartByPart(t *testing.T) {
	rules := must(parseText(t, "orders", orders("")).Scramble(1))(t)
	fast := compile(t, rules, "portable")
	if e := engine.Of(fast); e.MoveCount(0) < 50_000 || e.Report().Gates > 3000 {
		t.Errorf("%d moves take %d gates", e.MoveCount(0), e.Report().Gates)
	}
	expectPlayoutsAgree(t, fast, compile(t, rules, prover), false, 5)
	expectFirstMovesUniform(t, fast)
}

func TestTuplesStayWholeWhereThePartsWouldPlayAnotherGame(t *testing.T) {
	for _, more := range []string{
		"(legal red resign)",
		"(<= (legal red (orders hold hold 0 (to hold 0) 1)) (true met))",
		"(<= (legal red (orders ?i ?i 0 (to ?i 0) 0)) (true (t 2)) (unit ?i))",
		"(<= (next (played ?m)) (does red ?m))",
		"(<= (next busy) (not (does red (orders hold hold 0 (to hold 0) 0))))",
		"(<= (next able) (legal red pass))",
	} {
		// Whole, they do not fit in this memory.
		game := must(reasoner.Compile(t.Context(), parseText(t, "orders", orders(more)), reasoner.Options{Memory: 8 << 20}))(t)
		if game.Close(); game.Backend() != prover {
			t.Errorf("%s runs on %s", more, game.Backend())
		}
	}
}

// maze is won by a path over a board of 3 by 4. The rules list a path's squares, of which there may be this many.
func maze(longest int) string {
	text, squares := "", "nil"
	for i := range longest {
		squares = fmt.Sprintf("(cons ?s%d %s)", i, squares)
		text += fmt.Sprintf("(<= (list %s)", squares)
		for j := range i + 1 {
			text += fmt.Sprintf(" (square ?s%d)", j)
		}
		text += ")\n"
	}
	for s := range 12 {
		if text += fmt.Sprintf("(square %d) (link %[1]d %d)", s, s+3); s%3 < 2 {
			text += fmt.Sprintf("(link %d %d)", s, s+1)
		}
	}
	return text + `(role p) (list nil) (<= (beside ?a ?b) (or (link ?a ?b) (link ?b ?a))) (goal p 0)
		(<= (legal p (open ?s)) (square ?s) (not (true (open ?s)))) (<= (next ?f) (does p ?f)) (<= (next ?f) (true ?f))
		(<= (with ?s nil (cons ?s nil)) (square ?s))
		(<= (with ?s (cons ?h ?t) (cons ?h ?u)) (square ?h) (distinct ?s ?h) (list ?t) (with ?s ?t ?u) (list (cons ?h ?u)))
		(<= (way 11 ?seen) (true (open 11)) (list ?seen))
		(<= (way ?s ?seen) (true (open ?s)) (with ?s ?seen ?more) (beside ?s ?t) (way ?t ?more))
		(<= won (way 0 nil)) (<= terminal won) (<= (goal p 100) won)`
}

func TestAListOfVisitedSquaresIsDroppedOnlyWhereItChangesNothing(t *testing.T) {
	// The shortest way needs a list of 5.
	for _, longest := range []int{11, 4} {
		rules := must(parseText(t, "maze", maze(longest)).Scramble(1))(t)
		game := must(reasoner.Compile(t.Context(), rules, reasoner.Options{Memory: 8 << 20}))(t)
		defer game.Close()
		if game.Backend() != prover {
			expectPlayoutsAgree(t, game, compile(t, rules, prover), false, 10)
		} else if longest == 11 {
			t.Error("the lists were kept, though they are long enough for every way")
		}
	}
}

// walk has one token on a board of 3 by 3, and a relation that is too large for 8 MiB unless it is on demand.
const walk = `(role p) (n 1) (n 2) (n 3) (init (at 2 2)) (init (t 0)) (<= (next (t ?b)) (true (t ?a)) (succ ?a ?b)) (<= terminal (true (t 3)))
	(<= (legal p (go ?x ?y)) (n ?x) (n ?y)) (<= (next (at ?x ?y)) (does p (go ?x ?y))) (goal p 0)
	(<= (large ?a ?b ?c ?d) (true (t ?a)) (succ ?b ?e) (succ ?c ?f) (succ ?d ?g)) (<= (legal p rest) (large 0 0 0 0))
	(<= (next (at ?x ?y)) (does p rest) (true (at ?x ?y)))`

func expectAgreementOnDemand(t *testing.T, more string) {
	t.Helper()
	rules := parseText(t, "walk", successors(20)+walk+more)
	game := must(reasoner.Compile(t.Context(), rules, reasoner.Options{Backend: "portable", Memory: 8 << 20}))(t)
	defer game.Close()
	expectPlayoutsAgree(t, game, compile(t, rules, prover), false, 20)
}

func TestACalleeKeepsItsOwnTestOfAFactThatIsLookedUp(t *testing.T) {
	for _, square := range []string{"?x 1", "?x ?x"} {
		expectAgreementOnDemand(t, fmt.Sprintf(`(<= (home %s) (true (at %[1]s))) (<= (legal p wave) (true (at ?x ?y)) (home ?x ?y))`, square))
	}
}

func TestALookupIsNotPassedDownARecursionOverTermsForEver(t *testing.T) {
	expectAgreementOnDemand(t, `(init (count z)) (<= (next (count (s ?n))) (true (count ?n)) (small ?n))
		(small z) (small (s z)) (small (s (s z))) (<= (even z) (true (at ?x 1))) (<= (even (s (s ?n))) (small ?n) (even ?n))
		(<= (legal p wave) (true (count ?n)) (even ?n))`)
}
