package arena

import (
	"testing"

	"throng/cmd/throng/internal/tournament"
	"throng/cmd/throng/internal/tournament/entrant"
	"throng/games"
	"throng/internal/testkit/browsertest"
	"throng/protocol"
)

func TestThePagesInABrowser(t *testing.T) {
	browser := browsertest.Start(t)
	rules, err := games.Load(t.Context(), "tictactoe")
	must(t, err)
	options := coins("random")
	options.Games = []tournament.Game{tournament.GameOf(rules)}
	h := host(t, t.TempDir(), options)
	random, err := entrant.Table{}.Player(entrant.Entrant{Kind: entrant.Random})
	must(t, err)
	server := protocol.NewServer(random, protocol.Options{})
	defer server.Close()
	const name = `<img src=x> & "Ana"/?#`
	guest := h.join(name, RelayTo(server))
	h.await(name, played(pageSize+1))
	guest.leave()
	stalled := make(chan string)
	slow := h.join("slow", stalling(stalled))
	<-stalled

	tab := browser.Open(t, h.url.String())
	tab.WaitText("#leaderboard tbody", name)
	tab.WaitText("#playing", "slow")
	tab.Screenshot("arena-leaderboard")
	tab.Click("#playing a")
	tab.WaitText("#match-status", "live")
	tab.Screenshot("arena-live")
	slow.leave()
	tab.WaitText("#match-status", "forfeit")

	tab.Go(h.url.String())
	tab.Click(`#leaderboard a[href*="Ana"]`)
	tab.WaitText("h1", name)
	if tab.Count("#played .rows a") != pageSize || tab.Count("#history circle") < 2 || tab.Count("main img") != 0 {
		t.Errorf("the player's page reads %s", tab.Text("main"))
	}
	tab.Screenshot("arena-player")
	firstRow := browsertest.Query("#played .rows a") + "?.href"
	newest := browsertest.Eval[string](tab, firstRow)
	tab.Click("#played > a")
	tab.Wait(`location.hash.includes("before") && ![undefined, ` + browsertest.Quote(newest) + "].includes(" + firstRow + ")")
	tab.Click("#played .rows a:last-child") // too old for the viewer to have kept
	tab.WaitText("#match-players", name)
	tab.Screenshot("arena-replay")

	tab.Go(h.url.String())
	tab.Resize(390, 800)
	tab.WaitText("#leaderboard tbody", name)
	tab.Screenshot("arena-phone")
	if browsertest.Eval[bool](tab, "document.documentElement.scrollWidth > innerWidth") {
		t.Error("the page is wider than a phone")
	}
	tab.Click("#games a")
	tab.WaitText("#game tbody", name)
	tab.Expect("api/game")
	h.stop()
	tab.WaitText("#trouble", "Reconnecting")
}
