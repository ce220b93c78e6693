package strategy

import (
	"context"
	"reflect"
	"testing"
	"time"

	"github.com/sirupsen/logrus"
	"github.com/sirupsen/logrus/hooks/test"

	"throng/internal/engine"
	"throng/internal/testkit/enginetest"
	"throng/player/internal/insight"
)

// The portable back end has the same lanes everywhere, so the trials hardly depend on the machine.
func learning(t *testing.T, game string) (engine.Engine, *gameThinker) {
	t.Helper()
	e := enginetest.Load(t, game, "portable")
	log, _ := test.NewNullLogger()
	return e, newGameThinker(e, e.Initial(), Options{Roles: []int{0}, Threads: 1, Memory: 64 << 20, Nodes: 20_000, Seed: 1, Log: log})
}

func think(t *testing.T, thinker Thinker) insight.Snapshot {
	t.Helper()
	if _, err := thinker.Think(t.Context(), false); err != nil {
		t.Fatal(err)
	}
	s := thinker.Snapshot(0, false)
	s.Seconds, s.TrainingSeconds = 0, 0
	return s
}

func TestAnAdoptedNetGuidesLaterTurnsRepeatably(t *testing.T) {
	var seen [2]insight.Snapshot
	for i := range seen {
		e, thinker := learning(t, "breakthrough")
		think(t, thinker)
		trainer := thinker.trainer
		if trainer == nil {
			t.Fatal("the net was not adopted")
		}
		before, _ := trainer.Progress()

		batch := e.NewBatch(0)
		batch.Load([]engine.State{e.Initial()})
		for range 2 {
			batch.Apply([]engine.Move{batch.Legal(0, 0, nil)[0], batch.Legal(0, 1, nil)[0]})
		}
		thinker.Advance(batch.State(0, nil), nil)
		seen[i] = think(t, thinker)
		if after, _ := trainer.Progress(); after <= before || seen[i].Playouts != 0 || seen[i].Leaves < 20_000 {
			t.Fatalf("after %d more steps of training: %+v", after-before, seen[i])
		}
	}
	if !reflect.DeepEqual(seen[0], seen[1]) {
		t.Errorf("one seed gave %+v and %+v", seen[0], seen[1])
	}
}

func TestThreePlayersBlendANetWithoutATrialAndKeepTheirTree(t *testing.T) {
	e := enginetest.Load(t, "trio", "portable")
	log, hook := test.NewNullLogger()
	log.SetLevel(logrus.DebugLevel)
	thinker := New(e, e.Initial(), Options{Threads: 1, Memory: 64 << 20, Nodes: 10_000, Seed: 1, Log: log, NoSolver: true})
	first := think(t, thinker)
	if _, err := thinker.Think(t.Context(), true); err != nil {
		t.Fatal(err)
	}
	second := thinker.Snapshot(0, false)
	if first.Method != "blend" || first.Playouts == 0 || hook.LastEntry() != nil {
		t.Errorf("got %+v after %v", first, hook.LastEntry())
	}
	visits := func(s insight.Snapshot) (sum int64) {
		for _, c := range s.Moves {
			sum += c.Visits
		}
		return sum
	}
	if second.TrainingSteps <= first.TrainingSteps || visits(second) < visits(first)+10_000 {
		t.Errorf("%+v was followed by %+v", first, second)
	}
	if third := think(t, thinker); third.TrainingSteps != second.TrainingSteps {
		t.Error("a turn went to training")
	}
}

func TestTeamsAreGuidedByANetThatPassesItsTrial(t *testing.T) {
	e := enginetest.Compile(t, doubles(), "portable")
	log, _ := test.NewNullLogger()
	thinker := newGameThinker(e, e.Initial(), Options{Threads: 1, Memory: 256 << 20, Nodes: 15_000, Seed: 1, Log: log})
	if s := think(t, thinker); s.Method != "net" || !thinker.needsNoPlayouts() || s.Values[0] != s.Values[2] || s.Values[1] != s.Values[3] {
		t.Errorf("got %+v", s)
	}
}

func TestThreeWhoMoveAtOnceBlendEvenAStrongNet(t *testing.T) {
	e := enginetest.Compile(t, `(role a) (role b) (role c) (init (step 1)) (by 1 2) (by 2 3) (by 3 4) (by 4 5) (by 5 6) (by 6 7) (by 7 8) (by 8 9)
		(<= (legal ?r (take ?p)) (role ?r) (by ?p ?q)) (<= (next (step ?n)) (true (step ?m)) (by ?m ?n))
		(<= (next (has ?r ?p)) (does ?r (take ?p))) (<= (next (has ?r ?p)) (true (has ?r ?p)) (not (taken ?p)))
		(<= (taken ?p) (does ?r (take ?p))) (<= (shared ?p) (true (has ?r ?p)) (true (has ?s ?p)) (distinct ?r ?s))
		(<= (wins ?r) (true (has ?r ?p)) (true (has ?r ?q)) (by ?p ?q) (not (shared ?p)))
		(<= terminal (true (step 9))) (<= (goal ?r 100) (wins ?r)) (<= (goal ?r 0) (role ?r) (not (wins ?r)))`, "portable")
	log, _ := test.NewNullLogger()
	thinker := newGameThinker(e, e.Initial(), Options{Threads: 1, Memory: 64 << 20, Nodes: 5000, Seed: 1, Log: log, NoSolver: true})
	s := think(t, thinker)
	if thinker.learnt.Strong = true; s.Method != "blend" || !s.Mixed || thinker.needsNoPlayouts() {
		t.Errorf("got %+v", s)
	}
}

func TestAGameThatSuitsNoNetIsPlayedOut(t *testing.T) {
	e := enginetest.Load(t, "lightcycles", "prover")
	log, hook := test.NewNullLogger()
	if s := think(t, New(e, e.Initial(), Options{Threads: 1, Memory: 64 << 20, Nodes: 200, Evaluator: Net, Log: log})); s.Method != "playouts" || hook.LastEntry() == nil {
		t.Errorf("got %+v, and no warning", s)
	}
}

func TestATrialThatRanOutOfTimeIsHeldAgain(t *testing.T) {
	_, thinker := learning(t, "breakthrough")
	over, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := thinker.Think(over, false); err != nil || thinker.trainer != nil {
		t.Fatalf("a net was adopted in no time, or: %v", err)
	}
	if think(t, thinker); thinker.trainer == nil {
		t.Error("the net was not adopted at the second attempt")
	}
}

func TestATrialIsNotHeldAgainInNoMoreTime(t *testing.T) {
	_, thinker := learning(t, "breakthrough")
	thinker.tooShort = time.Hour
	turn, cancel := context.WithTimeout(t.Context(), time.Hour)
	defer cancel()
	if _, err := thinker.Think(turn, false); err != nil {
		t.Fatal(err)
	}
	if s := thinker.Snapshot(0, false); s.TrainingSteps != 0 || s.Method != "playouts" || s.Leaves < 20_000 {
		t.Errorf("got %+v", s)
	}
}

func TestAWellTrainedBlendSearchesBetweenTurns(t *testing.T) {
	e := enginetest.Load(t, "trio", "portable")
	o := Options{Threads: 1, Memory: 64 << 20, Nodes: 5000, Seed: 1, NoSolver: true, Knowledge: new(memory)}
	think(t, New(e, e.Initial(), o))
	o.Knowledge.(*memory).learnt.Steps = enoughBlendSteps
	thinker := New(e, e.Initial(), o)
	first := think(t, thinker)
	if _, err := thinker.Think(t.Context(), true); err != nil {
		t.Fatal(err)
	}
	if second := thinker.Snapshot(0, false); second.Method != "blend" || second.TrainingSteps != first.TrainingSteps || second.Leaves < first.Leaves+5000 {
		t.Errorf("%+v was followed by %+v", first, second)
	}
}
