package protocol_test

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"throng/games"
	"throng/internal/testkit/playertest"
	"throng/internal/testkit/testenv"
	"throng/protocol"
	"throng/protocol/manager"
	"throng/reasoner"
)

const startPeek = "(START m guesser (" + playertest.Peek + ") 10 10)"

func TestEachManagersFormOfAHiddenGame(t *testing.T) {
	views := func(unconfirmed string) []string {
		return []string{"play hidden &{peek " + unconfirmed + " [(shown tails)] []}", "stop hidden &{(repeat tails) " + unconfirmed + " [] []}"}
	}
	for name, c := range map[string]struct {
		first, second, stop string
		calls               []string
		goals               []int
	}{
		"Dresden 2016": {"0 NIL NIL", "1 PEEK ((SHOWN TAILS) )", "2 (REPEAT TAILS) ()", views("false"), nil},
		"Dresden 2011": {"NIL", "((SHOWN TAILS) )", "()", views("true"), nil},
		"ggp-base": {"NIL", "(peek (toss tails))", "((repeat tails) noop)", []string{
			"play hidden &{peek false [(shown tails)] [peek (toss tails)]}", "stop hidden &{(repeat tails) false [] [(repeat tails) noop]}"}, []int{100, 0}},
	} {
		t.Run(name, func(t *testing.T) {
			// The script runs out, so the server must work out the only legal move from the percept.
			script := &playertest.Script{Moves: []reasoner.Term{"peek"}}
			var last protocol.History
			inBubble(t, script, protocol.Options{Observe: func(h protocol.History, _ []protocol.Match) { last = h }}, func(m caller) {
				m.expect(startPeek, "ready")
				m.expect("(PLAY m "+c.first+")", "peek")
				m.expect("(PLAY m "+c.second+")", "(repeat tails)")
				m.expect("(STOP m "+c.stop+")", "done")
			})
			expectCalls(t, &script.Player, append([]string{"play hidden <nil>"}, c.calls...)...)
			if !last.Over() || last.Aborted || last.Partial != (c.goals == nil) || !slices.Equal(last.Goals, c.goals) {
				t.Errorf("the match ended as %+v", last)
			}
			steps := last.Steps
			got := fmt.Sprintf("%s %d %q %q %q", steps[0].Reports[0].Backend, steps[1].Reports[0].Nodes, steps[1].Percepts[0], steps[1].Substitutions, steps[2].Substitutions)
			if want := `script 1 ["(shown tails)"] ["" ""] ["no move is left" ""]`; got != want {
				t.Errorf("the steps hold %s, want %s", got, want)
			}
		})
	}
}

func TestPerceptsThatNoHistoryFitsLeaveTheMoveToThePlayer(t *testing.T) {
	inBubble(t, &playertest.Script{Moves: []reasoner.Term{"peek", "(repeat tails)"}}, protocol.Options{}, func(m caller) {
		m.expect(startPeek, "ready")
		m.expect("(PLAY m 0 NIL NIL)", "peek")
		m.expect("(PLAY m 1 peek ((shown edge)))", "(repeat tails)")
	})
}

func TestDresdenHidesAGameWithoutPercepts(t *testing.T) {
	script := &playertest.Script{Moves: []reasoner.Term{"(guess heads)"}}
	script.OnPlay = func(context.Context, int) (reasoner.Term, error) { return "wait", nil }
	inBubble(t, script, protocol.Options{}, func(m caller) {
		m.expect(strings.Replace(startPeek, "(sees ", "(renamed ", 1), "ready")
		m.expect("(PLAY m NIL)", "wait")
		m.expect("(PLAY m ())", "(guess heads)", "(guess tails)")
	})
	expectCalls(t, &script.Player, "play []", "play hidden &{wait true [] []}", "abort")
}

func TestDresdensRevealingRuleGivesJointMoves(t *testing.T) {
	for _, turn := range []string{"1 (PICK HEADS) ", ""} {
		player := new(playertest.Player)
		inBubble(t, player, protocol.Options{}, func(m caller) {
			m.expect("(START m LEFT ("+playertest.Sheet+" (<= (SEES ?P (WAX ?P2 ?M)) (ROLE ?P) (DOES ?P2 ?M) )\n) 1 1)", "ready")
			m.expect("(PLAY m NIL)", heads)
			m.expect("(PLAY m "+turn+"((WAX RIGHT (PICK TAILS)) (WAX LEFT (PICK HEADS)) ))", heads)
		})
		expectCalls(t, player, "start 0 1s 1s", "play []", "play [(pick heads) (pick tails)]", "abort")
	}
}

// The servers' players never move, so each move is one that a server worked out from percepts alone.
func TestTheServersOwnMovesAreLegalInHiddenGames(t *testing.T) {
	for _, name := range []string{"montyhall", "latentTTT", "transit", "bankerAndThief"} {
		rules, err := games.Load(t.Context(), testenv.Shared(t, "corpus/gdl2/"+name+".kif"))
		if err != nil {
			t.Fatal(err)
		}
		config := manager.Config{Rules: rules, StartClock: time.Minute, PlayClock: time.Minute, Seed: 1}
		for range rules.Roles() {
			server := protocol.NewServer(new(playertest.Script), protocol.Options{})
			defer server.Close()
			relay := protocol.Relay(func(_ context.Context, message string) (string, error) { return server.Answer(message), nil })
			config.Seats = append(config.Seats, manager.Seat{Player: relay})
		}
		h, err := manager.Play(t.Context(), config)
		if err != nil || slices.ContainsFunc(h.Steps, func(step protocol.Step) bool { return strings.Join(step.Errors, "") != "" }) {
			t.Errorf("%s: got %+v, %v", name, h.Steps, err)
		}
	}
}

func TestAScrambledSeesIsRecognised(t *testing.T) {
	script := &playertest.Script{Moves: []reasoner.Term{"peek"}}
	inBubble(t, script, protocol.Options{}, func(m caller) {
		m.expect(strings.NewReplacer("SEES", "WAB", "RANDOM", "WIF").Replace(strings.ToUpper(startPeek)), "ready")
		m.expect("(PLAY M NIL)", "PEEK")
		m.expect("(PLAY M ((SHOWN TAILS) ))", "(REPEAT TAILS)")
	})
}

func TestSeesIsFoundInPublicGamesThatHaveIt(t *testing.T) {
	files, _ := filepath.Glob(filepath.Join(testenv.Shared(t, "corpus"), "g*", "*.kif"))
	for _, file := range files {
		rules, err := games.Load(t.Context(), file)
		if err != nil {
			continue
		}
		sheet := strings.ToUpper(rules.KIF())
		// The percepts of these two depend on the state alone, like the rules by which Dresden draws a board.
		want := !slices.Contains([]string{"bankerAndThief.kif", "pennies.kif"}, filepath.Base(file))
		if got := protocol.RestoreSees(strings.ReplaceAll(sheet, "(SEES ", "(WAB ")) == sheet; got != want {
			t.Errorf("%s: restored is %v", filepath.Base(file), got)
		}
	}
}

// slowGuesser peeks at once, and takes so long over its second move that it misses its deadline.
func slowGuesser(delay time.Duration) protocol.Player {
	return &playertest.Player{OnPlay: func(ctx context.Context, turn int) (reasoner.Term, error) {
		if turn == 1 {
			return "peek", nil
		}
		<-ctx.Done()
		time.Sleep(delay)
		return "(repeat tails)", nil
	}}
}

func TestAGuessIsTheLastResortAndWidensNoMargin(t *testing.T) {
	for delay, want := range map[time.Duration]string{300 * time.Millisecond: "(repeat tails)", 2 * time.Second: "(repeat heads)"} {
		inBubble(t, slowGuesser(delay), protocol.Options{}, func(m caller) {
			var took [2]time.Duration
			for i := range took {
				m.expect(startPeek, "ready")
				m.expect("(PLAY m 0 NIL NIL)", "peek")
				took[i] = m.expect("(PLAY m 1 peek ((shown edge)))", want)
				m.expect("(STOP m 2 other ())", "done")
				time.Sleep(time.Minute)
			}
			if took[0] >= 10*time.Second || took[1] != took[0] {
				t.Errorf("the replies took %v", took)
			}
		})
	}
}
