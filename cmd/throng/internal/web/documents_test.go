package web

import (
	"encoding/json"
	"os"
	"strings"
	"testing"
	"time"

	"throng/internal/testkit/browsertest"
)

func (p page) texts(selector string) []string {
	p.t.Helper()
	return browsertest.Eval[[]string](p.Tab, `[...document.querySelectorAll(`+browsertest.Quote(selector)+`)].map(e => e.textContent)`)
}

// answer gives a dialog a name, and accepts it.
func (p page) answer(name string) {
	p.t.Helper()
	p.WaitFor("dialog input")
	p.run(`document.querySelector("dialog input").value = ` + browsertest.Quote(name))
	p.Press("Enter")
}

func (p page) documents() []string {
	p.t.Helper()
	p.Click("#open-document")
	p.WaitFor("dialog")
	p.Screenshot("open")
	names := p.texts("dialog .rows b")
	p.Press("Escape")
	p.Wait(`!document.querySelector("dialog")`)
	return names
}

func TestPageKeepsWhatAnotherTabTyped(t *testing.T) {
	s, open := inBrowser(t, Options{})
	s.clocks.check = time.Millisecond // what it finds plays no part
	a, b := open("#/write"), open("#/write")
	a.WaitText("#state", "control(x)")
	a.paste("% mine\n")
	b.WaitText(".cm-content", "% mine")
	b.paste(marking)
	b.Close()
	a.Reload()
	a.WaitText(".cm-content", "current(K,L)")
	a.Click("#editor")
	a.Press("z")
	a.Reload()
	a.want("text", a.rules(), marking+"z")
	a.Click("#versions")
	a.WaitFor("dialog")
	a.Screenshot("versions")
	a.ClickText("dialog .versions button", "% mine")
	a.want("restored text", a.rules(), "% mine\n")
}

func TestPageGivesEachGameOneIdentity(t *testing.T) {
	_, open := inBrowser(t, Options{})
	p := open("")
	p.upload("#sheet-file", "count.kif", counter)
	p.WaitText("#play-status", "100")
	p.Click("#play-rules")
	for _, goal := range []string{"77", "60", "77"} {
		edited := strings.Replace(counter, "100", goal, 1)
		p.paste(edited)
		p.Click("#play-these")
		p.WaitText("#play:not([hidden]) #play-status", "You score "+goal)
		p.run("history.back()")
		p.want("text after Play and Back", p.rules(), edited)
	}

	// A wrong file is one more document, and the game list leads back to the right one.
	p.Click("nav a")
	p.upload("#sheet-file", "shopping.txt", "eggs (a dozen")
	p.WaitText("#document-name", "shopping.txt")
	p.WaitFor("#faults .error")
	p.Click("#delete-document")
	p.Click("dialog .primary")
	p.WaitText("#document-name", "count.kif")
	p.Click("nav a")
	p.WaitFor("#own-list a")
	p.Screenshot("lobby")
	p.ClickText("#own-list a", "count.kif")
	p.WaitText("#play:not([hidden]) #play-status", "You score 77")
	p.Click("nav a[data-section=write]")
	p.Click("#revert")
	p.want("text after Start over", p.rules(), counter)

	// An embedded game has one copy, however often it is played and edited.
	p.run(`location.hash = "#/write/tictactoe"`)
	p.WaitText("#document-name", "My Tic-tac-toe")
	for _, goal := range []string{"1", "2"} {
		p.paste(strings.Replace(counter, "100", goal, 1))
		p.Click("#play-these")
		p.WaitText("#play:not([hidden]) #play-status", "You score "+goal)
		p.Click("#play-rules")
	}
	p.want("documents", p.documents(), []string{"My Tic-tac-toe", "count.kif"})
}

func TestPageMakesRenamesAndDownloadsAGame(t *testing.T) {
	_, open := inBrowser(t, Options{})
	p := open("#/write")
	p.Resize(390, 700)
	p.Click("#new-document")
	p.WaitFor("dialog")
	p.Screenshot("new")
	p.answer("race.kif")
	p.WaitText("#saved", "no rules yet")
	p.Screenshot("blank")
	p.want("a new game", []any{p.rules(), p.Count("#faults li")}, []any{"", 0})
	p.paste("role(r) init(a) legal(go) go :: ~a terminal :- ~a")
	name, _ := p.download("#download")
	p.want("name of a download in Epilog", name, "race.hrf")
	p.Click("#rename-document")
	p.answer(markup)
	p.WaitText("#document-name", markup)
	p.Reload()
	p.WaitFor("#faults .error") // which scrolls the page
	p.WaitText("#document-name", markup)
	p.want("documents", p.documents(), []string{markup})

	p.run(`IDBObjectStore.prototype.put = () => { throw new DOMException("full", "QuotaExceededError") }`)
	p.paste("role(s)")
	p.WaitText("#saved", "could not store")
}

// The sample is what the first release stored after an edit of the exercise in
// each of two tabs, an edit of Tic-tac-toe, and edits of two dropped files.
func TestPageMigratesTheFirstReleasesDrafts(t *testing.T) {
	sample, err := os.ReadFile("testdata/drafts-v1.json")
	if err != nil || !json.Valid(sample) {
		t.Fatal("the sample cannot be read: ", err)
	}
	s, open := inBrowser(t, Options{})
	s.clocks.check = time.Millisecond
	p := open("#/watch")
	p.WaitFor("#exhibition-game option")
	p.run(`(stored => [Object.assign(localStorage, stored.local), Object.assign(sessionStorage, stored.session)])(` + string(sample) + `)`)
	p.Reload()
	p.WaitFor("#exhibition-game option")
	p.Reload() // finds nothing more to do
	for _, c := range []struct{ address, name, text, earlier string }{
		{"exercise", "The nine-board exercise", "% the other tab", "% this tab"},
		{"own", "second.kif", "(goal r 22)", "(goal r 2)"},
		{"tictactoe", "My Tic-tac-toe", "(goal r 44) (", "(goal r 33)"},
	} {
		p.run(`location.hash = "#/write/` + c.address + `"`)
		p.WaitText("#document-name", c.name)
		p.WaitText(".cm-content", c.text)
		p.Click("#versions")
		p.WaitText("dialog .versions", c.earlier)
		p.Press("Escape")
	}
	p.WaitText("#state", "(at 2)") // the saved rules and their moves
	p.want("number of documents", len(p.documents()), 4)
	p.Click("#open-document")
	p.ClickText("dialog a", "Recovered draft")
	p.WaitText(".cm-content", "(goal r 11)")
}
