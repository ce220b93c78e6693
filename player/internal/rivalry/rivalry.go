// Package rivalry finds the two teams of a game, each of which may be one player. Where they
// are rivals whose goals have no fixed sum, it turns the game into a contest for the lead.
package rivalry

import (
	"context"
	"math"
	"slices"
	"time"

	"throng/internal/circuit"
	"throng/internal/engine"
	"throng/player/internal/sample"
)

const (
	// unevenOneIn is how rarely a game between opposed players may end with goals that do not add up to 100.
	unevenOneIn = 32
	// maxCorrelation is that of two goals above which the players are partners.
	maxCorrelation = 0.5
	// maxSampling bounds the wait for random games. A game that needs longer has no use for a net.
	maxSampling = 250 * time.Millisecond
)

// Opposed returns the two teams if they share 100 points in nearly all random games, and otherwise nil.
func Opposed(e engine.Engine) Teams {
	if teams := TeamsOf(e); teams != nil && randomEnds(context.Background(), e, teams).opposed() {
		return teams
	}
	return nil
}

// Of returns the contest, or nil if the teams are not two, are opposed already, or mostly gain together.
// In the contest each has 50 and half of its lead.
func Of(e engine.Engine) engine.Engine {
	teams := TeamsOf(e)
	compiled, ok := e.(engine.Compiled)
	if !ok || e.Network() == nil || teams == nil {
		return nil
	}
	for _, role := range engine.Players(e) {
		// A role with one goal does not care, and a search takes the highest for its bound.
		if goals := e.Network().Roles[role].Goals; len(goals) < 2 || goals[len(goals)-1].Value != 100 {
			return nil
		}
	}
	ctx, cancel := context.WithTimeout(context.Background(), maxSampling)
	defer cancel()
	if ends := randomEnds(ctx, e, teams); ends.opposed() || !(ends.correlation() <= maxCorrelation) {
		return nil
	}
	first, second := teams.Captains()
	return &contest{e, compiled, teams, first, second}
}

// ends holds each team's goals in some random games.
type ends struct{ first, second []float64 }

// randomEnds returns none if the context ends first.
func randomEnds(ctx context.Context, e engine.Engine, teams Teams) (all ends) {
	first, second := teams.Captains()
	batch := e.NewBatch(0)
	batch.Watch(ctx)
	batch.Load(slices.Repeat([]engine.State{e.Initial()}, batch.Lanes()))
	batch.Playout(engine.Run{})
	for lane := 0; lane < batch.Lanes() && batch.Err() == nil; lane++ {
		all.first = append(all.first, float64(batch.Score(lane, first)))
		all.second = append(all.second, float64(batch.Score(lane, second)))
	}
	return all
}

func (all ends) opposed() bool {
	uneven := 0
	for game, goal := range all.first {
		if goal+all.second[game] != 100 {
			uneven++
		}
	}
	return uneven*unevenOneIn <= len(all.first)
}

// correlation is 0 if only one goal varies, and NaN if neither does.
func (all ends) correlation() float64 {
	x, y := all.first, all.second
	xx, yy := sample.Covariance(x, x), sample.Covariance(y, y)
	if (xx == 0) != (yy == 0) {
		return 0
	}
	return sample.Covariance(x, y) / math.Sqrt(xx*yy)
}

// A contest is a game whose batches give other goals.
type contest struct {
	engine.Engine
	engine.Compiled
	teams Teams
	// These are the captains.
	first, second int
}

func (c *contest) NewBatch(seed uint64) engine.Batch {
	return &batch{Batch: c.Engine.NewBatch(seed), contest: c}
}

func (c *contest) NewReader(ctx context.Context, nodes [][]circuit.Wire, wires []circuit.Wire) (engine.Reader, error) {
	read, err := c.Compiled.NewReader(ctx, nodes, wires)
	return func(b engine.Batch, into []uint64) []uint64 { return read(b.(*batch).Batch, into) }, err
}

type batch struct {
	engine.Batch
	contest *contest
	// repeat is that of the last playouts.
	repeat int
}

func (b *batch) Playout(r engine.Run) engine.Tally {
	b.repeat = max(r.Repeat, 1)
	return b.Batch.Playout(r)
}

func (b *batch) Goal(lane, role int) int  { return b.share(b.Batch.Goal, lane, role, 1) }
func (b *batch) Score(lane, role int) int { return b.share(b.Batch.Score, lane, role, b.repeat) }

// share returns a role's sum over some games. Halves are rounded away from a tie, so that the least lead is one.
func (b *batch) share(goal func(lane, role int) int, lane, role, games int) int {
	lead := goal(lane, b.contest.first) - goal(lane, b.contest.second)
	if team := int(b.contest.teams[role]); team != 0 {
		return 50*games + team*(lead-lead/2)
	}
	return 0
}
