package player

import (
	"context"

	"throng/internal/engine"
	"throng/internal/insight"
	"throng/internal/puzzle"
	"throng/reasoner"
)

// puzzleThinker plays a game of one role, by the best line that it has seen.
type puzzleThinker struct {
	position *position
	nodes    int
	search   *puzzle.Search
	surveyed bool
}

func newPuzzleThinker(p *position, o Options) *puzzleThinker {
	search := puzzle.New(p.engine, p.state, puzzle.Options{Threads: o.Threads, Memory: o.Memory, Seed: o.Seed})
	return &puzzleThinker{position: p, nodes: o.Nodes, search: search}
}

// inherit keeps the line that was found on another engine.
func (t *puzzleThinker) inherit(old thinker) {
	var line []engine.Move
	for _, joint := range old.snapshot(true).Line {
		move, known := t.position.engine.Move(0, joint[0])
		if !known {
			return
		}
		line = append(line, move)
	}
	if line != nil {
		t.search.Offer(line)
	}
}

func (t *puzzleThinker) advance(joint []engine.Move) { t.search.Advance(joint[0]) }

func (t *puzzleThinker) think(ctx context.Context, _ bool) (faults engine.Fault, err error) {
	if !t.surveyed {
		t.surveyed = true
		brief, cancel := share(ctx, 8)
		defer cancel()
		t.position.load(brief)
		if tally := t.position.batch.Playout(engine.Run{Repeat: 8}); t.position.batch.Err() == nil {
			faults = tally.Faults
		}
	}
	t.search.Run(ctx, t.nodes)
	return faults, nil
}

func (t *puzzleThinker) snapshot(bool) insight.Snapshot {
	best, e := t.search.Best(), t.position.engine
	s := insight.Snapshot{Backend: e.Backend(), Leaves: t.search.Nodes()}
	if len(best.Moves) == 0 {
		return s
	}
	for _, move := range best.Moves {
		s.Line = append(s.Line, []reasoner.Term{e.Term(0, move)})
	}
	c := insight.Candidate{Move: s.Line[0][0], Value: float64(best.Score), Floor: best.Score, Ceiling: 100, Probability: 1}
	if best.Proven {
		c.Ceiling, c.Proven, c.Distance = best.Score, true, len(best.Moves)
	}
	s.Moves, s.Values, s.Proven = []insight.Candidate{c}, []float64{c.Value}, best.Proven
	return s
}
