package strategy

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/sirupsen/logrus"

	"throng/internal/engine"
	"throng/internal/insight"
	"throng/internal/mcts"
	"throng/internal/solver"
	"throng/internal/term"
)

// glance is the leaves searched before solving is tried, so that a sound move
// is ready and faults in the rules are seen.
const glance = 1000

// gameThinker plays a game of several roles: from a table if it can solve the
// rest of the game, and otherwise by tree search.
type gameThinker struct {
	engine   engine.Engine
	state    engine.State
	roles    []int
	nodes    int
	log      logrus.FieldLogger
	studied  bool
	tree     *mcts.Tree
	solver   *solver.Solver
	solution *solver.Solution
	solved   atomic.Pointer[[]insight.Snapshot] // of this position by role, if the table settles it
}

func newGameThinker(e engine.Engine, state engine.State, o Options) *gameThinker {
	t := &gameThinker{
		engine: e, roles: o.Roles, nodes: o.Nodes, log: o.Log, studied: !o.Study, solution: o.Solution,
		tree:   mcts.New(e, mcts.Options{Threads: o.Threads, Memory: o.Memory / 2, Seed: o.Seed}),
		solver: solver.New(e, solver.Options{Threads: o.Threads, Memory: o.Memory / 2}),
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
	if t.solution == nil && !pondering {
		brief, cancel := Share(ctx, 8)
		defer cancel()
		if err := t.tree.Search(brief, glance); err != nil {
			return err
		}
		spare, cancel := Share(ctx, 3)
		defer cancel()
		t.solution = t.solver.Try(spare, t.state, t.nodes)
		t.consult()
	}
	if t.solution == nil && !pondering && !t.studied {
		if err := t.study(ctx); err != nil {
			return err
		}
	}
	if t.solved.Load() != nil {
		return nil
	}
	return t.tree.Search(ctx, t.nodes)
}

// study runs once for each engine: in the start clock, or else in the first turn after compiling.
func (t *gameThinker) study(ctx context.Context) error {
	t.studied = true
	if deadline, ok := ctx.Deadline(); ok {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, time.Until(deadline)*4/5)
		defer cancel()
	}
	trial, err := t.tree.Study(ctx, t.nodes)
	if trial.Leaves > 0 {
		t.log.WithFields(logrus.Fields{
			"wins": trial.Wins, "losses": trial.Losses, "draws": trial.Draws, "leaves": trial.Leaves, "adopted": trial.Passed(),
		}).Debug("tried a learnt value function against playouts")
	}
	return err
}

// consult looks the position up in the solution.
func (t *gameThinker) consult() {
	t.solved.Store(nil)
	if t.solution == nil {
		return
	}
	if _, holds := t.solution.Value(t.state); !holds {
		t.solution = nil
		return
	}
	solved := make([]insight.Snapshot, len(t.engine.Roles()))
	for _, role := range t.roles {
		if _, sure := t.solution.Best(t.state, role); !sure {
			return
		}
		solved[role] = t.lookUp(role)
	}
	t.solved.Store(&solved)
}

func (t *gameThinker) lookUp(role int) insight.Snapshot {
	value, _ := t.solution.Value(t.state)
	s := insight.Snapshot{Role: role, Backend: t.engine.Backend(), Proven: value.Exact()}
	for role, low := range value.Low {
		s.Values = append(s.Values, float64(low+value.High[role])/2)
	}
	for _, m := range t.solution.Moves(t.state, role) {
		low, high := m.Value.Low[role], m.Value.High[role]
		c := insight.Candidate{Move: t.engine.Term(role, m.Move), Value: float64(low+high) / 2, Floor: low, Ceiling: high, Proven: low == high}
		if c.Proven && m.Value.Steps != solver.Endless {
			c.Distance = m.Value.Steps
		}
		s.Moves = append(s.Moves, c)
	}
	s.Moves[0].Probability = 1
	for _, joint := range t.solution.Line(t.state) {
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
