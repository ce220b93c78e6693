package strategy

import (
	"context"
	"sync/atomic"

	"throng/internal/engine"
	"throng/internal/serial"
	"throng/internal/term"
	"throng/player/internal/insight"
	"throng/player/internal/puzzle"
)

// puzzleThinker plays a game of one role, by the best line that it has seen.
type puzzleThinker struct {
	engine   engine.Engine
	state    engine.State
	options  Options
	batch    engine.Batch
	search   *puzzle.Search
	surveyed bool
	splitter
	// legal lists the moves at this state, once Think has asked.
	legal atomic.Pointer[[]engine.Move]
}

func newPuzzleThinker(e engine.Engine, state engine.State, o Options) *puzzleThinker {
	t := &puzzleThinker{engine: e, options: o, batch: e.NewBatch(o.Seed)}
	t.Advance(state, nil)
	return t
}

func (t *puzzleThinker) Offer(offered [][]term.Term) {
	var line []engine.Move
	for _, joint := range offered {
		move, known := t.engine.Move(0, joint[0])
		if !known {
			return
		}
		line = append(line, move)
	}
	if line != nil {
		t.search.Offer(line)
	}
}

func (t *puzzleThinker) Advance(state engine.State, joint []engine.Move) {
	t.legal.Store(nil)
	if t.state = state; joint != nil {
		t.search.Advance(joint[0])
		return
	}
	o := t.options
	t.search = puzzle.New(t.engine, state, puzzle.Options{Threads: o.Threads, Memory: o.Memory, Seed: o.Seed})
}

func (t *puzzleThinker) Think(ctx context.Context, _ bool) (faults engine.Fault, err error) {
	brief, cancel := serial.Share(ctx, firstLookShare)
	defer cancel()
	t.batch.Watch(brief)
	t.batch.Load([]engine.State{t.state})
	if legal := t.batch.Legal(0, 0, nil); t.batch.Err() == nil {
		t.legal.Store(&legal)
	}
	if !t.surveyed {
		t.surveyed = true
		if tally := t.batch.Playout(engine.Run{Repeat: 8}); t.batch.Err() == nil {
			faults = tally.Faults
		}
	}
	if t.trying() {
		if err := t.solveBoards(ctx); err != nil {
			return faults, err
		}
	}
	return faults, t.search.Run(ctx, t.options.Nodes)
}

// Snapshot values only the first move of the best line.
func (t *puzzleThinker) Snapshot(int, bool) insight.Snapshot {
	best, e := t.search.Best(), t.engine
	s := insight.Snapshot{Backend: e.Backend(), Method: "puzzle", Leaves: t.search.Nodes()}
	if len(best.Moves) == 0 {
		return s
	}
	for _, move := range best.Moves {
		s.Line = append(s.Line, []term.Term{e.Term(0, move)})
	}
	c := insight.Candidate{Move: s.Line[0][0], Searched: true, Visits: s.Leaves, Value: float64(best.Score), Floor: best.Score, Ceiling: 100, Probability: 1}
	if best.Proven {
		c.Ceiling, c.Proven, c.Distance = best.Score, true, len(best.Moves)
	}
	s.Moves, s.Values, s.Proven = []insight.Candidate{c}, []float64{c.Value}, best.Proven
	if legal := t.legal.Load(); legal != nil {
		for _, move := range *legal {
			if move != best.Moves[0] {
				s.Moves = append(s.Moves, insight.Candidate{Move: e.Term(0, move), Ceiling: c.Ceiling})
			}
		}
	}
	return s
}
