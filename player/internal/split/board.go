package split

import (
	"context"
	"errors"
	"slices"

	"throng/internal/engine"
	"throng/internal/term"
	"throng/player/internal/sample"
	"throng/reasoner"
)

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

func (b *Board) compile(ctx context.Context, sheet []byte, o reasoner.Options) error {
	rules, err := reasoner.Parse("board", sheet)
	if err != nil {
		return err
	}
	game, err := reasoner.Compile(ctx, rules, o)
	if err != nil {
		return err
	}
	if b.Engine = engine.Of(game); b.Engine.Network() == nil {
		return errors.New("the board has no circuit")
	}
	b.sources = slices.Repeat([]int{-1}, len(b.Engine.Network().Facts))
	for source := range b.network.Facts {
		if fact, known := b.Engine.Fact(factTerm(source)); known && int(fact) < len(b.sources) {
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
	s, c, roles := sample.Step{From: state}, newChoice(64*len(state)), make([][]int, len(boards))
	for _, moves := range legal {
		s.Joint = append(s.Joint, moves[0])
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
