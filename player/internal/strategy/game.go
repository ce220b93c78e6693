package strategy

import (
	"context"
	"sync/atomic"
	"time"

	"throng/internal/engine"
	"throng/internal/serial"
	"throng/internal/term"
	"throng/player/internal/cfr"
	"throng/player/internal/feature"
	"throng/player/internal/insight"
	"throng/player/internal/mcts"
	"throng/player/internal/neural"
	"throng/player/internal/solver"
)

// firstLookLeaves are searched before solving is tried, so that a sound move
// is ready and faults in the rules are seen.
const firstLookLeaves = 1000

// maxAttempts bounds the turns spent on a preparation that runs out of time.
const maxAttempts = 3

// gameThinker plays a game of several roles: from a table if it can solve the
// rest of the game, and otherwise by tree search.
type gameThinker struct {
	Options
	engine engine.Engine
	state  engine.State
	// These count down.
	decisiveAttempts, trialAttempts, equilibriumAttempts int
	// tooShort is a time in which a trial was held and had too few games.
	tooShort time.Duration
	// The trainer's net guides the tree. The other's awaits a longer trial.
	trainer, untried *neural.Trainer
	blended          bool            // the tree has playouts beside the net
	design           *feature.Design // while a deadline has cut it short
	tree             *mcts.Tree
	solver           *solver.Solver
	solution         *solver.Solution
	equilibrium      *cfr.Solution
	solved           atomic.Pointer[[]insight.Snapshot] // of this position by role, if the table settles it
	// These sum all self-play, in steps and nanoseconds.
	trainedSteps, trainedFor atomic.Int64
	recollection
}

func newGameThinker(e engine.Engine, state engine.State, o Options) *gameThinker {
	t := &gameThinker{
		Options: o, engine: e, decisiveAttempts: maxAttempts, equilibriumAttempts: maxAttempts,
		tree:   mcts.New(e, mcts.Options{Threads: o.Threads, Memory: o.Memory / 2, Seed: o.Seed, Exploration: o.Exploration}),
		solver: solver.New(e, solver.Options{Threads: o.Threads, Memory: o.Memory / 2}),
	}
	if ready := readyEvaluators[o.Evaluator]; ready != nil {
		t.tree.SetEvaluator(ready(e))
	} else if !o.NoLearning {
		t.trialAttempts = maxAttempts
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
	t.recall()
	err := t.search(ctx, pondering)
	return t.tree.Faults(), err
}

func (t *gameThinker) search(ctx context.Context, pondering bool) error {
	if !pondering {
		if err := t.trySolving(ctx); err != nil {
			return err
		}
	}
	if t.solved.Load() != nil {
		return nil
	}
	if err := t.learn(ctx, pondering); err != nil || pondering && ctx.Err() != nil {
		return err
	}
	return t.tree.Search(ctx, t.Nodes)
}

func (t *gameThinker) trySolving(ctx context.Context) error {
	if t.solution == nil {
		brief, cancel := serial.Share(ctx, firstLookShare)
		defer cancel()
		if err := t.tree.Search(brief, firstLookLeaves); err != nil {
			return err
		}
		t.prepareDecisive(brief)
		if err := t.solve(ctx); err != nil {
			return err
		}
	}
	t.findEquilibrium(ctx)
	return nil
}

func (t *gameThinker) prepareDecisive(ctx context.Context) {
	if t.decisiveAttempts == 0 || t.needsNoPlayouts() {
		return
	}
	if t.decisiveAttempts--; t.engine.PrepareDecisive(ctx) || ctx.Err() == nil {
		t.decisiveAttempts = 0
	}
}

// solve gives the solver less time where the tree is good at ends of games, or has done its work.
func (t *gameThinker) solve(ctx context.Context) (err error) {
	if t.NoSolver {
		return nil
	}
	part := 1.0 / 3
	if t.trainer != nil || t.learnt.Strong || t.tree.Solved() {
		part = 0.1
	}
	ctx, cancel := serial.Share(ctx, part)
	defer cancel()
	if t.solution, err = t.solver.Try(ctx, t.state, t.Nodes); t.solution != nil {
		t.tree.BeWary() // it is left only what the table cannot decide
	}
	t.consult()
	return err
}

func (t *gameThinker) proven() bool { return t.solved.Load() != nil || t.tree.Solved() }

// consult looks the position up in the solution.
func (t *gameThinker) consult() {
	t.solved.Store(nil)
	if t.solution == nil {
		return
	}
	if _, holds := t.solution.Value(t.state); !holds {
		t.solution, t.equilibrium = nil, nil
		return
	}
	solved := lookUp(t.engine, t.solution, t.state, t.Roles)
	if solved == nil && t.equilibrium != nil {
		solved = lookUpEquilibrium(t.engine, t.equilibrium, t.state)
	}
	if solved != nil {
		t.solved.Store(&solved)
	}
}

func (t *gameThinker) Snapshot(role int, line bool) insight.Snapshot {
	s := t.searched(role, line)
	s.Knowledge, s.TrainingSteps, s.TrainingSeconds = t.recognised.Load(), t.trainedSteps.Load(), time.Duration(t.trainedFor.Load()).Seconds()
	return s
}

func (t *gameThinker) searched(role int, line bool) insight.Snapshot {
	look := t.tree.Verdict
	if line {
		look = t.tree.Snapshot
	}
	work, solved := look(role), t.solved.Load()
	if solved == nil {
		return work
	}
	s := (*solved)[role]
	s.Leaves, s.Playouts, s.Seconds = work.Leaves, work.Playouts, work.Seconds
	return s
}
