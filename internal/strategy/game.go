package strategy

import (
	"context"
	"sync/atomic"

	"throng/internal/engine"
	"throng/internal/insight"
	"throng/internal/mcts"
	"throng/internal/neural"
	"throng/internal/solver"
	"throng/internal/term"
)

// glance is the leaves searched before solving is tried, so that a sound move
// is ready and faults in the rules are seen.
const glance = 1000

// mostAttempts bounds the turns spent on a preparation that runs out of time.
const mostAttempts = 3

// gameThinker plays a game of several roles: from a table if it can solve the
// rest of the game, and otherwise by tree search.
type gameThinker struct {
	Options
	engine engine.Engine
	state  engine.State
	// These count the attempts left at decisive playouts and at a value function.
	sharpenings, studies int
	// The trainer's net guides the tree. The other's awaits a longer trial.
	trainer, untried *neural.Trainer
	tree             *mcts.Tree
	solver           *solver.Solver
	solved           atomic.Pointer[[]insight.Snapshot] // of this position by role, if the table settles it
}

func newGameThinker(e engine.Engine, state engine.State, o Options) *gameThinker {
	t := &gameThinker{
		Options: o, engine: e, sharpenings: mostAttempts,
		tree:   mcts.New(e, mcts.Options{Threads: o.Threads, Memory: o.Memory / 2, Seed: o.Seed}),
		solver: solver.New(e, solver.Options{Threads: o.Threads, Memory: o.Memory / 2}),
	}
	if o.Study {
		t.studies = mostAttempts
	}
	t.Advance(state, nil)
	return t
}

func (t *gameThinker) Offer([][]term.Term) {}

func (t *gameThinker) Advance(state engine.State, _ []engine.Move) {
	t.state = state
	t.tree.SetRoot(state)
	t.consult()
}

func (t *gameThinker) Think(ctx context.Context, pondering bool) (engine.Fault, error) {
	err := t.search(ctx, pondering)
	return t.tree.Faults(), err
}

func (t *gameThinker) search(ctx context.Context, pondering bool) error {
	if t.Solution == nil && !pondering {
		brief, cancel := Share(ctx, glancing)
		defer cancel()
		if err := t.tree.Search(brief, glance); err != nil {
			return err
		}
		t.sharpen(brief)
		spare, cancel := Share(ctx, t.solverPart())
		defer cancel()
		t.Solution = t.solver.Try(spare, t.state, t.Nodes)
		t.consult()
	}
	if t.solved.Load() != nil {
		return nil
	}
	if err := t.learn(ctx, pondering); err != nil || pondering && ctx.Err() != nil {
		return err
	}
	return t.tree.Search(ctx, t.Nodes)
}

func (t *gameThinker) sharpen(ctx context.Context) {
	if t.sharpenings == 0 {
		return
	}
	if t.sharpenings--; t.engine.PrepareDecisive(ctx) || ctx.Err() == nil {
		t.sharpenings = 0
	}
}

// solverPart gives the solver less where the tree is good at ends of games, or has done its work.
func (t *gameThinker) solverPart() float64 {
	if t.trainer != nil || t.tree.Proven() {
		return 0.1
	}
	return 1.0 / 3
}

// learn takes its part of the time, unless the position is already settled.
func (t *gameThinker) learn(ctx context.Context, pondering bool) error {
	switch {
	case t.Solution != nil || t.tree.Proven():
		return nil
	case t.studies > 0 && !pondering:
		return t.study(ctx)
	case t.trainer == nil:
		return nil
	case pondering:
		// Whoever watches the match has something to see meanwhile.
		if err := t.tree.Search(ctx, glance); err != nil {
			return err
		}
		return t.revise(ctx, 1)
	}
	return t.revise(ctx, turnRevising)
}

// consult looks the position up in the solution.
func (t *gameThinker) consult() {
	t.solved.Store(nil)
	if t.Solution == nil {
		return
	}
	if _, holds := t.Solution.Value(t.state); !holds {
		t.Solution = nil
		return
	}
	solved := make([]insight.Snapshot, len(t.engine.Roles()))
	for _, role := range t.Roles {
		if _, sure := t.Solution.Best(t.state, role); !sure {
			return
		}
		solved[role] = t.lookUp(role)
	}
	t.solved.Store(&solved)
}

func (t *gameThinker) lookUp(role int) insight.Snapshot {
	value, _ := t.Solution.Value(t.state)
	s := insight.Snapshot{Role: role, Backend: t.engine.Backend(), Proven: value.Exact()}
	for role, low := range value.Low {
		s.Values = append(s.Values, float64(low+value.High[role])/2)
	}
	for _, m := range t.Solution.Moves(t.state, role) {
		low, high := m.Value.Low[role], m.Value.High[role]
		c := insight.Candidate{Move: t.engine.Term(role, m.Move), Value: float64(low+high) / 2, Floor: low, Ceiling: high, Proven: low == high}
		if c.Proven && m.Value.Steps != solver.Endless {
			c.Distance = m.Value.Steps
		}
		s.Moves = append(s.Moves, c)
	}
	s.Moves[0].Probability = 1
	for _, joint := range t.Solution.Line(t.state) {
		terms := make([]term.Term, len(joint))
		for mover, move := range joint {
			terms[mover] = t.engine.Term(mover, move)
		}
		s.Line = append(s.Line, terms)
	}
	return s
}

func (t *gameThinker) Snapshot(role int, line bool) insight.Snapshot {
	switch solved := t.solved.Load(); {
	case solved != nil:
		return (*solved)[role]
	case line:
		return t.tree.Snapshot(role)
	}
	return t.tree.Verdict(role)
}
