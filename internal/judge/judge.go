// Package judge follows one match on the prover, apart from any player. The
// referee decides by it, and the server checks both manager and player against it.
package judge

import (
	"context"
	"fmt"

	"throng/internal/engine"
	"throng/reasoner"
)

// memory bounds the prover, so that rules that explode end one match and no more.
const memory = 512 << 20

// Judge is the current position of a match. It is not safe for concurrent use.
type Judge struct {
	game  *reasoner.Game
	state reasoner.State
	step  int
}

// New starts at the initial state.
func New(ctx context.Context, rules *reasoner.Rules) (*Judge, error) {
	game, err := reasoner.Compile(ctx, rules, reasoner.Options{Backend: "prover", Memory: memory})
	if err != nil {
		return nil, err
	}
	return &Judge{game: game, state: game.Initial()}, nil
}

// Close frees the prover.
func (j *Judge) Close() { j.game.Close() }

// Step counts the joint moves played.
func (j *Judge) Step() int { return j.step }

// Facts lists what is true now.
func (j *Judge) Facts() []reasoner.Term { return j.game.Facts(j.state) }

// Over reports whether the game has ended.
func (j *Judge) Over(ctx context.Context) (bool, error) { return j.game.Terminal(ctx, j.state) }

// Goals returns each role's goal.
func (j *Judge) Goals(ctx context.Context) ([]int, error) { return j.game.Goals(ctx, j.state) }

// Legal returns a role's moves. Having none is an error.
func (j *Judge) Legal(ctx context.Context, role int) ([]reasoner.Term, error) {
	moves, err := j.game.Legal(ctx, j.state, role)
	if err == nil && len(moves) == 0 {
		rules := j.game.Rules()
		err = fmt.Errorf("%s has no legal move after %d steps, and the game is not over", rules.Format(rules.Roles()[role]), j.step)
	}
	return moves, err
}

// Foresee proves every role's legal moves, which Play then need only look up.
// It is for the time while a joint move is awaited, and Play reports its errors.
func (j *Judge) Foresee(ctx context.Context) {
	for role := range j.game.Roles() {
		_, _ = j.game.Legal(ctx, j.state, role)
	}
}

// Play advances by a joint move. After an error the position is unchanged.
func (j *Judge) Play(ctx context.Context, joint []reasoner.Term) error {
	if j.step == engine.MaxSteps {
		return fmt.Errorf("the game has not ended after %d steps", j.step)
	}
	next, err := j.game.Next(ctx, j.state, joint)
	if err != nil {
		return err
	}
	j.state = next
	j.step++
	return nil
}
