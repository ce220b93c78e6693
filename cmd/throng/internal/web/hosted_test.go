package web

import (
	"encoding/json"
	"strings"
	"testing"

	"throng/cmd/throng/internal/record"
)

// In guessing, chance hides a prize, the keeper is shown where, and the guesser gets only a hint.
const guessing = `(role random) (role guesser) (role keeper) (init (round 1)) (place attic) (place cellar)
(<= (legal random (conceal ?p)) (true (round 1)) (place ?p))
(<= (legal keeper (whisper ?p)) (true (round 2)) (place ?p))
(<= (legal guesser (guess ?side)) (true (round 3)) (lies ?p ?side))
(<= (legal ?r wait) (role ?r) (true (round ?n)) (not (acts ?r ?n)))
(acts random 1) (acts keeper 2) (acts guesser 3) (lies attic up) (lies cellar down) (succ 1 2) (succ 2 3) (succ 3 4)
(<= (next (round ?m)) (true (round ?n)) (succ ?n ?m))
(<= (next (prize ?p)) (does random (conceal ?p)))
(<= (next (prize ?p)) (true (prize ?p)))
(<= (next found) (true (prize ?p)) (does guesser (guess ?side)) (lies ?p ?side))
(<= (sees keeper (prize ?p)) (does random (conceal ?p)))
(<= (sees guesser (hint ?side)) (true (round 2)) (true (prize ?p)) (lies ?p ?side))
(<= terminal (true (round 4)))
(<= (goal guesser 100) (true found)) (<= (goal guesser 0) (not (true found)))
(<= (goal keeper 0) (true found)) (<= (goal keeper 100) (not (true found)))`

func TestNoCallGivesAwayAHiddenMatchBeforeItEnds(t *testing.T) {
	s := newSite(t, Options{})
	id := ask[gameInfo](t, s, "load", object{"text": guessing}).ID
	key := ask[hostReply](t, s, "host", object{"game": id, "name": "guessing", "role": 1, "seconds": 0.1}).Key
	for from, move := range []string{"", "wait", "wait"} {
		for range 2 { // a call that is repeated moves only once
			if got := ask[turnReply](t, s, "turn", object{"key": key, "from": from, "move": move}); len(got.Frames) != 1 {
				t.Fatalf("step %d gave %+v", from, got)
			}
		}
	}
	seen := ask[turnReply](t, s, "turn", object{"key": key})
	watched := ask[shownMatch](t, s, "follow", object{"key": key})
	watched.Game.Text = ""
	saved, _ := try[recordText](t, s, "download", object{"key": key})
	told, _ := json.Marshal([]any{seen, watched.Frames[1:], watched.Notes, watched.Thoughts, saved})
	for _, secret := range []string{"attic", "cellar", "prize", "whisper", "conceal"} {
		if strings.Contains(string(told), secret) {
			t.Errorf("%q is in %s", secret, told)
		}
	}
	if _, no := try[thinkReply](t, s, "think", object{"game": id, "seconds": 1}); no.Message != errHidden.Error() {
		t.Errorf("think says %q", no.Message)
	}

	guess := strings.Replace(seen.Frames[2].Percepts[1][0], "hint", "guess", 1)
	if end := ask[turnReply](t, s, "turn", object{"key": key, "from": 3, "move": guess}).Frames[0]; end.Goals[1] != 100 {
		t.Errorf("following the hint ends in %+v", end)
	}
	whole, err := record.Decode([]byte(ask[recordText](t, s, "download", object{"key": key}).Text))
	if err != nil || !strings.Contains(whole.States[1], "prize") || len(whole.Percepts) != 3 || whole.GameName != "guessing" {
		t.Errorf("the record is %+v, %v", whole, err)
	}
}

func TestPagePlaysAHiddenGameAndThenShowsIt(t *testing.T) {
	_, open := inBrowser(t, Options{})
	p := open("")
	p.choose("#seconds", "0.1")
	p.upload("#sheet-file", "guessing.kif", guessing)
	p.await(2)
	p.want("roles", p.texts("#roles button"), []string{"guesser", "keeper"})
	hint := p.Text("#play-stage .facts code")
	p.Reload()
	p.await(2)
	p.Screenshot("hidden")
	p.want("percept after a reload", p.Text("#play-stage .facts code"), hint)
	p.want("the page names the place", strings.Contains(p.Text("#play"), "attic") || strings.Contains(p.Text("#play"), "cellar"), false)
	p.ClickText("#play button.move", strings.Replace(hint, "hint", "guess", 1))
	p.WaitText("#play-status", "You win, 100–0")
	p.Click("#replay")
	p.WaitText("#match-moves", "(conceal ")
	p.Click("#forward")
	p.WaitText("#match-percepts", "keepersees (prize ")
	p.Screenshot("hidden-replay")

	p.Click("#match .heading a")
	p.WaitFor("#watch:not([hidden])")
	p.choose("#exhibition-seconds", "0.3")
	p.run(`document.querySelector("#exhibition-game option:last-child").selected = true`)
	p.Click("#start-match")
	p.WaitText("#match:not([hidden]) #match-status", "Move 3 of 3")
}

func TestPageRollsTheDiceItself(t *testing.T) {
	_, open := inBrowser(t, Options{})
	p := open("")
	p.upload("#sheet-file", "die.kif", `(role random) (role gambler) (init choosing) (face 1) (face 2)
		(<= (legal gambler roll) (true choosing)) (<= (legal gambler bank) (true choosing)) (<= (legal random noop) (true choosing))
		(<= (legal gambler noop) (true rolling)) (<= (legal random (show ?f)) (true rolling) (face ?f))
		(<= (next rolling) (does gambler roll)) (<= (next (purse 0)) (does gambler bank)) (<= (next (purse ?f)) (does random (show ?f)))
		(<= terminal (true (purse ?n))) (<= (goal gambler ?n) (true (purse ?n)))`)
	p.await(0)
	p.want("roles", p.texts("#roles button"), []string{"gambler"})
	p.ClickText("#play button.move", "roll")
	p.WaitText("#play-status", "Game over. You score")
	p.WaitText("#play-moves", "(show ")
}
