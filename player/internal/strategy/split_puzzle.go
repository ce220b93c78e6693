package strategy

import (
	"context"
	"slices"

	"throng/internal/serial"
	"throng/player/internal/puzzle"
	"throng/player/internal/split"
)

const (
	// The whole puzzle is searched for the first of these parts of a turn, and then its boards for the second part of the rest.
	wholePuzzleShare, puzzleBoardsShare = 0.2, 0.75
	// puzzleRounds is how often in that time the boards' lines are merged.
	puzzleRounds = 8
)

// boardSearch keeps the best line on one board of a puzzle.
type boardSearch struct {
	*split.Board
	search *puzzle.Search
	best   puzzle.Line
}

// solveBoards searches each board of a compound puzzle, and offers their lines, merged, to the search of the whole.
func (t *puzzleThinker) solveBoards(ctx context.Context) error {
	if _, timed := ctx.Deadline(); !timed && t.options.Nodes <= 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, untimedRound)
		defer cancel()
	}
	first, cancel := serial.Share(ctx, wholePuzzleShare)
	defer cancel()
	if err := t.search.Run(first, t.options.Nodes); err != nil || t.search.Best().Proven || ctx.Err() != nil {
		return err
	}
	if !t.find(ctx, t.engine) {
		return nil
	}
	found := t.compile(ctx, t.options)
	var boards []*boardSearch
	for _, b := range found {
		o := puzzle.Options{Threads: t.options.Threads, Memory: t.options.Memory / int64(2*len(found)), Seed: t.options.Seed}
		boards = append(boards, &boardSearch{Board: b, search: puzzle.New(b.Engine, b.State(t.state), o)})
	}
	searching, cancel := serial.Share(ctx, puzzleBoardsShare)
	defer cancel()
	for left := puzzleRounds * len(boards); left > 0 && !t.search.Best().Proven; {
		var lines []split.Line
		for _, b := range boards {
			if err := b.improve(searching, 1/float64(left), t.options.Nodes); err != nil {
				return err
			}
			lines, left = append(lines, split.Line{Board: b.Board, Moves: b.best.Moves}), left-1
		}
		// A board that ends the game must go last.
		for i := range lines {
			t.search.Offer(split.Merge(ctx, t.engine, t.state, slices.Concat(lines[i:], lines[:i])))
		}
	}
	return nil
}

// improve looks for a better line, and then for ever shorter ones, since the boards may share a limit on the steps.
func (b *boardSearch) improve(ctx context.Context, part float64, nodes int) error {
	ctx, cancel := serial.Share(ctx, part)
	defer cancel()
	for {
		err := b.search.Run(ctx, nodes)
		line := b.search.Best()
		if err != nil || len(line.Moves) == 0 || line.Score < b.best.Score {
			return err
		}
		if b.best = line; !line.Proven {
			return nil
		}
		b.search.Shorten()
	}
}
