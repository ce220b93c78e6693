package player

import (
	"context"

	"throng/internal/engine"
	"throng/internal/insight"
	"throng/internal/strategy"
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

// strongThinker is the shared strategy, for one role of a match.
type strongThinker struct {
	strategy.Thinker
	position *position
	role     int
}

func newStrongThinker(p *position, role int, o Options) thinker {
	return strongThinker{strategy.New(p.engine, p.state, strategy.Options{
		Roles: []int{role}, Threads: o.Threads, Memory: o.Memory, Nodes: o.Nodes, Seed: o.Seed, Study: true, Log: o.Log,
	}), p, role}
}

// inherit keeps a puzzle's best line.
func (t strongThinker) inherit(old thinker) { t.Offer(old.snapshot(false).Line) }

func (t strongThinker) advance(joint []engine.Move) { t.Advance(t.position.state, joint) }

func (t strongThinker) think(ctx context.Context, pondering bool) (engine.Fault, error) {
	return t.Think(ctx, pondering)
}

func (t strongThinker) snapshot(line bool) insight.Snapshot { return t.Snapshot(t.role, line) }

// idleThinker does nothing, and always shows the same.
type idleThinker struct{ shows insight.Snapshot }

func newIdleThinker(*position, int, Options) thinker { return idleThinker{} }

func (idleThinker) inherit(thinker)                                   {}
func (idleThinker) advance([]engine.Move)                             {}
func (idleThinker) think(context.Context, bool) (engine.Fault, error) { return 0, nil }
func (t idleThinker) snapshot(bool) insight.Snapshot                  { return t.shows }
