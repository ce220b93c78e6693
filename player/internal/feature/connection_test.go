package feature

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"throng/internal/term"
	"throng/internal/testkit/enginetest"
	"throng/internal/testkit/testenv"
)

// lines are the coordinates of crossing, whose names are in no order.
var lines = []term.Term{"q", "c", "x", "a", "m"}

// In crossing, a joins the first row to the last and b the columns, by the links that follow it.
const crossing = `(role a) (role b) (other a b) (other b a) (init (turn a))
	(line q) (line c) (line x) (line a) (line m) (by q c) (by c x) (by x a) (by a m)
	(<= (free ?x ?y) (line ?x) (line ?y) (not (true (stone a ?x ?y))) (not (true (stone b ?x ?y))))
	(<= (legal ?r (put ?x ?y)) (true (turn ?r)) (free ?x ?y)) (<= (legal ?r wait) (true (turn ?s)) (other ?r ?s))
	(<= (next (stone ?r ?x ?y)) (or (does ?r (put ?x ?y)) (true (stone ?r ?x ?y))))
	(<= (next (turn ?s)) (true (turn ?r)) (other ?r ?s))
	(<= (held a q ?y) (true (stone a q ?y))) (<= (held b ?x q) (true (stone b ?x q)))
	(<= (held ?r ?x ?y) (held ?r ?u ?v) (or (link ?x ?y ?u ?v) (link ?u ?v ?x ?y)) (true (stone ?r ?x ?y)))
	(<= (wins a) (held a m ?y)) (<= (wins b) (held b ?x m)) (<= open (free ?x ?y))
	(<= terminal (wins ?r)) (<= terminal (not open))
	(<= (goal ?r 100) (wins ?r)) (<= (goal ?r 0) (role ?r) (not (wins ?r)))
	(<= (link ?x ?y ?u ?y) (by ?x ?u) (line ?y)) (<= (link ?x ?y ?x ?v) (by ?y ?v) (line ?x))`

func TestAStoneOnAJoiningSquareIsJoinedToTheSide(t *testing.T) {
	const rising, falling = "(<= (link ?x ?y ?u ?v) (by ?x ?u) (by ?y ?v))", "(<= (link ?x ?y ?u ?v) (by ?x ?u) (by ?v ?y))"
	for _, links := range []string{rising, falling, rising + falling} {
		e := enginetest.Compile(t, crossing+links, "")
		set := of(t, e, Options{Memory: 1 << 30})
		touch := func(i, j int) bool {
			x, y := i/5-j/5, i%5-j%5
			return x*x+y*y == 1 || x*y == 1 && strings.Contains(links, rising) || x*y == -1 && strings.Contains(links, falling)
		}
		stone := func(role, i int) term.Term { return term.New("stone", e.Roles()[role], lines[i/5], lines[i%5]) }
		for _, s := range someSteps(t, e) {
			var want []term.Term
			facts := e.Facts(s.From)
			for role := range 2 {
				for _, line := range []int{0, 4} {
					onSide := func(i int) bool { return [2]int{i / 5, i % 5}[role] == line }
					touching := func(i int, squares []int) int {
						return len(slices.DeleteFunc(slices.Clone(squares), func(j int) bool { return !touch(i, j) }))
					}
					var joined, joining []int
					for range 1 + len(lines) {
						var own []int
						joining = nil
						for i := range 25 {
							if slices.Contains(facts, stone(role, i)) {
								own = append(own, i)
							} else if !slices.Contains(facts, stone(1-role, i)) && (onSide(i) || touching(i, joined) > 0) {
								joining = append(joining, i)
							}
						}
						joined = slices.DeleteFunc(own, func(i int) bool { return !onSide(i) && touching(i, joined) == 0 && touching(i, joining) < 2 })
					}
					for _, i := range slices.DeleteFunc(joining, onSide) {
						want = append(want, term.New(fmt.Sprint("?joins", role), lines[line], stone(role, i)))
					}
				}
			}
			slices.Sort(want)
			if got := named(trueAt(e, set, s.From), "(?joins"); !slices.Equal(got, want) {
				t.Fatalf("with %s in %v:\n got %v\nwant %v", links, facts, got, want)
			}
		}
	}
}

func TestConnectionsAreFoundHoweverTheRulesKeepThem(t *testing.T) {
	expect := func(game string, want int) {
		if got := named(of(t, enginetest.Load(t, game, ""), Options{Memory: 1 << 30}).Names, "(?joins"); len(got) != want {
			t.Errorf("%s has %d inputs for connection, want %d", game, len(got), want)
		}
	}
	expect("hex", 4*9*8)
	expect("connectfour", 0)
	expect(testenv.Shared(t, "corpus/ggp/hexPie.kif"), 4*9*8)
}
