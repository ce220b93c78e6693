package arena

import (
	"context"
	"maps"
	"math"
	"strings"
	"time"

	"throng/cmd/throng/internal/tournament/entrant"
	"throng/internal/serial"
)

// minRatingInterval lets one fit take in several quick matches.
const minRatingInterval = 100 * time.Millisecond

// rating is in Elo, with a 95% interval.
type rating struct {
	Rating float64 `json:"rating"`
	Low    float64 `json:"rating_low"`
	High   float64 `json:"rating_high"`
}

func newRating(lead, spread float64) rating {
	elo := func(strength float64) float64 { return math.Round(4000/math.Ln10*strength) / 10 }
	return rating{elo(lead), elo(lead - 1.96*spread), elo(lead + 1.96*spread)}
}

// estimate is a player's part of the latest fit.
type estimate struct {
	rating
	// strength and spread are the model's. The spread is against the whole field, and so leaves out the doubt about the anchor.
	strength, spread float64
}

var unrated = estimate{newRating(0, priorSpread), 0, priorSpread}

// point is a player's rating after so many of its matches.
type point struct {
	Matches int   `json:"matches"`
	Time    int64 `json:"time"`
	rating
}

func (a *Arena) askForRatings() {
	select {
	case a.unrated <- struct{}{}:
	default:
	}
}

// keepRating fits the ratings after new results, for a tenth of the time at most.
func (a *Arena) keepRating(ctx context.Context) error {
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-a.unrated:
		}
		began := time.Now()
		if err := a.rate(); err != nil {
			return err
		}
		serial.Sleep(ctx, max(minRatingInterval, 9*time.Since(began)))
	}
}

func (a *Arena) rate() error {
	a.mu.Lock()
	duels, guess := maps.Clone(a.duels), map[string]float64{}
	for _, p := range a.players {
		guess[p.id()] = p.rating.strength
	}
	a.mu.Unlock()
	fitted := duels.fit(guess)

	a.mu.Lock()
	defer a.mu.Unlock()
	rated := filter(a.players, func(p *player) bool { _, met := fitted.number[p.id()]; return met })
	field := fitted.relativeTo(ids(rated))
	shown := field
	if a.anchor = findAnchor(rated); a.anchor != nil {
		shown = fitted.relativeTo([]string{a.anchor.id()})
	}
	var changed []profile
	for _, p := range rated {
		_, spread := field(p.id())
		p.rating = estimate{newRating(shown(p.id())), fitted.strength[fitted.number[p.id()]], max(spread, 1e-3)}
		// A point for each fifth more matches keeps a history short, however long the arena runs.
		if matches := p.tally.Matches(); len(p.History) == 0 || 5*matches >= 6*p.History[len(p.History)-1].Matches {
			p.History = append(p.History, point{matches, time.Now().UnixMilli(), p.rating.rating})
			changed = append(changed, p.profile)
		}
	}
	if changed == nil {
		return nil
	}
	return a.index.putProfiles(changed...)
}

// findAnchor returns a house player that plays at random, by preference the one so named, or nil.
func findAnchor(players []*player) (anchor *player) {
	for _, p := range players {
		if strings.EqualFold(p.Spec, entrant.Random) && (anchor == nil || p.id() == entrant.Random || anchor.id() != entrant.Random && p.id() < anchor.id()) {
			anchor = p
		}
	}
	return anchor
}
