package strategy

import (
	"fmt"
	"math"
	"testing"

	"github.com/sirupsen/logrus/hooks/test"

	"throng/internal/engine"
	"throng/internal/term"
	"throng/internal/testkit/enginetest"
)

// bargain is a game in which the first move gives both players much, or leaves the first ahead with less, or gives the other all.
// Then each in turn drops one of six stones, up to a number of steps. That changes the goals a little,
// and no search proves much of it if it is long.
func bargain(steps int) string {
	sheet := `(role a) (role b) (other a b) (other b a) (init (step 0)) (init (turn a))
		(stone 1) (stone 2) (stone 3) (stone 4) (stone 5) (stone 6)
		(offer share) (offer keep) (offer yield) (<= (legal a ?d) (true (step 0)) (offer ?d))
		(<= (legal ?r (drop ?s)) (true (turn ?r)) (stone ?s) (not (true (step 0)))) (<= (legal ?r wait) (role ?r) (not (true (turn ?r))))
		(<= (next (turn ?s)) (true (turn ?r)) (other ?r ?s)) (<= (next (step ?n)) (true (step ?m)) (after ?m ?n))
		(<= (next (deal ?d)) (does a ?d) (offer ?d)) (<= (next (deal ?d)) (true (deal ?d)))
		(<= (next (lies ?n ?s)) (does ?r (drop ?s)) (true (step ?n))) (<= (next (lies ?n ?s)) (true (lies ?n ?s)))
		(<= terminal (true (step ?n)) (last ?n))
		(<= matched (last ?n) (after ?m ?n) (true (lies ?m 1)) (after ?j ?k) (true (lies ?j 1)) (true (lies ?k 1)))
		(<= (goal a 100) (true (deal share)) matched) (<= (goal a 80) (true (deal share)) (not matched))
		(<= (goal a 61) (true (deal keep)) matched) (<= (goal a 60) (true (deal keep)) (not matched)) (<= (goal a 0) (true (deal yield)))
		(<= (goal b 10) (true (deal keep))) (<= (goal b 100) (not (true (deal keep))))`
	for step := range steps {
		sheet += fmt.Sprintf(" (after %d %d)", step, step+1)
	}
	return sheet + fmt.Sprintf(" (last %d)", steps)
}

func TestRivalsPlayForTheLeadUntilTheGameIsSolved(t *testing.T) {
	log, _ := test.NewNullLogger()
	for _, c := range []struct {
		steps   int
		ownGoal bool
		want    term.Term
	}{{30, false, "keep"}, {30, true, "share"}, {4, false, "share"}} {
		e := enginetest.Compile(t, bargain(c.steps), "portable")
		s := think(t, New(e, e.Initial(), Options{Roles: []int{0}, Threads: 1, Memory: 64 << 20, Nodes: minTrialNodes, Seed: 1, Log: log, OwnGoal: c.ownGoal}))
		if s.Moves[0].Move != c.want || s.Moves[0].Probability != 1 || s.Proven != (c.steps == 4) || (s.Method == "lead") != (c.want == "keep") {
			t.Errorf("%+v: got %+v", c, s)
		}
		if lead := s.Values[0] - s.Values[1]; c.want == "keep" && (math.Abs(lead-50) > 10 || s.Moves[0].Proven) {
			t.Errorf("the values are %v, and the move is %+v", s.Values, s.Moves[0])
		}
	}
}

// memory keeps one net.
type memory struct{ learnt Learnt }

func (m *memory) Load() Learnt       { return m.learnt }
func (m *memory) Save(learnt Learnt) { m.learnt = learnt }

func TestANetForTheLeadIsNotUsedForTheOwnGoal(t *testing.T) {
	log, _ := test.NewNullLogger()
	e := enginetest.Compile(t, bargain(30), "portable")
	o := Options{Roles: engine.Players(e), Threads: 1, Memory: 64 << 20, Nodes: minTrialNodes, Seed: 1, Log: log, Evaluator: Net, Knowledge: new(memory)}
	for i, want := range []bool{false, true, false} {
		if o.OwnGoal = i == 2; think(t, New(e, e.Initial(), o)).Knowledge != want {
			t.Errorf("in search %d the stored net's use is not %v", i, want)
		}
	}
}
