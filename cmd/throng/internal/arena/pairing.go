package arena

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/binary"
	"errors"
	"math"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"throng/cmd/throng/internal/tournament"
	"throng/cmd/throng/internal/tournament/entrant"
	"throng/internal/serial"
	"throng/protocol"
)

const (
	// pollInterval is how often an empty place looks for players.
	pollInterval = 20 * time.Millisecond
	// awayTime is how long a player that misses the roll call is left out, at least.
	awayTime = 3 * time.Second
	// failedTime is how long a game is left out after its rules broke a match.
	failedTime = 30 * time.Second
	// batchFactor is the matches in a batch for each place on the cluster, which idles at a batch's end.
	batchFactor = 4
)

// pairing is a match under way.
type pairing struct {
	job tournament.Job
	// players is in the order of the seats.
	players []*player
	began   time.Time
	// watchable is whether the viewer has it, which is only here and after its start.
	watchable bool
	accepted  atomic.Bool
}

// nextLocal waits for a match to play here.
func (a *Arena) nextLocal(ctx context.Context) (tournament.Job, bool) {
	for serial.Sleep(ctx, a.options.Pause) {
		if next := a.awaitPairing(ctx); next != nil && a.callRoll(ctx, next) {
			return next.job, true
		}
	}
	return tournament.Job{}, false
}

// nextBatch waits for matches for a cluster that can play so many at once.
func (a *Arena) nextBatch(ctx context.Context, places int) (jobs []tournament.Job) {
	for len(jobs) < batchFactor*places && serial.Sleep(ctx, 0) {
		a.mu.Lock()
		builtIn := filter(a.players, func(p *player) bool { return p.builtIn && p.present() })
		next := a.pair(builtIn, builtIn)
		a.mu.Unlock()
		if next != nil {
			jobs = append(jobs, next.job)
		} else {
			serial.Sleep(ctx, time.Second)
		}
	}
	return jobs
}

// awaitPairing returns nil if the context ends.
func (a *Arena) awaitPairing(ctx context.Context) (next *pairing) {
	a.pairing.Lock()
	defer a.pairing.Unlock()
	for {
		a.mu.Lock()
		free := a.free()
		next = a.pair(filter(free, func(p *player) bool { return a.options.Cluster == nil || !p.builtIn }), free)
		a.mu.Unlock()
		if next != nil || !serial.Sleep(ctx, pollInterval) {
			return next
		}
	}
}

// free lists who can begin a match. A built-in player always can. The others
// rest after a match while most are playing, or the same two would meet for ever.
func (a *Arena) free() []*player {
	present := filter(a.players, (*player).present)
	remote := filter(present, func(p *player) bool { return !p.builtIn })
	idle := len(filter(remote, func(p *player) bool { return p.playing == 0 }))
	mixed := idle == len(remote) || float64(idle) >= 1+math.Sqrt(float64(len(remote)))
	return filter(present, func(p *player) bool {
		return p.builtIn || p.playing == 0 && (mixed || time.Now().After(p.restUntil))
	})
}

// urgency grows with the doubt about a rating, and with the wait, so that nobody is left out.
func (a *Arena) urgency(p *player) float64 { return p.rating.spread * float64(1+a.paired-p.lastPaired) }

// pair begins a match for the most urgent of the leaders, at the game that it has played least.
func (a *Arena) pair(leaders, free []*player) *pairing {
	games := filter(a.options.Games, func(game tournament.Game) bool {
		// A built-in player can fill several seats, but not all.
		enough := game.Roles <= len(free) || len(free) > 1 && slices.ContainsFunc(free, isBuiltIn)
		return enough && time.Since(a.failed[game.Name]) > failedTime
	})
	if len(leaders) == 0 || len(games) == 0 {
		return nil
	}
	leader := slices.MaxFunc(leaders, func(p, q *player) int { return cmp.Compare(a.urgency(p), a.urgency(q)) })
	a.random.Shuffle(len(games), func(i, j int) { games[i], games[j] = games[j], games[i] })
	game := slices.MinFunc(games, func(g, h tournament.Game) int { return leader.at(g.Name).Matches() - leader.at(h.Name).Matches() })

	players := []*player{leader}
	for len(players) < game.Roles {
		candidates := filter(free, func(p *player) bool { return !slices.Contains(players, p) })
		if len(candidates) == 0 {
			candidates = filter(free, isBuiltIn)
		}
		players = append(players, a.drawOpponent(leader, candidates))
	}
	a.random.Shuffle(len(players), func(i, j int) { players[i], players[j] = players[j], players[i] })
	balanceSeats(players, game.Name)
	return a.begin(game, players)
}

func isBuiltIn(p *player) bool { return p.builtIn }

// drawOpponent favours the urgent, and those against whom the result is most in doubt.
func (a *Arena) drawOpponent(leader *player, candidates []*player) (drawn *player) {
	total := 0.0
	for _, p := range candidates {
		win := logistic(leader.rating.strength - p.rating.strength)
		weight := a.urgency(p) * (win*(1-win) + 0.05)
		if total += weight; a.random.Float64()*total <= weight {
			drawn = p
		}
	}
	return drawn
}

// balanceSeats swaps players while that gives them seats which they have had less often.
func balanceSeats(players []*player, game string) {
	had := func(player, seat int) int { return players[player].at(game).seats[seat] }
	for swapped := true; swapped; {
		swapped = false
		for i := range players {
			for j := range i {
				if had(i, j)+had(j, i) < had(i, i)+had(j, j) {
					players[i], players[j], swapped = players[j], players[i], true
				}
			}
		}
	}
}

func (a *Arena) begin(game tournament.Game, players []*player) *pairing {
	next := &pairing{players: players, began: time.Now()}
	// The seed decides the dice, so players must not be able to foresee it.
	var seed [8]byte
	rand.Read(seed[:])
	next.job = tournament.Job{
		Version: tournament.Version, ID: newMatchID(next.began), Game: game.Name, Sheet: game.Sheet, Seed: binary.LittleEndian.Uint64(seed[:]),
		Clocks: a.options.Clocks, Conditions: tournament.Conditions{Scramble: a.options.Scramble, Forfeits: true}, Guests: map[string]protocol.Relay{},
	}
	a.paired++
	for _, p := range players {
		p.playing++
		p.lastPaired = a.paired
		next.job.Players = append(next.job.Players, tournament.Player{Label: p.name(), Spec: p.Spec})
		if p.guest != nil {
			next.job.Guests[p.name()] = p.openMatch.track(p.guest.send)
		}
	}
	a.running[next.job.ID] = next
	return next
}

// newMatchID sorts by time.
func newMatchID(began time.Time) string {
	return strings.ToLower(strings.Replace(began.UTC().Format("20060102-150405.000-"), ".", "", 1) + rand.Text()[:8])
}

// release frees a pairing's players. Half a match is long enough for another to end nearly always.
func (a *Arena) release(ended *pairing) {
	delete(a.running, ended.job.ID)
	for _, p := range ended.players {
		p.playing--
		p.restUntil = time.Now().Add(time.Since(ended.began) / 2)
	}
}

// callRoll calls a pairing off if a player is away or busy, which then costs it nothing.
func (a *Arena) callRoll(ctx context.Context, next *pairing) bool {
	for seat, p := range next.players {
		relay := next.job.Guests[next.job.Players[seat].Label]
		if relay != nil {
			p.openMatch.abort(ctx, relay)
		} else if p.address != "" {
			relay = p.address.Send
		} else {
			continue
		}
		asked := time.Now()
		// Any other error is an answer: not every player knows INFO.
		if info, err := entrant.Probe(ctx, relay); info.Status == "busy" || errors.Is(err, protocol.ErrUnreachable) || errors.Is(err, context.DeadlineExceeded) {
			a.mu.Lock()
			defer a.mu.Unlock()
			a.release(next)
			if p.noteAway(asked) {
				go a.awaitAnswer(ctx, p, relay)
			}
			return false
		}
	}
	return true
}

// noteAway leaves a player out for longer if it kept the roll call waiting, and reports whether it did.
func (p *player) noteAway(asked time.Time) (hung bool) {
	p.awayUntil = time.Now().Add(awayTime + 10*time.Since(asked))
	return time.Since(asked) > awayTime
}

// awaitAnswer keeps a player away for as long as it hangs, so that it holds up no more roll calls.
func (a *Arena) awaitAnswer(ctx context.Context, p *player, relay protocol.Relay) {
	for hung := true; hung && ctx.Err() == nil; {
		asked := time.Now()
		_, _ = entrant.Probe(ctx, relay) // only how long it takes counts
		a.mu.Lock()
		hung = p.noteAway(asked)
		a.mu.Unlock()
	}
}
