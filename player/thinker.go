package player

import (
	"context"

	"throng/internal/engine"
	"throng/internal/insight"
)

// A thinker values the moves of the position that it was made for.
type thinker interface {
	// inherit takes what it can use from the thinker that it replaces.
	inherit(thinker)
	// advance is called when the position has moved on by this joint move.
	advance(joint []engine.Move)
	// think returns when the context ends, which is no error, when a node budget
	// is spent, or when there is no more to learn. It also returns the faults seen in the rules.
	think(ctx context.Context, pondering bool) (engine.Fault, error)
	// snapshot may be called at any time. Only with line may it ask the rules.
	snapshot(line bool) insight.Snapshot
}

type newThinker func(p *position, role int, o Options) thinker

func newStrongThinker(p *position, role int, o Options) thinker {
	if len(p.engine.Roles()) == 1 {
		return newPuzzleThinker(p, o)
	}
	return newGameThinker(p, role, o)
}

// idleThinker does nothing, and always shows the same.
type idleThinker struct{ shows insight.Snapshot }

func newIdleThinker(*position, int, Options) thinker { return idleThinker{} }

func (idleThinker) inherit(thinker)                                   {}
func (idleThinker) advance([]engine.Move)                             {}
func (idleThinker) think(context.Context, bool) (engine.Fault, error) { return 0, nil }
func (t idleThinker) snapshot(bool) insight.Snapshot                  { return t.shows }
