package feature

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"throng/internal/engine"
	"throng/internal/term"
	"throng/internal/testkit/enginetest"
	"throng/internal/testkit/testenv"
	"throng/player/internal/sample"
)

func of(t *testing.T, e engine.Engine, o Options) *Set {
	t.Helper()
	set, err := NewDesign(e, o).Finish(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return set
}

// trueAt lists the inputs that hold in a state.
func trueAt(e engine.Engine, set *Set, state engine.State) (names []term.Term) {
	batch := e.NewBatch(0)
	batch.Load([]engine.State{state})
	words := set.Read(batch, nil)
	for i, name := range set.Names {
		if words[i/64]>>(i%64)&1 == 1 {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

func named(names []term.Term, prefix string) []term.Term {
	return slices.DeleteFunc(slices.Clone(names), func(name term.Term) bool { return !strings.HasPrefix(string(name), prefix) })
}

func someSteps(t *testing.T, e engine.Engine) []sample.Step {
	last, others := lastAndOtherSteps(t.Context(), e)
	steps := last[:40]
	for i := 0; i < len(others); i += len(others) / 100 {
		steps = append(steps, others[i])
	}
	return steps
}

func TestAThreatIsAFreeSquareThatCompletesALine(t *testing.T) {
	for _, backend := range []string{"", "portable"} {
		e := enginetest.Load(t, "tictactoe", backend)
		batch := e.NewBatch(0)
		batch.Load([]engine.State{e.Initial()})
		for turn, square := range []term.Term{"1 1", "1 3", "1 2", "2 2", "2 1"} {
			joint := []engine.Move{batch.Legal(0, 0, nil)[0], batch.Legal(0, 1, nil)[0]}
			joint[turn%2], _ = e.Move(turn%2, "(mark "+square+")")
			batch.Apply(joint)
		}
		inputs := trueAt(e, of(t, e, Options{Memory: 1 << 30}), batch.State(0, nil))
		got := append(named(inputs, "(?threat"), named(inputs, "(?wins")...)
		if want := []term.Term{"(?threat o (cell 3 1 o))", "(?threat x (cell 3 1 x))", "(?wins o o)"}; !slices.Equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}

func TestDerivedInputsAgreeWithPlayingEveryMove(t *testing.T) {
	for game, prefix := range map[string]string{"connectfour": "(?wins", "nineboard": "(?wins", "breakthrough": "(?", "reversi": "(?reach"} {
		e := enginetest.Load(t, game, "")
		set, batch, seen := of(t, e, Options{Memory: 1 << 30}), e.NewBatch(0), 0
		for _, s := range someSteps(t, e) {
			for role, name := range e.Roles() {
				batch.Load([]engine.State{s.From})
				legal := batch.Legal(0, role, nil)
				if len(legal) < 2 {
					continue
				}
				var want []term.Term
				for _, move := range legal {
					joint, words := slices.Clone(s.Joint), symbols(e.Term(role, move))
					joint[role] = move
					batch.Load([]engine.State{s.From})
					if batch.Apply(joint); batch.Terminal(0) && batch.Goal(0, role) == 100 {
						want = append(want, term.New("?wins", name, name))
					}
					want = append(want, term.New(fmt.Sprint("?reach", len(words)-1), name, term.New(string(words[0]), words[max(len(words)-2, 1):]...)))
				}
				slices.Sort(want)
				want = named(slices.Compact(want), prefix)
				got := slices.DeleteFunc(named(trueAt(e, set, s.From), prefix), func(input term.Term) bool { return input.Args()[0] != name })
				if seen += len(want); !slices.Equal(got, want) {
					t.Fatalf("%s in %v:\n got %v\nwant %v", game, e.Facts(s.From), got, want)
				}
			}
		}
		if seen == 0 {
			t.Errorf("%s: nothing was compared", game)
		}
	}
}

// rooks slide over a board of 4 by 4, and burn the square that they leave. Who cannot move has lost.
const rooks = `(role a) (role b) (other a b) (other b a) (by 1 2) (by 2 3) (by 3 4) (line 1) (line 2) (line 3) (line 4)
	(init (cell 1 1 a)) (init (cell 4 4 b)) (init (turn a))
	(<= (beside ?x ?y ?u ?y e) (by ?x ?u) (line ?y)) (<= (beside ?x ?y ?u ?y w) (by ?u ?x) (line ?y))
	(<= (beside ?x ?y ?x ?v n) (by ?y ?v) (line ?x)) (<= (beside ?x ?y ?x ?v s) (by ?v ?y) (line ?x))
	(<= (taken ?x ?y) (true (cell ?x ?y ?any)))
	(<= (open ?x ?y ?u ?v ?d) (beside ?x ?y ?u ?v ?d) (not (taken ?u ?v)))
	(<= (open ?x ?y ?u ?v ?d) (beside ?x ?y ?i ?j ?d) (not (taken ?i ?j)) (open ?i ?j ?u ?v ?d))
	(<= (slides ?r ?x ?y ?u ?v) (true (turn ?r)) (true (cell ?x ?y ?r)) (open ?x ?y ?u ?v ?d))
	(<= (legal ?r (slide ?x ?y ?u ?v)) (slides ?r ?x ?y ?u ?v))
	(<= (legal ?r wait) (true (turn ?s)) (other ?r ?s))
	(<= (next (cell ?u ?v ?r)) (does ?r (slide ?x ?y ?u ?v)))
	(<= (next (cell ?x ?y ash)) (does ?r (slide ?x ?y ?u ?v)))
	(<= (next (cell ?x ?y ?p)) (true (cell ?x ?y ?p)) (not (true (turn ?p))))
	(<= (next (turn ?s)) (true (turn ?r)) (other ?r ?s))
	(<= free (slides ?r ?x ?y ?u ?v)) (<= terminal (not free))
	(<= (goal ?r 0) (true (turn ?r))) (<= (goal ?r 100) (true (turn ?s)) (other ?r ?s))`

// In leaps a king steps and then burns a square in its row or column. A role loses as soon as it is walled in.
const leaps = `(role a) (role b) (other a b) (other b a) (init (turn a)) (init (cell 1 1 a)) (init (cell 5 5 b))
	(by 1 2) (by 2 3) (by 3 4) (by 4 5) (by 5 6) (by 6 7) (by 7 8) (<= (near ?x ?y) (by ?x ?y)) (<= (near ?x ?y) (by ?y ?x))
	(<= (near ?x ?x) (by ?x ?y)) (near 8 8) (<= (taken ?x ?y) (true (cell ?x ?y ?any)))
	(<= (open ?x ?y ?u ?v) (near ?x ?u) (near ?y ?v) (not (taken ?u ?v)))
	(<= (steps ?r ?x ?y ?u ?v) (role ?r) (true (cell ?x ?y ?r)) (open ?x ?y ?u ?v))
	(<= (legal ?r (go ?x ?y ?u ?v ?i ?j)) (true (turn ?r)) (steps ?r ?x ?y ?u ?v) (aims ?u ?v ?i ?j) (not (taken ?i ?j)))
	(<= (aims ?u ?v ?u ?j) (near ?u ?u) (near ?v ?v) (near ?j ?j)) (<= (aims ?u ?v ?i ?j) (aims ?v ?u ?j ?i))
	(<= (legal ?r wait) (true (turn ?s)) (other ?r ?s))
	(<= (next (cell ?u ?v ?r)) (does ?r (go ?x ?y ?u ?v ?i ?j)))
	(<= (next (cell ?x ?y ash)) (does ?r (go ?x ?y ?u ?v ?i ?j)))
	(<= (next (cell ?i ?j ash)) (does ?r (go ?x ?y ?u ?v ?i ?j)) (or (distinct ?i ?u) (distinct ?j ?v)))
	(<= (next (cell ?x ?y ?p)) (true (cell ?x ?y ?p)) (not (true (turn ?p))))
	(<= (next (turn ?s)) (true (turn ?r)) (other ?r ?s))
	(<= (free ?r) (steps ?r ?x ?y ?u ?v)) (<= terminal (role ?r) (not (free ?r)))
	(<= (goal ?r 100) (other ?r ?s) (not (free ?s))) (<= (goal ?r 0) (other ?r ?s) (free ?s))`

func TestAMoveOfThreeSquaresReachesTheOneThatItsPieceLandsOn(t *testing.T) {
	e := enginetest.Compile(t, leaps, "")
	set := of(t, e, Options{Memory: 1 << 30})
	want := []term.Term{"(?reach60 a (go 1 2))", "(?reach60 a (go 2 1))", "(?reach60 a (go 2 2))"}
	if got := named(trueAt(e, set, e.Initial()), "(?reach60 a"); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if threats := named(set.Names, "(?threat"); len(threats) > 0 {
		t.Errorf("a game for room has %d threats", len(threats))
	}
}

func TestAGameForRoomHasTheSquaresWithinTwoMoves(t *testing.T) {
	e := enginetest.Compile(t, rooks, "")
	set := of(t, e, Options{Memory: 1 << 30})
	for _, s := range someSteps(t, e) {
		board := map[[2]int]term.Term{}
		for _, fact := range named(e.Facts(s.From), "(cell") {
			args := fact.Args()
			board[[2]int{int(args[0][0] - '0'), int(args[1][0] - '0')}] = args[2]
		}
		var want []term.Term
		var slide func(role term.Term, from [2]int, moves int)
		slide = func(role term.Term, from [2]int, moves int) {
			for _, d := range [][2]int{{0, 1}, {1, 0}, {0, -1}, {-1, 0}} {
				for x, y := from[0]+d[0], from[1]+d[1]; moves > 0 && min(x, y) >= 1 && max(x, y) <= 4 && board[[2]int{x, y}] == ""; x, y = x+d[0], y+d[1] {
					want = append(want, term.Term(fmt.Sprintf("(?far4 %s (slide %d %d))", role, x, y)))
					slide(role, [2]int{x, y}, moves-1)
				}
			}
		}
		for square, piece := range board {
			if piece != "ash" {
				slide(piece, square, 2)
			}
		}
		slices.Sort(want)
		if got, want := named(trueAt(e, set, s.From), "(?far"), slices.Compact(want); !slices.Equal(got, want) {
			t.Fatalf("in %v:\n got %v\nwant %v", e.Facts(s.From), got, want)
		}
	}
	if far := named(of(t, enginetest.Load(t, "breakthrough", ""), Options{Memory: 1 << 30}).Names, "(?far"); len(far) > 0 {
		t.Errorf("a race has %v", far)
	}
}

func TestAStatusSaysThatAPlayerIsOut(t *testing.T) {
	rules := `(role a) (role b) (role c) (<= (init (at ?r 0)) (role ?r)) (<= (out ?r) (true (at ?r ?x)) (true (hole ?r ?x)))
		(<= (legal ?r (go ?x)) (role ?r) (place ?x) (not (out ?r))) (<= (legal ?r rest) (out ?r))
		(<= (next (at ?r ?x)) (does ?r (go ?x))) (<= (next (at ?r ?x)) (does ?r rest) (true (at ?r ?x)))
		(<= (next (hole ?r ?x)) (true (at ?r ?x))) (<= (next (hole ?r ?x)) (true (hole ?r ?x)))
		(<= terminal (out a) (out b) (out c)) (<= (goal ?r 100) (true (hole ?r 1))) (<= (goal ?r 0) (role ?r) (not (true (hole ?r 1))))`
	for x := range 20 {
		rules += fmt.Sprintf("(place %d)", x)
	}
	e := enginetest.Compile(t, rules, "")
	state, err := e.State([]term.Term{"(at a 3)", "(at b 4)", "(at c 5)", "(hole a 4)", "(hole b 4)"})
	if got := named(trueAt(e, of(t, e, Options{Memory: 1 << 30}), state), "(?status"); err != nil || !slices.Equal(got, []term.Term{"(?status b rest)"}) {
		t.Errorf("got %v and %v", got, err)
	}
	if got := named(of(t, enginetest.Load(t, "reversi", ""), Options{Memory: 1 << 30}).Names, "(?status"); len(got) > 0 {
		t.Errorf("%v only tell the turn", got)
	}
}

// The goals here count the stones square by square, with more gates than anything is derived from.
func TestLargeGoalsLeaveTheOtherInputs(t *testing.T) {
	e := enginetest.Load(t, testenv.Shared(t, "corpus/ggp/othelloSuicide.kif"), "")
	set := of(t, e, Options{Memory: 1 << 30})
	if reach := named(set.Names, "(?reach"); len(e.Network().Nodes) <= maxNodes || len(reach) == 0 || len(set.Symmetries) != 15 {
		t.Errorf("%d nodes gave %d inputs for reach and %d symmetries", len(e.Network().Nodes), len(reach), len(set.Symmetries))
	}
}

// impatient ends after it has been asked some times.
type impatient struct {
	context.Context
	left *int
}

func (c impatient) Err() error {
	if *c.left--; *c.left < 0 {
		return context.DeadlineExceeded
	}
	return nil
}

func TestADesignGoesOnAfterDeadlines(t *testing.T) {
	e := enginetest.Load(t, "nineboard", "")
	design, want, interrupted := NewDesign(e, Options{Memory: 1 << 30}), of(t, e, Options{Memory: 1 << 30}), map[int]bool{}
	for patience := 0; ; patience += 1 + patience/4 {
		if got, err := design.Finish(impatient{t.Context(), new(patience)}); err != nil {
			if !interrupted[len(design.stages)] {
				interrupted[len(design.stages)], patience = true, -1
			}
		} else if !slices.Equal(got.Names, want.Names) || len(interrupted) < 3 {
			t.Fatalf("after stops in %d stages it has %d inputs, want %d", len(interrupted), len(got.Names), len(want.Names))
		} else {
			break
		}
	}
}

func TestWithLittleMemoryTheInputsAreTheFacts(t *testing.T) {
	e := enginetest.Load(t, "connectfour", "")
	if set := of(t, e, Options{Memory: 1000}); len(set.Names) != len(e.Network().Facts) {
		t.Errorf("got %v", set.Names)
	}
}
