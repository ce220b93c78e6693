package strategy

import (
	"context"

	"throng/internal/engine"
	"throng/internal/insight"
	"throng/internal/puzzle"
	"throng/internal/term"
)

// puzzleThinker plays a game of one role, by the best line that it has seen.
type puzzleThinker struct {
	engine   engine.Engine
	state    engine.State
	options  Options
	search   *puzzle.Search
	surveyed bool
}

func newPuzzleThinker(e engine.Engine, state engine.State, o Options) *puzzleThinker {
	t := &puzzleThinker{engine: e, options: o}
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
	if t.state = state; joint != nil {
		t.search.Advance(joint[0])
		return
	}
	o := t.options
	t.search = puzzle.New(t.engine, state, puzzle.Options{Threads: o.Threads, Memory: o.Memory, Seed: o.Seed})
}

func (t *puzzleThinker) Think(ctx context.Context, _ bool) (faults engine.Fault, err error) {
	if !t.surveyed {
		t.surveyed = true
		brief, cancel := Share(ctx, glancing)
		defer cancel()
		batch := t.engine.NewBatch(t.options.Seed)
		batch.Watch(brief)
		batch.Load([]engine.State{t.state})
		if tally := batch.Playout(engine.Run{Repeat: 8}); batch.Err() == nil {
			faults = tally.Faults
		}
	}
	t.search.Run(ctx, t.options.Nodes)
	return faults, nil
}

func (t *puzzleThinker) Snapshot(int, bool) insight.Snapshot {
	best, e := t.search.Best(), t.engine
	s := insight.Snapshot{Backend: e.Backend(), Leaves: t.search.Nodes()}
	if len(best.Moves) == 0 {
		return s
	}
	for _, move := range best.Moves {
		s.Line = append(s.Line, []term.Term{e.Term(0, move)})
	}
	c := insight.Candidate{Move: s.Line[0][0], Visits: s.Leaves, Value: float64(best.Score), Floor: best.Score, Ceiling: 100, Probability: 1}
	if best.Proven {
		c.Ceiling, c.Proven, c.Distance = best.Score, true, len(best.Moves)
	}
	s.Moves, s.Values, s.Proven = []insight.Candidate{c}, []float64{c.Value}, best.Proven
	return s
}
