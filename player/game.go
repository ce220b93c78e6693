package player

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/sirupsen/logrus"

	"throng/internal/engine"
	"throng/internal/insight"
	"throng/internal/mcts"
	"throng/internal/solver"
)

// glance is the leaves searched before solving is tried, so that a sound move
// is ready and faults in the rules are seen.
const glance = 1000

// gameThinker plays a game of several roles: from a table if it can solve the
// rest of the game, and otherwise by tree search.
type gameThinker struct {
	position *position
	role     int
	nodes    int
	log      logrus.FieldLogger
	studied  bool
	tree     *mcts.Tree
	solver   *solver.Solver
	solution *solver.Solution
	solved   atomic.Pointer[insight.Snapshot] // of this position, if the table settles it
}

func newGameThinker(p *position, role int, o Options) *gameThinker {
	t := &gameThinker{
		position: p, role: role, nodes: o.Nodes, log: o.Log,
		tree:   mcts.New(p.engine, mcts.Options{Threads: o.Threads, Memory: o.Memory / 2, Seed: o.Seed}),
		solver: solver.New(p.engine, solver.Options{Threads: o.Threads, Memory: o.Memory / 2}),
	}
	t.tree.SetRoot(p.state)
	return t
}

func (t *gameThinker) inherit(thinker) {}

func (t *gameThinker) advance([]engine.Move) {
	t.tree.SetRoot(t.position.state)
	t.consult()
}

func (t *gameThinker) think(ctx context.Context, pondering bool) (engine.Fault, error) {
	err := t.search(ctx, pondering)
	return t.tree.Faults(), err
}

func (t *gameThinker) search(ctx context.Context, pondering bool) error {
	if t.solution == nil && !pondering {
		brief, cancel := share(ctx, 8)
		defer cancel()
		if err := t.tree.Search(brief, glance); err != nil {
			return err
		}
		spare, cancel := share(ctx, 3)
		defer cancel()
		t.solution = t.solver.Try(spare, t.position.state, t.nodes)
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
	p := t.position
	if _, sure := t.solution.Best(p.state, t.role); !sure {
		return
	}
	value, _ := t.solution.Value(p.state)
	s := insight.Snapshot{Backend: p.engine.Backend(), Proven: value.Exact()}
	for role, low := range value.Low {
		s.Values = append(s.Values, float64(low+value.High[role])/2)
	}
	for _, m := range t.solution.Moves(p.state, t.role) {
		low, high := m.Value.Low[t.role], m.Value.High[t.role]
		c := insight.Candidate{Move: p.engine.Term(t.role, m.Move), Value: float64(low+high) / 2, Floor: low, Ceiling: high, Proven: low == high}
		if c.Proven && m.Value.Steps != solver.Endless {
			c.Distance = m.Value.Steps
		}
		s.Moves = append(s.Moves, c)
	}
	s.Moves[0].Probability = 1
	for _, joint := range t.solution.Line(p.state) {
		s.Line = append(s.Line, p.jointTerms(joint))
	}
	t.solved.Store(&s)
}

func (t *gameThinker) snapshot(line bool) insight.Snapshot {
	switch solved := t.solved.Load(); {
	case solved != nil:
		return *solved
	case line:
		return t.tree.Snapshot(t.role)
	}
	return t.tree.Verdict(t.role)
}
