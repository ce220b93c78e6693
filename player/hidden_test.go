package player

import (
	"context"
	"slices"
	"testing"
	"time"

	"throng/internal/serial"
	"throng/protocol"
	"throng/reasoner"
)

const hiddenSheets = "internal/cfr/testdata/"

func TestEveryPlayerPlaysHiddenGames(t *testing.T) {
	for _, name := range []string{"pig", "whist", "treasure", hiddenSheets + "leduc.kif"} {
		referee(t, name, MCTS(budgeted(300, 1)), UCT(budgeted(100, 1)))
		referee(t, name, Random(1))
	}
}

func TestASmallHiddenGameIsSolvedInTheStartClock(t *testing.T) {
	m := start(t, MCTS(budgeted(100, 1)), hiddenSheets+"monty_hall.kif", 0, time.Hour)
	a := m.Analysis()
	if a.Method != "equilibrium" || a.Belief == nil || a.Belief.States != 1 || int(a.Values[0]) != 66 {
		t.Errorf("got %+v", a)
	}
}

// The host never opens the door that was picked.
func TestOnlyAnUnconfirmedMoveIsDoubted(t *testing.T) {
	for _, unconfirmed := range []bool{false, true} {
		m := start(t, MCTS(budgeted(100, 1)), hiddenSheets+"monty_hall.kif", 0, time.Hour)
		play(t, m)
		must(m.PlayHidden(t.Context(), &protocol.View{Move: "(pick 1)", Unconfirmed: unconfirmed}))
		must(m.PlayHidden(t.Context(), &protocol.View{Move: "noop", Unconfirmed: unconfirmed, Percepts: []reasoner.Term{"(empty 1)"}}))
		if b := m.Analysis().Belief; b.Guess == unconfirmed {
			t.Errorf("with Unconfirmed %v the belief is %+v", unconfirmed, b)
		}
	}
}

// Whether a manager hides the moves shows only in its second message.
func TestAMatchFollowsTheManagersForm(t *testing.T) {
	m := start(t, MCTS(budgeted(100, 1)), "testdata/chance_role.kif", 0, time.Hour)
	play(t, m)
	if move, err := m.PlayHidden(t.Context(), &protocol.View{Move: "roll"}); move != "noop" || err != nil || m.Analysis().Belief == nil {
		t.Errorf("got %q and %v", move, err)
	}

	game := compiled(t, hiddenSheets+"kuhn.kif")
	role := slices.IndexFunc(game.Roles(), func(name reasoner.Term) bool { return name != "random" })
	m = start(t, MCTS(budgeted(100, 1)), hiddenSheets+"kuhn.kif", role, time.Hour)
	var joint []reasoner.Term
	for role := range game.Roles() {
		joint = append(joint, must(game.Legal(t.Context(), game.Initial(), role))[0])
	}
	if _, err := m.PlayHidden(t.Context(), &protocol.View{Move: joint[role], Joint: joint}); err != nil || m.Analysis().Belief != nil {
		t.Errorf("a match that is shown the joint move has a belief, or: %v", err)
	}
}

func TestAHiddenMatchAnswersBeforeItChangesBackEnds(t *testing.T) {
	release := make(chan struct{})
	replaceCompile(t, func(ctx context.Context, rules *reasoner.Rules, o reasoner.Options) (*reasoner.Game, error) {
		<-release
		return reasoner.Compile(ctx, rules, o)
	})
	m := start(t, MCTS(Options{Threads: 1}), hiddenSheets+"kuhn.kif", 0, 20*time.Millisecond)
	_, _ = serial.Do(&m.work, func() error { return nil }).Wait(t.Context())
	compiling := m.compiling
	close(release)
	<-compiling.Done()
	if play(t, m); m.Report().Backend != prover {
		t.Error("a forced move waited for a new belief")
	}
	m.setup.PlayClock = time.Hour // it answers once it has solved the game
	move, err := m.PlayHidden(t.Context(), &protocol.View{Move: "noop", Percepts: []reasoner.Term{"(dealt queen)"}})
	if move != "check" || err != nil || m.Report().Backend != reasoner.Backends()[0] {
		t.Errorf("got %s and %v, with %+v", move, err, m.Report())
	}
}
