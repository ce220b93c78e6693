package strategy

import (
	"testing"

	"throng/internal/engine"
	"throng/internal/term"
	"throng/internal/testkit/enginetest"
	"throng/reasoner"
)

// race is won by taking the last of a heap, one or two at a time.
const race = `(role a) (role b) (init (heap 4)) (init (turn a))
(less 4 1 3) (less 4 2 2) (less 3 1 2) (less 3 2 1) (less 2 1 1) (less 2 2 0) (less 1 1 0)
(<= (legal ?r (take ?k)) (true (turn ?r)) (true (heap ?n)) (less ?n ?k ?m))
(<= (legal ?r wait) (role ?r) (not (true (turn ?r))))
(<= (next (heap ?m)) (does ?r (take ?k)) (true (heap ?n)) (less ?n ?k ?m))
(<= (next (turn ?r)) (role ?r) (not (true (turn ?r))))
(<= terminal (true (heap 0)))
(<= (goal ?r 0) (true (turn ?r)))
(<= (goal ?r 100) (role ?r) (not (true (turn ?r))))`

// fork is won by going on as one began.
const fork = `(role a) (init start) (side left) (side right)
(<= (legal a (go ?s)) (side ?s))
(<= (next (at ?s)) (true start) (does a (go ?s)))
(<= (next won) (true (at ?s)) (does a (go ?s)))
(<= (next over) (true (at ?s)))
(<= terminal (true over))
(<= (goal a 100) (true won))
(<= (goal a 0) (not (true won)))`

// An undo on the web page leads to a state that no solution or line so far holds.
func TestAThinkerGoesToAnyState(t *testing.T) {
	type visit struct {
		facts []term.Term
		role  int
		want  term.Term
	}
	for sheet, visits := range map[string][]visit{
		race: {{[]term.Term{"(heap 2)", "(turn b)"}, 1, "(take 2)"}, {[]term.Term{"(heap 4)", "(turn a)"}, 0, "(take 1)"}},
		fork: {{[]term.Term{"(at left)"}, 0, "(go left)"}, {[]term.Term{"(at right)"}, 0, "(go right)"}},
	} {
		rules, err := reasoner.Parse("game", []byte(sheet))
		if err != nil {
			t.Fatal(err)
		}
		game, err := reasoner.Compile(t.Context(), rules, reasoner.Options{Backend: "prover"})
		if err != nil {
			t.Fatal(err)
		}
		e := engine.Of(game)
		thinker := New(e, e.Initial(), Options{Roles: []int{0, 1}[:len(e.Roles())], Threads: 1, Memory: 64 << 20, Nodes: 1000})
		for _, v := range visits {
			state, err := e.State(v.facts)
			if err != nil {
				t.Fatal(err)
			}
			thinker.Advance(state, nil)
			if _, err := thinker.Think(t.Context(), false); err != nil {
				t.Fatal(err)
			}
			if seen := thinker.Snapshot(v.role, true); !seen.Proven || seen.Role != v.role || seen.Moves[0].Move != v.want {
				t.Errorf("at %v: got %+v, want %s proven", v.facts, seen, v.want)
			}
		}
	}
}

// In favours, b gets 50 whichever door it opens, and so decides whether a or c gets 100 and the other 40. After a's first
// move, as many doors as it has named are in its favour. A sure 45 is to be had if offered, and some doors may be slow.
const favours = `(role a) (role b) (role c) (init start) (door 1) (door 2) (door 3) (door 4)
(within 1 1) (within 1 2) (within 2 2) (within 1 3) (within 2 3) (within 3 3)
(<= (legal a (ask ?n)) (true start) (within 1 ?n)) (<= (legal a settle) (true start) offered) (<= (legal a wait) (not (true start)))
(<= (legal b (open ?d)) (true (asked ?n)) (door ?d)) (<= (legal b wait) (or (true start) (true late))) (legal c wait)
(<= (next (asked ?n)) (does a (ask ?n))) (<= (next settled) (does a settle))
(<= slowly (does b (open ?d)) (true (asked ?n)) (slow ?n ?d)) (<= (next late) slowly)
(<= (next over) (does b (open ?d)) (not slowly)) (<= (next over) (true late))
(<= (next won) (does b (open ?d)) (true (asked ?n)) (within ?d ?n)) (<= (next won) (true won))
(<= terminal (true over)) (<= terminal (true settled)) (goal b 50) (<= (goal c 40) (true won)) (<= (goal c 100) (not (true won)))
(<= (goal a 100) (true won)) (<= (goal a 40) (true over) (not (true won))) (<= (goal a 45) (true settled))`

func TestAPlayerThatDoesNotCareIsGivenTheMostChancesToHelp(t *testing.T) {
	for _, c := range []struct {
		offer    string
		noSolver bool
		want     term.Term
	}{
		{"", false, "(ask 3)"}, {"", true, "(ask 3)"}, {"offered", true, "(ask 3)"}, {"offered", false, "settle"},
		// One that cannot win is expected to play for time.
		{"(slow 1 1)", false, "(ask 1)"}, {"(slow 1 1)", true, "(ask 1)"}, {"(slow 3 4)", false, "(ask 2)"},
	} {
		e := enginetest.Compile(t, favours+" "+c.offer, "portable")
		for seed := range uint64(6) {
			s := think(t, New(e, e.Initial(), Options{Roles: []int{0}, Threads: 1, Memory: 64 << 20, Nodes: 1000, Seed: seed, NoSolver: c.noSolver}))
			if s.Moves[0].Move != c.want || s.Moves[0].Probability != 1 || s.Proven != (c.want == "settle") {
				t.Errorf("%+v: got %+v", c, s)
			}
		}
	}
}
