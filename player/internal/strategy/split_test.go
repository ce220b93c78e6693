package strategy

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/sirupsen/logrus/hooks/test"

	"throng/internal/engine"
	"throng/internal/term"
	"throng/internal/testkit/compound"
	"throng/internal/testkit/enginetest"
	"throng/player/internal/insight"
)

// twoHeaps is won by taking the last of either heap, one or two at a time. Each role starts on a heap that
// it can win, but a's is the smaller: so b's heap, which it is sure to win alone, loses the game.
func twoHeaps() string {
	sheet := `(role a) (role b) (other a b) (other b a)
	(init (heap left 31)) (init (turn left a)) (init (heap right 61)) (init (turn right b))
	(<= (legal ?r (take ?s ?k)) (true (turn ?s ?r)) (true (heap ?s ?n)) (less ?n ?k ?m))
	(<= (next (heap ?s ?m)) (does ?r (take ?s ?k)) (true (heap ?s ?n)) (less ?n ?k ?m))
	(<= (next (turn ?s ?o)) (true (turn ?s ?r)) (other ?r ?o))
	(<= terminal (true (heap ?s 0)))
	(<= (won ?r) (true (heap ?s 0)) (true (turn ?s ?o)) (other ?o ?r))
	(<= (goal ?r 100) (won ?r)) (<= (goal ?r 0) (role ?r) (not (won ?r))) (less 1 1 0)`
	for n := 2; n <= 61; n++ {
		sheet += fmt.Sprintf("(less %d 1 %d) (less %d 2 %d)", n, n-1, n, n-2)
	}
	return sheet
}

func TestBoardsPickTheMovesButProveNothing(t *testing.T) {
	e := enginetest.Compile(t, twoHeaps(), "")
	log, _ := test.NewNullLogger()
	thinker := New(e, e.Initial(), Options{Roles: []int{0, 1}, Threads: 1, Memory: 64 << 20, Nodes: 200, Seed: 1, Log: log})
	batch, random, methods := e.NewBatch(0), rand.New(rand.NewPCG(1, 0)), map[string]int{}
	for batch.Load([]engine.State{e.Initial()}); !batch.Terminal(0); {
		if _, err := thinker.Think(t.Context(), false); err != nil {
			t.Fatal(err)
		}
		var joint []engine.Move
		for role := range e.Roles() {
			s, legal := thinker.Snapshot(role, true), []term.Term{}
			for _, move := range batch.Legal(0, role, nil) {
				legal = append(legal, e.Term(role, move))
			}
			methods[s.Method]++
			for _, c := range s.Moves {
				if !slices.Contains(legal, c.Move) {
					t.Fatalf("%s is not among %v", c.Move, legal)
				}
				// While a plays its best, b is lost.
				if role == 1 && c.Floor > 0 || role == 0 && c.Probability > 0 && c.Ceiling < 100 {
					t.Fatalf("role %d is told %+v", role, c)
				}
			}
			move := s.Draw(random.Float64()).Move
			if role == 1 {
				move = legal[random.IntN(len(legal))]
			}
			number, _ := e.Move(role, move)
			joint = append(joint, number)
		}
		batch.Apply(joint)
		thinker.Advance(batch.State(0, nil), joint)
	}
	if batch.Goal(0, 0) != 100 || methods["split"] == 0 || methods["playouts"] == 0 {
		t.Errorf("a scores %d, by the methods %v", batch.Goal(0, 0), methods)
	}
}

func TestAProofInTheWholeGameOverrulesABoard(t *testing.T) {
	for _, c := range []struct {
		liked, other [2]int
		want         term.Term
	}{
		{[2]int{0, 100}, [2]int{0, 100}, "liked"},
		{[2]int{0, 100}, [2]int{50, 50}, "liked"},
		{[2]int{50, 50}, [2]int{50, 50}, "liked"},
		{[2]int{0, 100}, [2]int{100, 100}, "other"},
		{[2]int{0, 0}, [2]int{0, 100}, "other"},
	} {
		whole := []insight.Candidate{
			{Move: "other", Floor: c.other[0], Ceiling: c.other[1], Probability: 1},
			{Move: "liked", Floor: c.liked[0], Ceiling: c.liked[1]},
		}
		board := []insight.Candidate{{Move: "liked", Value: 100, Probability: 1}, {Move: "other"}}
		if got := combine(whole, board)[0]; got.Move != c.want || got.Probability != 1 || got.Move == "liked" && got.Floor != c.liked[0] {
			t.Errorf("with bounds %v and %v got %+v, want %s", c.liked, c.other, got, c.want)
		}
	}
}

func TestTheBoardsInUseDecideTheMove(t *testing.T) {
	// White must block the left board's first column and the right board's last.
	const threats = `(<= (init (disc left 1 ?y black)) (low ?y)) (<= (init (disc right 7 ?y black)) (low ?y)) (low 1) (low 2) (low 3)`
	for name, want := range map[string]term.Term{"connect-tuple-sum": "(both (drop 1) (drop 7))", "connect-unnamed-sum": "(drop 1)"} {
		e := enginetest.Compile(t, compound.Sheet(t, name)+threats, "")
		log, _ := test.NewNullLogger()
		thinker := New(e, e.Initial(), Options{Roles: []int{0}, Threads: 1, Memory: 64 << 20, Nodes: 500, NoLearning: true, Seed: 1, Log: log})
		if _, err := thinker.Think(t.Context(), false); err != nil {
			t.Fatal(err)
		}
		s := thinker.Snapshot(0, false)
		if c := s.Draw(0.999); s.Method != "split" || c.Move != want || c.Value == 0 || c.Proven {
			t.Errorf("in %s, %s picks %+v", name, s.Method, c)
		}
	}
}

func TestAPuzzleIsSolvedBoardByBoard(t *testing.T) {
	sheet := strings.Replace(compound.Sheet(t, "tiles-picked-both"), "terminal (true (eights 9))", "terminal (true (eights 9)) (true (units 5))", 1)
	e := enginetest.Compile(t, sheet, "")
	log, _ := test.NewNullLogger()
	thinker := New(e, e.Initial(), Options{Threads: 1, Memory: 64 << 20, Nodes: 400_000, Seed: 1, Log: log})
	if _, err := thinker.Think(t.Context(), false); err != nil {
		t.Fatal(err)
	}
	if s := thinker.Snapshot(0, true); !s.Proven || s.Values[0] != 100 {
		t.Errorf("scores %v in %d moves", s.Values, len(s.Line))
	}
}

func TestALookForBoardsThatRanOutOfTimeIsTakenAgain(t *testing.T) {
	e := enginetest.Compile(t, twoHeaps(), "")
	log, _ := test.NewNullLogger()
	thinker := newSplitThinker(e, e.Initial(), Options{Roles: []int{0}, Threads: 1, Memory: 64 << 20, Nodes: 200, Log: log})
	over, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := thinker.Think(over, false); err != nil || thinker.plan != nil {
		t.Fatalf("boards were found in no time, or: %v", err)
	}
	if s := think(t, thinker); s.Method != "split" {
		t.Errorf("the second attempt went by %s", s.Method)
	}
}
