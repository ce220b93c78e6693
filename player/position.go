package player

import (
	"context"

	"throng/internal/engine"
	"throng/reasoner"
)

// position follows a match on one back end.
type position struct {
	game  *reasoner.Game
	state reasoner.State
	step  int // joint moves played
	// seed is that of the match.
	seed uint64
}

func newPosition(game *reasoner.Game, seed uint64) *position {
	return &position{game: game, state: game.Initial(), seed: seed}
}

// replay catches up with the joint moves of a match, and stops before one that fails.
func (p *position) replay(ctx context.Context, history [][]reasoner.Term) error {
	for ; p.step < len(history); p.step++ {
		next, err := p.game.Next(ctx, p.state, history[p.step])
		if err != nil {
			return err
		}
		p.state = next
	}
	return nil
}

// numbersOf returns a legal joint move as the engine numbers it.
func numbersOf(e engine.Engine, joint []reasoner.Term) (numbers []engine.Move) {
	for role, move := range joint {
		number, _ := e.Move(role, move)
		numbers = append(numbers, number)
	}
	return numbers
}
