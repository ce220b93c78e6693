package manager_test

import (
	"context"
	"fmt"
	"slices"
	"testing"
	"time"

	"throng/internal/testkit/playertest"
	"throng/protocol"
	"throng/protocol/manager"
	"throng/reasoner"
)

func playPeek(t *testing.T, seed uint64, opening []protocol.Step, players ...protocol.Player) protocol.History {
	c := manager.Config{Rules: playertest.MustParse("peek", playertest.Peek), ID: "m", StartClock: time.Minute, PlayClock: time.Minute, Seed: seed, Opening: opening}
	for _, player := range players {
		c.Seats = append(c.Seats, manager.Seat{Name: "a", Player: player})
	}
	h, err := manager.Play(t.Context(), c)
	if err != nil {
		t.Fatal(err)
	}
	return h
}

func TestAPlayerLearnsOnlyItsMoveAndPercepts(t *testing.T) {
	script, plain := &playertest.Script{Moves: []reasoner.Term{"peek"}}, &playertest.Player{}
	var sent []string
	relay := protocol.Relay(func(_ context.Context, message string) (string, error) {
		sent = append(sent, message)
		return "peek", nil
	})
	h := playPeek(t, 1, nil, script)
	side := h.Steps[1].Moves[1].Args()[0]
	playPeek(t, 1, nil, relay)
	playPeek(t, 1, h.Steps, plain)
	for _, c := range []struct {
		got  []string
		want string
	}{
		{script.Calls(), "[play hidden <nil> play hidden &{peek false [(shown %[1]s)] []} stop hidden &{(repeat %[1]s) false [] []}]"},
		{sent[1:], "[( PLAY m 0 NIL NIL ) ( PLAY m 1 peek ( (shown %[1]s) ) ) ( STOP m 2 (repeat %[1]s) () )]"},
		{plain.Calls()[1:], "[play [] play [peek ] stop [(repeat %[1]s) ]]"},
	} {
		if got, want := fmt.Sprint(c.got), fmt.Sprintf(c.want, side); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
	if report := h.Steps[1].Reports[0]; report.Nodes != 1 || h.Steps[0].Reports[0].Backend != "script" {
		t.Errorf("the first move's report is %+v", report)
	}
}

func TestTheRefereePlaysChanceWhoeverIsSeatedThere(t *testing.T) {
	seated, wins := new(playertest.Player), 0
	for seed := range uint64(200) {
		h := playPeek(t, seed, nil, &playertest.Script{Moves: []reasoner.Term{"wait", "(guess heads)"}}, seated)
		if wins += h.Goals[0] / 100; !slices.Equal(h.Players, []string{"a", ""}) {
			t.Fatalf("the players are %q", h.Players)
		}
	}
	if wins < 75 || wins > 125 || seated.Calls() != nil {
		t.Errorf("heads came %d times in 200, and the seated player got %q", wins, seated.Calls())
	}
}
