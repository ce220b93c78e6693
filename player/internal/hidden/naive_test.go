package hidden

import (
	"testing"

	"throng/internal/engine"
	"throng/internal/term"
	"throng/internal/testkit/enginetest"
)

// The gambler's risk pays against three replies in four, but not against the best. The other player sees it.
const gamble = `(role gambler) (role other) (init (turn gambler))
	(reply 1) (reply 2) (reply 3) (reply 4)
	(<= (legal gambler risk) (true (turn gambler))) (<= (legal gambler pass) (true (turn gambler)))
	(<= (legal gambler noop) (true (turn other))) (<= (legal other noop) (true (turn gambler)))
	(<= (legal other (say ?r)) (true (turn other)) (reply ?r))
	(<= (sees other ?m) (does gambler ?m))
	(<= (next (turn other)) (true (turn gambler))) (<= (next risked) (does gambler risk))
	(<= (next over) (true (turn other))) (<= terminal (true over))
	(<= (next lost) (true risked) (does other (say 4)))
	(<= (next won) (true risked) (not (does other (say 4))))
	(<= (goal gambler 100) (true won)) (<= (goal other 0) (true won))
	(<= (goal gambler 0) (true lost)) (<= (goal other 100) (true lost))
	(<= (goal ?p 50) (role ?p) (not (true won)) (not (true lost)))`

func TestMovesTellNaivePlayersFromLearntOnes(t *testing.T) {
	first := newThinker(t, enginetest.Compile(t, gamble, ""), 1, Options{})
	if err := first.learn(t.Context(), 20_000); err != nil {
		t.Fatal(err)
	}
	for move, wantNaive := range map[term.Term]bool{"risk": true, "pass": false} {
		thinker := fork(t, first)
		tell(t, thinker, "noop", move)
		if naive := thinker.belief.particles[0].naive; wantNaive && naive < 0.8 || !wantNaive && naive > 0.2 {
			t.Errorf("after %s the gambler is naive with probability %.2f", move, naive)
		}
	}
}

func TestLearningSurvivesARoleWithoutAMove(t *testing.T) {
	enginetest.Each(t, `(role a) (role b) (init p) (legal a x) (legal a y) (<= (legal b z) (true p)) (<= (next q) (true p))
		(<= (sees a it) (does a x)) (<= terminal (true r)) (goal a 0) (goal b 0)`, func(t *testing.T, e engine.Engine) {
		thinker := newThinker(t, e, 0, Options{})
		if err := thinker.learn(t.Context(), 50); err != nil || thinker.workers[0].faults != engine.NoLegalMove {
			t.Errorf("learning gives %v and %v", thinker.workers[0].faults, err)
		}
	})
}
