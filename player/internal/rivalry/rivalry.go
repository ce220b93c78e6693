// Package rivalry turns a game of two rivals, whose goals have no fixed sum, into a contest for the lead.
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

// Opposed reports whether two players share 100 points in nearly all random games.
func Opposed(e engine.Engine) bool {
	return len(engine.Players(e)) == 2 && randomEnds(context.Background(), e).opposed()
}

// Of returns the contest, or nil if the players are not two, are opposed already, or mostly gain together.
// In the contest each has 50 and half of its lead.
func Of(e engine.Engine) engine.Engine {
	players := engine.Players(e)
	compiled, ok := e.(engine.Compiled)
	if !ok || e.Network() == nil || len(players) != 2 {
		return nil
	}
	for _, role := range players {
		// A role with one goal does not care, and a search takes the highest for its bound.
		if goals := e.Network().Roles[role].Goals; len(goals) < 2 || goals[len(goals)-1].Value != 100 {
			return nil
		}
	}
	ctx, cancel := context.WithTimeout(context.Background(), maxSampling)
	defer cancel()
	if ends := randomEnds(ctx, e); ends.opposed() || !(ends.correlation() <= maxCorrelation) {
		return nil
	}
	return &contest{e, compiled, players[0], players[1]}
}

// ends holds each player's goals in some random games.
type ends struct{ first, second []float64 }

// randomEnds returns none if the context ends first.
func randomEnds(ctx context.Context, e engine.Engine) (all ends) {
	batch, players := e.NewBatch(0), engine.Players(e)
	batch.Watch(ctx)
	batch.Load(slices.Repeat([]engine.State{e.Initial()}, batch.Lanes()))
	batch.Playout(engine.Run{})
	for lane := 0; lane < batch.Lanes() && batch.Err() == nil; lane++ {
		all.first = append(all.first, float64(batch.Score(lane, players[0])))
		all.second = append(all.second, float64(batch.Score(lane, players[1])))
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
	switch half := lead - lead/2; role {
	case b.contest.first:
		return 50*games + half
	case b.contest.second:
		return 50*games - half
	}
	return 0
}
