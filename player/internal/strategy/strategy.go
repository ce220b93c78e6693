// Package strategy decides how a position is thought about: from a solution, by
// the methods for puzzles, or by tree search with playouts or with a net, of the
// whole game or of each of its boards.
package strategy

import (
	"context"
	"maps"
	"slices"

	"github.com/sirupsen/logrus"

	"throng/internal/engine"
	"throng/internal/term"
	"throng/player/internal/evaluator"
	"throng/player/internal/insight"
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
	Log   logrus.FieldLogger

	// Evaluator is one of Evaluators, or "" for whichever suits the game: see judge.
	Evaluator            string
	NoSolver, NoLearning bool
	// OwnGoal keeps two rivals from playing for the lead.
	OwnGoal bool
	// Exploration, if positive, replaces the tree's usual weight of exploring.
	Exploration float32
	// Knowledge may be nil.
	Knowledge Knowledge
}

// Net names the evaluator that is learnt.
const Net = "net"

// readyEvaluators makes those that need no learning.
var readyEvaluators = map[string]func(engine.Engine) evaluator.Evaluator{
	"playouts": func(engine.Engine) evaluator.Evaluator { return evaluator.Playouts{} },
}

// Evaluators lists the names that Options takes.
func Evaluators() []string { return append(slices.Sorted(maps.Keys(readyEvaluators)), Net) }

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

// New returns the thinker that suits a game, at the given state. To name an evaluator is to ask for the tree.
func New(e engine.Engine, state engine.State, o Options) Thinker {
	switch {
	case o.Evaluator == "" && len(e.Roles()) == 1:
		return newPuzzleThinker(e, state, o)
	case o.Evaluator == "" && e.Network() != nil:
		return newSplitThinker(e, state, o)
	}
	return newSearcher(e, state, o)
}

// A searcher thinks about a game, or one of its boards, as a whole.
type searcher interface {
	Thinker
	// recall reports whether a net is stored for the game.
	recall() bool
	// trySolving takes a first look at the position, and solves the rest of the game if that is small enough.
	trySolving(context.Context) error
	proven() bool
}

func newSearcher(e engine.Engine, state engine.State, o Options) searcher {
	if contest := o.contestOf(e); contest != nil && !o.OwnGoal {
		return newLeadThinker(e, contest, state, o)
	} else if contest != nil {
		o.Knowledge = nil // its net values the lead
	}
	return newGameThinker(e, state, o)
}

// firstLookShare is the part of its time that a thinker may spend on a first look at the game.
const firstLookShare = 0.125
