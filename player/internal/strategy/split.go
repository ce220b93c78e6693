package strategy

import (
	"context"
	"slices"
	"sync/atomic"
	"time"

	"throng/internal/engine"
	"throng/internal/serial"
	"throng/internal/term"
	"throng/player/internal/split"
)

const (
	// splittingShare is the part of a turn that compiling the boards may take.
	splittingShare = 0.5
	// wholeShare is the part of the time, or of the nodes, in which the whole game is searched for proofs.
	wholeShare = 0.1
	// untimedRound is how long a round of the boards lasts if nothing else bounds it.
	untimedRound = 10 * time.Second
)

// splitThinker plays a game that may have several boards. Each board has a thinker of its own,
// which picks the moves there. Only what a search of the whole game proves counts as
// proven, and that overrules a board. Until the game is split, the whole has all the time.
type splitThinker struct {
	Options
	splitter
	engine engine.Engine
	batch  engine.Batch // nil until the game is split
	state  engine.State
	view   atomic.Pointer[splitView]
}

// splitView is replaced and never changed, so that Snapshot can read it during Think.
type splitView struct {
	whole  searcher
	boards []*boardThinker
	// legal holds each role's moves in the whole game.
	legal [][]engine.Move
	// choosers holds, by board, the roles whose choice now matters there.
	choosers [][]int
}

type boardThinker struct {
	searcher
	board *split.Board
	// prepared says that it has had its time for a first training.
	prepared bool
}

// splitter finds and compiles a game's boards, in up to maxAttempts turns.
type splitter struct {
	plan     *split.Plan
	attempts int
}

func (s *splitter) trying() bool { return s.attempts < maxAttempts }

// attempt gives some work its part of the time, and is the last unless that runs out.
func (s *splitter) attempt(ctx context.Context, work func(context.Context)) {
	ctx, cancel := serial.Share(ctx, splittingShare)
	defer cancel()
	work(ctx)
	if s.attempts++; ctx.Err() == nil {
		s.attempts = maxAttempts
	}
}

// find reports whether the game seems to split.
func (s *splitter) find(ctx context.Context, e engine.Engine) bool {
	if s.plan == nil {
		if s.attempt(ctx, func(ctx context.Context) { s.plan = split.Find(ctx, e) }); s.plan != nil {
			s.attempts = 0
		}
	}
	return s.plan != nil
}

// compile returns nil if the game does not split after all, or not yet.
func (s *splitter) compile(ctx context.Context, o Options) (boards []*split.Board) {
	if s.attempt(ctx, func(ctx context.Context) { boards = s.plan.Boards(ctx, o.Memory/2) }); boards != nil {
		s.attempts = maxAttempts
		o.Log.WithField("boards", len(boards)).Debug("split the game")
	}
	return boards
}

func newSplitThinker(e engine.Engine, state engine.State, o Options) *splitThinker {
	t := &splitThinker{Options: o, engine: e, state: state}
	t.view.Store(&splitView{whole: newSearcher(e, state, o)})
	return t
}

func (t *splitThinker) Offer([][]term.Term) {}

func (t *splitThinker) Advance(state engine.State, _ []engine.Move) {
	v := t.view.Load()
	t.state = state
	t.moveTo(v.whole, v.boards)
}

// moveTo brings some thinkers to the present state, and shows them.
func (t *splitThinker) moveTo(whole searcher, boards []*boardThinker) {
	v := &splitView{whole: whole, boards: boards, legal: make([][]engine.Move, len(t.engine.Roles())), choosers: make([][]int, len(boards))}
	whole.Advance(t.state, nil)
	var parts []*split.Board
	for _, b := range boards {
		b.Advance(b.board.State(t.state), nil)
		parts = append(parts, b.board)
	}
	open := boards != nil
	if open {
		t.batch.Load([]engine.State{t.state})
		open = !t.batch.Terminal(0)
	}
	for role := 0; role < len(v.legal) && open; role++ {
		v.legal[role] = t.batch.Legal(0, role, nil)
		open = len(v.legal[role]) > 0
	}
	if open {
		v.choosers = split.Choosers(t.batch, t.state, v.legal, parts)
	}
	t.view.Store(v)
}

func (t *splitThinker) Think(ctx context.Context, pondering bool) (faults engine.Fault, err error) {
	if t.trying() && !pondering {
		if err := t.split(ctx); err != nil {
			return 0, err
		}
	}
	v := t.view.Load()
	boards := t.wanted(v, pondering)
	if len(boards) == 0 {
		return v.whole.Think(ctx, pondering)
	}
	_, timed := ctx.Deadline()
	if timed || t.Nodes > 0 {
		return t.round(ctx, v.whole, boards, pondering)
	}
	for err == nil && ctx.Err() == nil && !v.whole.proven() {
		round, cancel := context.WithTimeout(ctx, untimedRound)
		faults, err = t.round(round, v.whole, boards, pondering)
		cancel()
	}
	return faults, err
}

// split leaves a game whole if it can be solved, or if a net is stored for it, since that would be wasted.
func (t *splitThinker) split(ctx context.Context) error {
	whole := t.view.Load().whole
	if whole.recall() {
		t.attempts = maxAttempts
	}
	if !t.trying() || !t.find(ctx, t.engine) {
		return nil
	}
	if err := whole.trySolving(ctx); err != nil || whole.proven() {
		return err
	}
	found := t.compile(ctx, t.Options)
	if found == nil {
		return nil
	}
	o := t.Options
	o.Memory, o.Knowledge = o.Memory/int64(len(found)+1), nil
	var boards []*boardThinker
	for _, b := range found {
		boards = append(boards, &boardThinker{searcher: newSearcher(b.Engine, b.State(t.state), o), board: b})
	}
	if o.NoLearning = true; o.Nodes > 0 {
		o.Nodes = max(int(wholeShare*float64(o.Nodes)), 1)
	}
	t.batch = t.engine.NewBatch(t.Seed)
	t.moveTo(newSearcher(t.engine, t.state, o), boards)
	return nil
}

// wanted returns the boards to think about: in a turn those on which a wanted role moves, and
// between turns the others, where it will move later. If there are none, all that are open will do.
func (t *splitThinker) wanted(v *splitView, pondering bool) (boards []*boardThinker) {
	for i, b := range v.boards {
		moves := slices.ContainsFunc(t.Roles, func(role int) bool { return slices.Contains(v.choosers[i], role) })
		if pondering && !moves && !b.proven() || !pondering && (moves || !b.prepared) {
			boards = append(boards, b)
		}
	}
	if boards == nil {
		return slices.DeleteFunc(slices.Clone(v.boards), (*boardThinker).proven)
	}
	return boards
}

// round shares the time equally among the boards. What they do not need goes back to the whole.
func (t *splitThinker) round(ctx context.Context, whole searcher, boards []*boardThinker, pondering bool) (engine.Fault, error) {
	think := func(thinker Thinker, part float64) (engine.Fault, error) {
		ctx, cancel := serial.Share(ctx, part)
		defer cancel()
		return thinker.Think(ctx, pondering)
	}
	faults, err := think(whole, wholeShare)
	for i := 0; i < len(boards) && err == nil && !whole.proven(); i++ {
		_, err = think(boards[i], 1/float64(len(boards)-i)) // its faults are not those of the rules
		boards[i].prepared = true
	}
	if err != nil || ctx.Err() != nil || t.Nodes > 0 {
		return faults, err
	}
	return think(whole, 1)
}
