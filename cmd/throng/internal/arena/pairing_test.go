package arena

import (
	"context"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"throng/cmd/throng/internal/tournament"
	"throng/protocol"
)

// field opens an arena whose players are each at an address that is never called.
func field(t *testing.T, players int, roles ...int) *Arena {
	var options Options
	for _, count := range roles {
		options.Games = append(options.Games, tournament.NewGame(fmt.Sprint(count), "", count))
	}
	for i := range players {
		options.House = append(options.House, tournament.Player{Label: fmt.Sprint(i), Spec: "http://127.0.0.1:1"})
	}
	a := open(t, t.TempDir(), options)
	a.random = rand.New(rand.NewPCG(1, 1))
	return a
}

// finish gives a match random goals, as if it had taken an hour.
func finish(a *Arena, m *pairing) {
	seats := len(m.players)
	r := result{Match: tournament.Match{Game: m.job.Game, Players: ids(m.players), Errors: make([]int, seats), Forfeited: make([]bool, seats), Scores: make([]float64, seats)}}
	for range seats {
		r.Goals = append(r.Goals, a.random.IntN(101))
	}
	a.count(r)
	m.began = m.began.Add(-time.Hour)
	a.release(m)
}

func TestGamesSeatsAndOpponentsStayBalanced(t *testing.T) {
	const players = 8
	a := field(t, players, 1, 2, 3)
	var running []*pairing
	// There is always room for another match, so those who have just met are often the only ones free.
	for a.matches < 3000 {
		free := a.free()
		if next := a.pair(free, free); next != nil {
			running = append(running, next)
		} else {
			finish(a, running[0])
			running = running[1:]
		}
	}
	for _, p := range a.players {
		for game, tally := range p.games {
			seats := slices.Collect(maps.Values(tally.seats))
			if share := float64(tally.Matches()) / float64(p.tally.Matches()); share < 0.25 || share > 0.45 || slices.Max(seats)-slices.Min(seats) > 10 {
				t.Errorf("%s gave %.2f of its matches to game %s, in the seats %v", p.name(), share, game, seats)
			}
		}
		for _, other := range a.players {
			if met := a.duels[[2]string{p.id(), other.id()}].weight; p.id() < other.id() && met < 20 {
				t.Errorf("%s met %s %g times", p.name(), other.name(), met)
			}
		}
	}
}

func TestAnUncertainRatingSettlesFirst(t *testing.T) {
	a := field(t, 11, 2)
	newcomer := a.players[10]
	for range 1000 {
		finish(a, a.pair(a.players[:10], a.players[:10]))
	}
	for range 20 {
		must(t, a.rate())
		finish(a, a.pair(a.players, a.players))
	}
	if matches := newcomer.tally.Matches(); matches < 7 { // an equal share is under 4
		t.Errorf("the newcomer got %d of 20 matches", matches)
	}
}

func TestAHungPlayerStaysAwayUntilItAnswers(t *testing.T) {
	a := open(t, t.TempDir(), coins("hung"))
	p := a.find("hung")
	present := func() bool {
		a.mu.Lock()
		defer a.mu.Unlock()
		return p.present()
	}
	synctest.Test(t, func(t *testing.T) {
		var recovered atomic.Bool
		relay := func(ctx context.Context, text string) (string, error) {
			if recovered.Load() {
				return heads(ctx, text)
			}
			<-ctx.Done()
			return "", ctx.Err()
		}
		job := tournament.Job{Players: []tournament.Player{{Label: "hung"}}, Guests: map[string]protocol.Relay{"hung": relay}}
		if a.callRoll(t.Context(), &pairing{job: job, players: []*player{p}, began: time.Now()}) {
			t.Error("it passed the roll call")
		}
		if time.Sleep(time.Hour); present() {
			t.Error("it would hold up another roll call")
		}
		recovered.Store(true)
		if time.Sleep(time.Minute); !present() {
			t.Error("it is still away")
		}
	})
}
