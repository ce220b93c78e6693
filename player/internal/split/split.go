// Package split finds the boards of a compound game, and makes a game of each.
//
// Trying moves in random games shows which facts go together (groups.go). A board's game has the
// whole game's gates, with the other boards held still (part.go, sheet.go), one move for all that do
// the same on it (moves.go), and its own end and goals (result.go). It is kept if it follows the
// random games and explains their goals (check.go). That is no proof, and a board knows nothing of
// the others, so its values are only estimates.
package split

import (
	"context"
	"slices"

	"throng/internal/engine"
	"throng/player/internal/sample"
	"throng/reasoner"
)

// These bound the compiling.
const maxBoards, maxRoles, maxNodes = 8, 8, 400_000

// A Plan says how a game seems to split.
type Plan struct {
	engine engine.Engine
	games  [][]sample.Step
	boards []factSet
	// picked says that a puzzle's role picks its board, and so passes on the others.
	picked bool
}

// Find returns nil if a game does not seem to split, or the context ends first.
// It takes milliseconds, or tenths of a second for the largest games.
func Find(ctx context.Context, e engine.Engine) *Plan {
	if network := e.Network(); network == nil || len(network.Nodes) > maxNodes || len(e.Roles()) > maxRoles || e.Chance() >= 0 || e.Hidden() {
		return nil
	}
	p := &Plan{engine: e, games: sample.Games(ctx, e, sampledGames, sampledSteps)}
	if p.boards, p.picked = findBoards(ctx, e, p.games); p.boards == nil || ctx.Err() != nil {
		return nil
	}
	return p
}

// Boards returns those that bear on the goals. It returns nil if the game does not split
// after all, or the context ends first. Compiling a board takes at most memory bytes.
func (p *Plan) Boards(ctx context.Context, memory int64) (boards []*Board) {
	var ends []engine.State
	for _, game := range p.games {
		ends = append(ends, game[len(game)-1].To)
	}
	goals, draw := goalsAt(p.engine, p.engine.NewBatch(0), ends), 0
	if !slices.Equal(goals[0], goals[len(goals)-1]) {
		draw = 50 // only rivals draw: partners who score nothing have failed
	}
	solved, options := solvedState(p.engine), reasoner.Options{Backend: p.engine.Backend(), Memory: memory}
	for _, own := range p.boards {
		part := newPart(ctx, p, own)
		if part == nil || ctx.Err() != nil {
			return nil
		}
		if !part.findScoring(ctx, p.engine, ends, solved) {
			continue
		}
		sheet, stakes := part.sheet(part.findEnd(ctx), draw)
		b := &Board{Stakes: stakes, part: part}
		works := func(end string) bool {
			return ctx.Err() == nil && b.compile(ctx, append(sheet, end...), options) == nil && b.follows(ctx, p.engine) && b.endsWell(ctx)
		}
		// The rules may note the result only after the last move.
		if !works(promptEnd) && !works("") {
			return nil // the whole game can still be searched
		}
		boards = append(boards, b)
	}
	// A wrong line for a puzzle costs nothing, since the whole puzzle judges it.
	if ctx.Err() != nil || p.picked && len(boards) < 2 || len(goals) > 1 && !p.explain(boards, goals) {
		return nil
	}
	return boards
}
