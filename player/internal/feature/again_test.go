package feature

import (
	"slices"
	"testing"

	"throng/internal/engine"
	"throng/internal/term"
	"throng/internal/testkit/enginetest"
)

// In wedges a stone between two of the rival's earns another. Who has set thirteen wins.
const wedges = `(role a) (role b) (other a b) (other b a) (init (turn a)) (<= (init (stones ?r 0)) (role ?r))
	(by 1 2) (by 2 3) (by 3 4) (by 4 5) (line 5) (<= (line ?x) (by ?x ?y))
	(up 0 1) (<= (up ?x ?y) (by ?x ?y)) (up 5 6) (up 6 7) (up 7 8) (up 8 9) (up 9 10) (up 10 11) (up 11 12) (up 12 13)
	(<= (taken ?x ?y) (true (cell ?x ?y ?r)))
	(<= (legal ?r (set ?x ?y)) (true (turn ?r)) (line ?x) (line ?y) (not (taken ?x ?y)))
	(<= (legal ?r wait) (true (turn ?s)) (other ?r ?s))
	(<= wedged (does ?r (set ?x ?y)) (other ?r ?s) (by ?u ?x) (by ?x ?v) (true (cell ?u ?y ?s)) (true (cell ?v ?y ?s)))
	(<= wedged (does ?r (set ?x ?y)) (other ?r ?s) (by ?u ?y) (by ?y ?v) (true (cell ?x ?u ?s)) (true (cell ?x ?v ?s)))
	(<= (next (cell ?x ?y ?r)) (does ?r (set ?x ?y))) (<= (next (cell ?x ?y ?r)) (true (cell ?x ?y ?r)))
	(<= (next (turn ?r)) (true (turn ?r)) wedged) (<= (next (turn ?s)) (true (turn ?r)) (other ?r ?s) (not wedged))
	(<= (next (stones ?r ?n)) (true (turn ?r)) (true (stones ?r ?m)) (up ?m ?n))
	(<= (next (stones ?r ?n)) (true (stones ?r ?n)) (not (true (turn ?r))))
	(<= terminal (true (stones ?r 13)))
	(<= (goal ?r 100) (true (stones ?r 13))) (<= (goal ?r 0) (other ?r ?s) (true (stones ?s 13)))`

func TestExtraTurnsAgreeWithPlayingEveryMove(t *testing.T) {
	e := enginetest.Compile(t, wedges, "")
	set, batch, seen := of(t, e, Options{Memory: 1 << 30}), e.NewBatch(0), 0
	for _, s := range someSteps(t, e) {
		var want []term.Term
		for role, name := range e.Roles() {
			turn := term.New("turn", name)
			state, err := e.State(append(named(e.Facts(s.From), "(cell"), turn))
			if err != nil {
				t.Fatal(err)
			}
			batch.Load([]engine.State{state})
			joint := []engine.Move{batch.Legal(0, 0, nil)[0], batch.Legal(0, 1, nil)[0]}
			for _, joint[role] = range batch.Legal(0, role, nil) {
				batch.Load([]engine.State{state})
				if batch.Apply(joint); slices.Contains(e.Facts(batch.State(0, nil)), turn) {
					want = append(want, term.New("?again", name, e.Term(role, joint[role])))
				}
			}
		}
		slices.Sort(want)
		if got := named(trueAt(e, set, s.From), "(?again"); !slices.Equal(got, want) {
			t.Fatalf("in %v:\n got %v\nwant %v", e.Facts(s.From), got, want)
		}
		seen += len(want)
	}
	if seen == 0 {
		t.Error("nothing was compared")
	}
}

func TestTurnsInAFixedOrderAreNotExtra(t *testing.T) {
	for _, game := range []string{"connectfour", "nineboard", "trio", "lightcycles"} {
		if got := named(of(t, enginetest.Load(t, game, ""), Options{Memory: 1 << 30}).Names, "(?again"); len(got) > 0 {
			t.Errorf("%s has %v", game, got)
		}
	}
}

// Only the rule for the turn says which squares are neighbours, and that reads them all.
func TestASwapOfRolesDoesNotHideTheBoard(t *testing.T) {
	d := NewDesign(enginetest.Compile(t, wedges, ""), Options{Memory: 1 << 30})
	if err := d.survey(t.Context()); err != nil {
		t.Fatal(err)
	}
	d.stages = d.stages[1+len(sources):] // inputs for extra turns would show the board too
	if set, err := d.Finish(t.Context()); err != nil || len(set.Symmetries) != 15 {
		t.Errorf("got %d symmetries and %v, want 15", len(set.Symmetries), err)
	}
}
