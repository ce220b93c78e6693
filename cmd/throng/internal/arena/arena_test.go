package arena

import (
	"bytes"
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"throng/cmd/throng/internal/record"
	"throng/cmd/throng/internal/tournament"
	"throng/internal/testkit/testenv"
	"throng/protocol"
)

func TestGuestsPlayAndAreRated(t *testing.T) {
	h := host(t, t.TempDir(), coins("random"))
	const name = `=1+1 <b>"Ana"`
	first := <-h.join(name, heads).results
	if first.Player != name || !slices.Contains(first.Players, "random") || !strings.HasPrefix(first.Link, h.url.String()+"view/") {
		t.Errorf("got %+v", first)
	}
	if page := h.await(name, played(2*pageSize)); page.Errors != 0 || !(page.Low < page.Rating && page.Rating < page.High) || page.Games[0].Game != "coins" {
		t.Errorf("got %+v", page)
	}
	if anchor := h.await("random", played(1)); anchor.rating != (rating{}) || !anchor.House {
		t.Errorf("got %+v", anchor)
	}

	var ids []string
	for list := (matchesReply{Older: "z"}); list.Older != ""; {
		list = get[matchesReply](h, "api/matches?player=random&before="+list.Older)
		for _, m := range list.Matches {
			ids = append(ids, m.ID)
		}
	}
	if slices.Reverse(ids); len(ids) < 2*pageSize || !slices.IsSorted(ids) || len(slices.Compact(slices.Clone(ids))) != len(ids) || ids[0] != first.ID {
		t.Errorf("the pages list %q", ids)
	}
	for path, want := range map[string][]string{
		"api/standings":             {`"matches":`, `"standings":[{"player":`, `"rating":`, `"rating_low":`, `"rating_high":`, `"anchor":"random"`},
		"api/game?name=coins":       {`"player":"random"`},
		"api/record?id=" + first.ID: {`"isCompleted":true`},
		"api/record?id=../index":    {"nothing of that name"},
		"standings.csv":             {"rating_high\n", `"'=1+1 <b>""Ana""",`},
	} {
		if _, text := h.request(http.MethodGet, path, ""); slices.ContainsFunc(want, func(part string) bool { return !strings.Contains(text, part) }) {
			t.Errorf("%s lacks one of %q: %s", path, want, text)
		}
	}
}

func TestAStalledGuestHoldsUpNoOtherAndForfeitsOnLeaving(t *testing.T) {
	h := host(t, t.TempDir(), coins("random"))
	stalled := make(chan string)
	slow := h.join("slow", stalling(stalled))
	id := strings.Fields(<-stalled)[2]
	h.join("quick", heads)
	h.await("quick", played(3))
	slow.leave()
	if page := h.await("slow", played(1)); page.Forfeits != 1 || page.Losses != 1 || page.Status != "away" {
		t.Errorf("got %+v", page)
	}
	h.await("quick", played(10))
	if page := h.await("slow", played(1)); page.Matches != 1 {
		t.Errorf("it was paired while away: %+v", page)
	}

	// Its player would otherwise stay busy with that match.
	told := make(chan string, 1000)
	h.join("slow", func(ctx context.Context, text string) (string, error) { told <- text; return heads(ctx, text) })
	if text := <-told; text != "( ABORT "+id+" )" {
		t.Errorf("it was first told %q", text)
	}
}

func TestAPlayerThatIsDownIsNotScheduled(t *testing.T) {
	down := "http://" + testenv.FreeAddress(t)
	options := coins("a", "b")
	options.House = append(options.House, tournament.Player{Label: "house", Spec: down})
	h := host(t, t.TempDir(), options)
	var asked atomic.Bool
	h.join("guest", func(ctx context.Context, text string) (string, error) {
		defer asked.Store(true)
		return protocol.Remote(down).Send(ctx, text)
	})
	for _, name := range []string{"house", "guest"} {
		if page := h.await(name, func(p playerReply) bool { return asked.Load() && p.Status == "away" }); page.Matches != 0 {
			t.Errorf("got %+v", page)
		}
	}
	h.await("a", played(3))
}

func TestWhoMayJoin(t *testing.T) {
	folder, options := t.TempDir(), coins("house")
	options.Invite = "apples"
	h := host(t, folder, options)
	invited := func(c *Client) { c.Invite = "apples" }
	h.join("ana", heads).expectRefusal(t, "invitation code")
	first := h.join("ana", heads, invited)
	<-first.results
	for name, want := range map[string]string{"ANA ": "taken", "house": "taken", "Random": "anchored", "a\x1b[2J": "visible", "a\u202eb": "visible", strings.Repeat("n", 65): "64"} {
		h.join(name, heads, invited).expectRefusal(t, want)
	}
	<-h.join("ana", heads).results // the secret is enough
	first.expectRefusal(t, "joined again")
	if index, _ := os.ReadFile(filepath.Join(folder, indexFile)); bytes.Contains(index, []byte("the secret that is")) || !bytes.Contains(index, []byte("ana")) {
		t.Error("the index has the secret, or lacks the name")
	}

	if _, response, _ := websocket.Dial(t.Context(), h.url.String()+joinPath, &websocket.DialOptions{HTTPHeader: http.Header{"Origin": {h.url.String()}}}); response.StatusCode != http.StatusForbidden {
		t.Errorf("a browser got %s", response.Status)
	}
	for guesses := 0; ; guesses++ {
		_, _, err := h.dial(hello{wireVersion, "bo", strings.Repeat("s", 20), fmt.Sprint(guesses)}).Read(t.Context())
		if websocket.CloseStatus(err) == websocket.StatusTryAgainLater {
			break
		} else if guesses > 100 {
			t.Fatalf("guessing goes on: %v", err)
		}
	}
	<-h.join("ana", heads).results
}

func (h *hosted) dial(greeting hello) *websocket.Conn {
	conn, _, err := websocket.Dial(h.t.Context(), h.url.String()+joinPath, nil)
	must(h.t, err)
	h.t.Cleanup(func() { conn.CloseNow() })
	must(h.t, wsjson.Write(h.t.Context(), conn, greeting))
	return conn
}

func TestAFloodEndsOnlyItsOwnConnection(t *testing.T) {
	h := host(t, t.TempDir(), coins("random"))
	h.join("quiet", heads)
	for _, text := range []string{"noise", strings.Repeat("x", maxGuestMessage)} {
		conn := h.dial(hello{Version: wireVersion, Name: "loud", Secret: strings.Repeat("s", 20)})
		go func() {
			for wsjson.Write(t.Context(), conn, message{Text: text}) == nil {
			}
		}()
		for err := error(nil); err == nil; {
			_, _, err = conn.Read(t.Context())
		}
	}
	if page := h.await("quiet", played(5)); page.Errors+page.Forfeits != 0 {
		t.Errorf("got %+v", page)
	}
}

func TestJoiningThroughATLSProxy(t *testing.T) {
	h := host(t, t.TempDir(), coins("random"))
	proxy := httptest.NewTLSServer(http.StripPrefix("/class", httputil.NewSingleHostReverseProxy(h.url)))
	defer proxy.Close()
	via := func(path string) func(*Client) { return func(c *Client) { c.URL, _ = ParseURL(proxy.URL + path) } }
	h.join("ana", heads, via("/class")).expectRefusal(t, "certificate")
	defer func(usual *http.Client) { http.DefaultClient = usual }(http.DefaultClient)
	http.DefaultClient = proxy.Client()
	h.join("ana", heads, via("/other")).expectRefusal(t, "404")
	if result := <-h.join("ana", heads, via("/class/#/matches")).results; !strings.HasPrefix(result.Link, proxy.URL+"/class/view/") {
		t.Errorf("got %+v", result)
	}
}

func TestResumingCountsEachRecordOnce(t *testing.T) {
	folder := t.TempDir()
	h := host(t, folder, coins("random"))
	first := <-h.join("ana", heads).results
	h.await("ana", played(5))
	h.stop()
	before := h.standings()

	// This is what a kill between writing a record and indexing it leaves.
	r, err := record.Read(tournament.RecordPath(folder, first.ID))
	must(t, err)
	r.MatchID = "unindexed"
	must(t, r.Write(tournament.RecordPath(folder, r.MatchID)))
	must(t, r.Write(tournament.RecordPath(folder, "a-copy")))
	options := coins()
	options.Games[0].Name = "another"
	for range 2 {
		a := open(t, folder, options)
		if after := a.standings(); after.Matches != before.Matches+1 || after.Standings[0].Matches != after.Matches || after.Standings[0].Forfeits+after.Standings[1].Forfeits != 0 ||
			after.Anchor != "random" || !slices.Equal(after.Games, []string{"another", "coins"}) {
			t.Errorf("got %+v after %+v", after, before)
		}
		must(t, a.Close())
	}
}

func TestTheOperatorsEditsLoseNoResult(t *testing.T) {
	folder := t.TempDir()
	h := host(t, folder, coins("random"))
	edit := func(e Edit) error { return e.Apply(t.Context(), folder, silent) }
	guest := h.join("ana", heads)
	first := <-guest.results
	if status, _ := h.request(http.MethodPost, editPath[1:], `{"action": "remove", "player": "ana"}`); status != http.StatusForbidden {
		t.Errorf("a visitor's edit got status %d", status)
	}
	must(t, edit(Edit{Rename, "ana", "Ana Díaz"}))
	for (<-guest.results).Player != "Ana Díaz" {
	}
	if r := get[record.Record](h, "api/record?id="+first.ID); !slices.Contains(r.Players, "Ana Díaz") {
		t.Errorf("the replay names %q", r.Players)
	}
	if err := edit(Edit{Rename, "random", "ANA"}); err == nil || !strings.Contains(err.Error(), "another player") {
		t.Errorf("got %v", err)
	}
	must(t, edit(Edit{Remove, "Ana Díaz", ""}))
	guest.expectRefusal(t, "removed")
	h.join("ana", heads).expectRefusal(t, "removed")
	h.stop()
	removed := h.standings()
	if len(removed.Standings) != 1 || removed.Standings[0].Matches != removed.Matches {
		t.Errorf("got %+v", removed)
	}

	must(t, edit(Edit{Reset, "ana", ""}))
	h = host(t, folder, coins("random"))
	<-h.join("Ana Díaz", heads).results
	if page := h.await("ana", played(1)); page.Player != "Ana Díaz" || page.Matches <= removed.Matches {
		t.Errorf("got %+v", page)
	}
}

// cards deals a card that no player ever sees.
const cards = `(role Left) (role random) (role Right) (init (step 0)) (succ 0 1) (succ 1 2) (succ 2 3) (seat Left) (seat Right)
(<= (legal ?r (pick heads)) (seat ?r)) (legal random (deal ace)) (<= (next (holds ?c)) (does random (deal ?c)))
(<= (next (step ?m)) (true (step ?n)) (succ ?n ?m)) (<= (sees ?r dealt) (seat ?r))
(<= terminal (true (step 3))) (<= (goal ?r 50) (seat ?r))`

func TestALiveMatchGivesNothingHiddenAway(t *testing.T) {
	options := coins("random")
	options.Games = []tournament.Game{tournament.NewGame("cards", cards, 2)}
	h := host(t, t.TempDir(), options)
	stalled := make(chan string)
	guest := h.join("ana", stalling(stalled))
	shown := <-stalled
	id := get[map[string][]liveMatch](h, "api/live")["matches"][0].ID
	visit := func() (shown string) {
		for _, path := range []string{"api/live", "api/matches", "api/player?name=ana", "api/record?id=" + id} {
			_, text := h.request(http.MethodGet, path, "")
			shown += text
		}
		for _, call := range []string{"live", "follow", "download"} {
			_, text := h.request(http.MethodPost, "view/api/"+call, fmt.Sprintf(`{"key": %q}`, id))
			shown += text
		}
		return shown
	}
	if shown += visit(); strings.Contains(shown, "holds ace") || strings.Contains(shown, `"seed"`) {
		t.Errorf("a visitor or the player saw: %s", shown)
	}
	guest.leave()
	if page := h.await("ana", played(1)); page.Losses != 1 || len(h.standings().Standings) != 2 || !strings.Contains(visit(), "holds ace") {
		t.Errorf("after the end: %+v, %s", page, visit())
	}
}

func TestFormat1(t *testing.T) {
	folder := t.TempDir()
	must(t, os.CopyFS(folder, os.DirFS("testdata/v1")))
	must(t, os.Remove(tournament.RecordPath(folder, "20261226-073429371-7f35ilay"))) // its result is in the index
	h := host(t, folder, coins("random"))
	address, _ := ParseURL("arena.example.org:9149")
	secret, err := Secret(folder, address, "ANA")
	must(t, err)
	before := h.await("Ana Díaz", played(1))
	if before.Matches != 3 || len(get[matchesReply](h, "api/matches?player=ana").Matches) != 3 {
		t.Errorf("got %+v", before)
	}
	<-h.join("ana", heads, func(c *Client) { c.Secret = secret }).results
}

func TestAFormerHousePlayersNameCanBeReset(t *testing.T) {
	folder := t.TempDir()
	host(t, folder, coins("random", "old", "kept")).stop()
	h := host(t, folder, coins("random", "kept"))
	h.join("old", heads).expectRefusal(t, "taken")
	for _, name := range []string{"old", "kept"} {
		must(t, Edit{Reset, name, ""}.Apply(t.Context(), folder, silent))
	}
	h.join("kept", heads).expectRefusal(t, "taken")
	guest := h.join("old", heads)
	select {
	case <-guest.results:
	case err := <-guest.ended:
		t.Error(err)
	}
}
