package strategy

import (
	"cmp"
	"context"
	"slices"
	"sync/atomic"

	"throng/internal/engine"
	"throng/internal/serial"
	"throng/internal/term"
	"throng/player/internal/insight"
	"throng/player/internal/rivalry"
)

// maxProofLeaves bounds a turn's search for proofs, also where no clock does.
const maxProofLeaves = 1_000_000

// leadThinker plays two rivals' game as a contest for the lead, in which they are opposed. Otherwise a search settles
// on a line in which each does the other favours, since both goals rise the deeper it goes, and never looks at another.
// Only what a search for the true goals proves counts as proven, and that overrules the lead.
type leadThinker struct {
	goals, lead *gameThinker
	teams       rivalry.Teams
	// settled says that the true goals decide the move: they are near enough, or no net is to be had.
	settled atomic.Bool
}

// contestOf returns nil unless the game has two rivals, and a net may be trained or recalled for them.
func (o Options) contestOf(e engine.Engine) engine.Engine {
	if o.NoLearning || readyEvaluators[o.Evaluator] != nil || o.tooFewNodes() && o.Knowledge == nil {
		return nil
	}
	return rivalry.Of(e)
}

func newLeadThinker(e, contest engine.Engine, state engine.State, o Options) *leadThinker {
	o.Memory /= 2
	t := &leadThinker{lead: newGameThinker(contest, state, o), teams: rivalry.TeamsOf(e)}
	o.Evaluator, o.NoLearning = "", true
	t.goals = newGameThinker(e, state, o)
	return t
}

func (t *leadThinker) Offer([][]term.Term)                  {}
func (t *leadThinker) recall() bool                         { return t.lead.recall() }
func (t *leadThinker) trySolving(ctx context.Context) error { return t.goals.trySolving(ctx) }
func (t *leadThinker) proven() bool                         { return t.goals.proven() }

func (t *leadThinker) Advance(state engine.State, joint []engine.Move) {
	t.goals.Advance(state, joint)
	t.lead.Advance(state, joint)
	t.settle()
}

func (t *leadThinker) settle() bool {
	noNet := t.lead.tooFewNodes() && !t.lead.learnt.Strong
	t.settled.Store(noNet || t.goals.solution != nil || t.goals.tree.Solved())
	return t.settled.Load()
}

// Think gives the true goals what time the lead does not need.
func (t *leadThinker) Think(ctx context.Context, pondering bool) (_ engine.Fault, err error) {
	if t.recall(); !pondering {
		err = t.seekProofs(ctx)
	}
	if err == nil && !t.settle() {
		_, err = t.lead.Think(ctx, pondering)
	}
	if err == nil && ctx.Err() == nil && t.goals.solved.Load() == nil && (t.goals.Nodes == 0 || t.settle()) {
		err = t.goals.tree.Search(ctx, t.goals.Nodes)
		t.settle()
	}
	return t.goals.tree.Faults(), err
}

func (t *leadThinker) seekProofs(ctx context.Context) error {
	if err := t.trySolving(ctx); err != nil || t.settle() {
		return err
	}
	ctx, cancel := serial.Share(ctx, wholeShare)
	defer cancel()
	return t.goals.tree.Search(ctx, cmp.Or(int(wholeShare*float64(t.goals.Nodes)), maxProofLeaves))
}

// Snapshot turns a lead back into goals, whose sum is what the search for those expects.
func (t *leadThinker) Snapshot(role int, line bool) insight.Snapshot {
	s, lead := t.goals.Snapshot(role, line), t.lead.Snapshot(role, line)
	s.Leaves, s.Playouts, s.Seconds = s.Leaves+lead.Leaves, s.Playouts+lead.Playouts, s.Seconds+lead.Seconds
	s.Knowledge, s.TrainingSteps, s.TrainingSeconds = lead.Knowledge, lead.TrainingSteps, lead.TrainingSeconds
	if t.settled.Load() || s.Proven || s.Moves == nil || lead.Moves == nil {
		return s
	}
	first, second := t.teams.Captains()
	middle := (s.Values[first] + s.Values[second]) / 2
	s.Values = slices.Clone(s.Values)
	for _, player := range engine.Players(t.goals.engine) {
		s.Values[player] = min(max(middle+lead.Values[player]-50, 0), 100)
	}
	moves := slices.Clone(lead.Moves)
	for i := range moves {
		moves[i].Value += middle - 50
	}
	s.Method, s.Line, s.Mixed, s.Moves = "lead", lead.Line, lead.Mixed, combine(s.Moves, moves)
	return s
}
