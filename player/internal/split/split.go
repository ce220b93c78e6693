// Package split finds the boards of a compound game, and makes a game of each.
//
// Trying moves in random games shows which facts go together (groups.go). A board's game has the
// whole game's gates, with the other boards held still (part.go, sheet.go), one move for all that do
// the same on it (moves.go), and its own end and goals (result.go). It is kept if it follows the
// random games and explains their goals (check.go).
// That is no proof, and a board knows nothing of the others, so its values are only estimates.
package split

import (
	"context"
	"slices"

	"throng/internal/engine"
	"throng/internal/term"
	"throng/reasoner"
)

// These bound the compiling.
const maxBoards, maxRoles, maxNodes = 8, 8, 400_000

// A Plan says how a game seems to split.
type Plan struct {
	engine engine.Engine
	games  [][]step
	boards []factSet
	// picked says that a role picks its board, and so passes on the others.
	picked bool
}

// Find returns nil if a game does not seem to split. It costs about as much as 50,000 leaves of a search.
func Find(e engine.Engine) *Plan {
	if network := e.Network(); network == nil || len(network.Nodes) > maxNodes || len(e.Roles()) > maxRoles || e.Chance() >= 0 || e.Hidden() {
		return nil
	}
	p := &Plan{engine: e, games: sample(e)}
	if p.boards, p.picked = findBoards(e, p.games); p.boards == nil {
		return nil
	}
	return p
}

// A Board is one part of a game. Its moves have the terms of some of the whole game's.
type Board struct {
	// Engine is freed by the garbage collector.
	Engine engine.Engine
	// Stakes holds, by role, how many points of the whole game the board's 100 are worth.
	Stakes []float64
	*part
	// sources holds the whole game's number for each fact, or -1.
	sources []int
}

// Boards returns those that bear on the goals. It returns nil if the game does not split
// after all, or the context ends first. Compiling a board takes at most memory bytes.
func (p *Plan) Boards(ctx context.Context, memory int64) (boards []*Board) {
	var ends []engine.State
	for _, game := range p.games {
		ends = append(ends, game[len(game)-1].to)
	}
	goals, draw := goalsAt(p.engine, p.engine.NewBatch(0), ends), 0
	if !slices.Equal(goals[0], goals[len(goals)-1]) {
		draw = 50 // where goals are shared, the least is no better than it seems
	}
	solved := solvedState(p.engine)
	for _, own := range p.boards {
		part := newPart(ctx, p, own)
		if part == nil || ctx.Err() != nil {
			return nil
		}
		// Where roles pick among boards that are all played out, the whole game's search is as strong.
		if p.picked && len(goals) > 1 && !part.endsGame(p.engine) {
			return nil
		}
		if !part.findScoring(p.engine, ends, solved) {
			continue
		}
		sheet, stakes := part.sheet(draw)
		b := &Board{Stakes: stakes, part: part}
		works := func(end string) bool {
			return b.compile(ctx, append(sheet, end...), reasoner.Options{Backend: p.engine.Backend(), Memory: memory}) == nil && b.follows(ctx, p.engine) && b.endsWell(ctx)
		}
		if !works(promptEnd) && !works("") {
			return nil // the whole game can still be searched
		}
		boards = append(boards, b)
	}
	// A wrong line for a puzzle costs nothing, since the whole puzzle judges it.
	if p.picked && len(boards) < 2 || len(goals) > 1 && !p.explain(boards, goals) {
		return nil
	}
	return boards
}

func (b *Board) compile(ctx context.Context, sheet []byte, o reasoner.Options) error {
	rules, err := reasoner.Parse("board", sheet)
	if err != nil {
		return err
	}
	game, err := reasoner.Compile(ctx, rules, o)
	if err != nil {
		return err
	}
	b.Engine = engine.Of(game)
	b.sources = slices.Repeat([]int{-1}, b.Engine.FactCount())
	for source := range b.network.Facts {
		if fact, known := b.Engine.Fact(factTerm(source)); known && int(fact) < len(b.Engine.Network().Facts) {
			b.sources[fact] = source
		}
	}
	return nil
}

// State returns the board's part of a state of the whole game.
func (b *Board) State(whole engine.State) engine.State {
	state := make(engine.State, len(b.Engine.Initial()))
	for fact, source := range b.sources {
		if source >= 0 && has(whole, source) {
			add(state, fact)
		}
	}
	return state
}

// Pass is what Move returns for any move that leaves the board alone.
const Pass term.Term = ""

// Move returns the board's move that does the same there as a move of the whole game.
func (b *Board) Move(role int, whole engine.Move) term.Term {
	moves := &b.roles[role]
	chosen, known := moves.chosen[moves.effects[whole]]
	if !known || moves.passes[whole] {
		return Pass
	}
	return b.network.Roles[role].Moves[chosen].Term
}

// Choosers returns, for each board, the roles whose choice matters there. Every role must have a legal move.
func Choosers(batch engine.Batch, state engine.State, legal [][]engine.Move, boards []*Board) [][]int {
	s, c, roles := step{from: state}, newChoice(64*len(state)), make([][]int, len(boards))
	for _, moves := range legal {
		s.joint = append(s.joint, moves[0])
	}
	for role := range legal {
		c.try(batch, s, role)
		for i, b := range boards {
			if slices.ContainsFunc(c.decided, func(fact int) bool { return has(b.own, fact) }) {
				roles[i] = append(roles[i], role)
			}
		}
	}
	return roles
}
