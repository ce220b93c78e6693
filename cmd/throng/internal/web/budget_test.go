package web

import (
	"context"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"throng/internal/testkit/testenv"
)

func TestTheSharesAddUpToTheBudget(t *testing.T) {
	for _, memory := range []int64{16 << 20, 256 << 20, 2 << 30, 64 << 30} {
		for _, watchOnly := range []bool{false, true} {
			b := newBudget(memory, watchOnly)
			total := b.sheets
			for _, s := range []share{b.provers, b.provers, b.searches, b.hosted} { // a prover's reply is as large again
				total += int64(s.count) * s.each
			}
			if total > memory || total < memory*9/10 {
				t.Errorf("%d bytes are divided into %d: %+v", memory, total, b)
			}
		}
	}
}

func TestAPoolKeepsWhatItCanAndThenWaits(t *testing.T) {
	dropped := ""
	p := newPool(2, func(kept string) { dropped += kept })
	use := func(key any, leave string) (found string) {
		s, _ := p.take(t.Context(), key)
		defer s.release()
		found, s.kept = s.kept, leave
		return found
	}
	got := []string{use("a", "A"), use(nil, ""), use(nil, ""), use("a", "A"), use("b", "B"), use("c", "C"), use("b", "B"), use("a", "")}
	if want := []string{"", "", "", "A", "", "", "B", ""}; !slices.Equal(got, want) || dropped != "AC" {
		t.Errorf("found %q and dropped %q, want %q and AC", got, dropped, want)
	}
	p.take(t.Context(), "a")
	p.take(t.Context(), "a")
	ended, end := context.WithCancel(t.Context())
	end()
	if _, err := p.take(ended, "a"); err == nil {
		t.Error("a third slot was lent")
	}
}

func TestMoreGamesThanFitAreAllAnsweredAndTheOldestForgotten(t *testing.T) {
	s := newSite(t, Options{Memory: 256 << 20})
	var ids []string
	var tabs sync.WaitGroup
	for goal := range maxGames + 1 {
		g, err := s.open(t.Context(), sheet{text: fmt.Sprintf("(role r) (init s) (legal r m) (<= terminal (true s)) (goal r %d)", goal)})
		if err != nil {
			t.Fatal(err)
		}
		ids = append(ids, g.ID)
		tabs.Go(func() {
			if err := s.search(t.Context(), g, func(r *searcher) error {
				if found, _ := r.solved(r.game.Initial()); !slices.Equal(found.Low, []int{goal}) {
					return fmt.Errorf("solved as %+v", found)
				}
				return nil
			}); err != nil {
				t.Errorf("game %d: %v", goal, err)
			}
		})
	}
	tabs.Wait()
	if _, no := try[lineReply](t, s, "line", object{"game": ids[0]}); !no.Forgotten {
		t.Errorf("got %+v, want the oldest game forgotten", no)
	}
	ask[lineReply](t, s, "line", object{"game": ids[1]})
}

func TestSheetsThatExplodeAreStoppedAndLeaveLittleBehind(t *testing.T) {
	const memory = 256 << 20
	s := newSite(t, Options{Memory: memory})
	other := ask[gameInfo](t, s, "load", object{"name": "tictactoe"}).ID
	for name, moves := range map[string]int{"doubling_term": 0, "growing_term": 5000, "million_moves": 0} {
		text, err := os.ReadFile(testenv.Shared(t, "reported/"+name+".kif"))
		if err != nil {
			t.Fatal(err)
		}
		loaded, no := try[gameInfo](t, s, "load", object{"text": string(text)})
		if no.Message == "" && name != "doubling_term" {
			_, no = try[lineReply](t, s, "line", object{"game": loaded.ID, "moves": slices.Repeat([][]string{{"l"}}, moves)})
		}
		if no.Message == "" || strings.Contains(no.Message, "internal") {
			t.Errorf("%s: got %q, want it stopped by a limit", name, no.Message)
		}
	}
	var used runtime.MemStats
	runtime.GC()
	if runtime.ReadMemStats(&used); used.HeapAlloc > memory/4 {
		t.Errorf("%d MiB are still held", used.HeapAlloc>>20)
	}
	if got := ask[solveReply](t, s, "solve", object{"game": other}); got.States != 5478 || got.Plies[2] != (ply{72, 48, 0, 24}) {
		t.Errorf("the other game is solved as %+v", got)
	}
}
