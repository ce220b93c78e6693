// Package strategy decides how a position is thought about: from a solution, by
// the methods for puzzles, or by tree search. The player and the web page share it.
package strategy

import (
	"context"
	"time"

	"github.com/sirupsen/logrus"

	"throng/internal/engine"
	"throng/internal/insight"
	"throng/internal/solver"
	"throng/internal/term"
)

// Options configures a Thinker.
type Options struct {
	// Roles are those whose moves are wanted.
	Roles   []int
	Threads int
	Memory  int64
	// Nodes, if positive, bounds each call of Think.
	Nodes int
	Seed  uint64
	// Study spends most of the first call of Think on learning, and a part of the others
	// if that pays. It reports to Log.
	Study bool
	Log   logrus.FieldLogger
	// Solution, if set, holds the first position.
	Solution *solver.Solution
}

// A Thinker values the moves of one position after another.
type Thinker interface {
	// Offer suggests a line of joint moves, as found on another engine.
	Offer(line [][]term.Term)
	// Advance goes to the state that a joint move led to, or with nil to any state.
	Advance(state engine.State, joint []engine.Move)
	// Think returns when the context ends, which is no error, when the node budget
	// is spent, or when there is no more to learn. It also returns the faults seen in the rules.
	Think(ctx context.Context, pondering bool) (engine.Fault, error)
	// Snapshot may be called during Think. Only with line may it ask the rules.
	Snapshot(role int, line bool) insight.Snapshot
}

// New returns the thinker that suits a game, at the given state.
func New(e engine.Engine, state engine.State, o Options) Thinker {
	if len(e.Roles()) == 1 && o.Solution == nil {
		return newPuzzleThinker(e, state, o)
	}
	return newGameThinker(e, state, o)
}

// glancing is the part of its time that a thinker may spend on a first look at the game.
const glancing = 0.125

// Share returns a context with a part of the time that is left.
func Share(ctx context.Context, part float64) (context.Context, context.CancelFunc) {
	if deadline, ok := ctx.Deadline(); ok {
		return context.WithTimeout(ctx, time.Duration(part*float64(time.Until(deadline))))
	}
	return context.WithCancel(ctx)
}
