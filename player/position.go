package player

import (
	"context"
	"fmt"
	"slices"

	"throng/internal/engine"
	"throng/reasoner"
)

// position follows a match on one engine.
type position struct {
	game   *reasoner.Game
	engine engine.Engine
	batch  engine.Batch
	state  engine.State
	step   int // joint moves played
}

// illegalMove is the error for a joint move that an engine does not allow.
type illegalMove struct{ error }

func newPosition(game *reasoner.Game, seed uint64) *position {
	e := engine.Of(game)
	return &position{game: game, engine: e, batch: e.NewBatch(seed), state: e.Initial()}
}

func (p *position) load(ctx context.Context) {
	p.batch.Watch(ctx)
	p.batch.Load([]engine.State{p.state})
}

// legal returns a role's moves, of which there are none once the game is over.
func (p *position) legal(ctx context.Context, role int) ([]reasoner.Term, error) {
	var moves []engine.Move
	if p.load(ctx); !p.batch.Terminal(0) {
		moves = p.batch.Legal(0, role, nil)
	}
	if err := p.batch.Err(); err != nil {
		return nil, err
	}
	return p.terms(role, moves), nil
}

func (p *position) terms(role int, moves []engine.Move) []reasoner.Term {
	terms := make([]reasoner.Term, len(moves))
	for i, move := range moves {
		terms[i] = p.engine.Term(role, move)
	}
	return terms
}

func (p *position) jointTerms(joint []engine.Move) []reasoner.Term {
	terms := make([]reasoner.Term, len(joint))
	for role, move := range joint {
		terms[role] = p.engine.Term(role, move)
	}
	return terms
}

// advance plays a joint move and returns its numbers. After an error the position is unchanged.
func (p *position) advance(ctx context.Context, joint []reasoner.Term) ([]engine.Move, error) {
	roles := p.engine.Roles()
	if len(joint) != len(roles) {
		return nil, illegalMove{fmt.Errorf("a joint move needs %d moves, not %d", len(roles), len(joint))}
	}
	p.load(ctx)
	over := p.batch.Terminal(0)
	moves := make([]engine.Move, len(roles))
	for role, move := range joint {
		legal := p.batch.Legal(0, role, nil)
		if err := p.batch.Err(); err != nil {
			return nil, err
		}
		var known bool
		if moves[role], known = p.engine.Move(role, move); over || !known || !slices.Contains(legal, moves[role]) {
			return nil, illegalMove{fmt.Errorf("%.80s is not legal for %s after %d steps", move, roles[role], p.step)}
		}
	}
	p.batch.Apply(moves)
	state := p.batch.State(0, nil)
	if err := p.batch.Err(); err != nil {
		return nil, err
	}
	p.state = state
	p.step++
	return moves, nil
}

// replay catches up with the joint moves of a match.
func (p *position) replay(ctx context.Context, history [][]reasoner.Term) error {
	for p.step < len(history) {
		if _, err := p.advance(ctx, history[p.step]); err != nil {
			return err
		}
	}
	return nil
}
