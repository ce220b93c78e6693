package player

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"throng/internal/engine"
	"throng/internal/serial"
	"throng/player/internal/strategy"
	"throng/protocol"
	"throng/reasoner"
)

// progressInterval is how often a running analysis is shown.
const progressInterval = 200 * time.Millisecond

// Analyzer thinks about positions of one game as [MCTS] does in a match, for every
// role. It keeps its tree, its net and its solution from one position to the next.
// It is not safe for concurrent use, and the game must not be closed during a call.
type Analyzer struct {
	game    *reasoner.Game
	options Options
	thinker strategy.Thinker
	at      reasoner.State
}

// NewAnalyzer does no work yet. Of the options, Backend, Ponder and ClockShare play no part.
func NewAnalyzer(game *reasoner.Game, o Options) (*Analyzer, error) {
	o.Backend = ""
	o, err := o.completed()
	if err != nil {
		return nil, err
	}
	return &Analyzer{game: game, options: o.forSearch(game, false)}, nil
}

// Analyze thinks about a state as if nothing were hidden. It goes on until the context ends, Options.Nodes are spent or the position is
// proven, and divides the time up to the context's deadline as in a turn of a match.
// It calls progress, if that is not nil, five times a second. The context's end is
// an error only if it comes before the search has seen the position.
func (a *Analyzer) Analyze(ctx context.Context, state reasoner.State, progress func(Analysis)) (Analysis, error) {
	if stopped, err := a.stopped(ctx, state); err != nil {
		return Analysis{}, err
	} else if stopped {
		return a.ending(ctx, state)
	}
	a.goTo(state)
	analysis, err := a.think(ctx, a.thinker, progress)
	if err != nil {
		a.thinker = nil
	} else if analysis.Values == nil {
		err = fmt.Errorf("the search ended before it had seen the position: %w", cmp.Or(ctx.Err(), errors.New("the rules passed the prover's limits")))
	}
	return analysis, err
}

// AnalyzeHidden is Analyze for what one player knows after the steps that it has seen,
// from the start of a game that is not over. It keeps nothing for later calls.
func (a *Analyzer) AnalyzeHidden(ctx context.Context, role int, seen []protocol.View, progress func(Analysis)) (Analysis, error) {
	if _, err := a.game.Legal(ctx, a.game.Initial(), role); err != nil {
		return Analysis{}, err
	}
	deadline, _ := ctx.Deadline()
	allowed := a.options.observingTime(deadline)
	a.thinker = nil // to make room
	var believer *beliefThinker
	if err := serial.Catch(func() (err error) {
		believer, err = newBeliefThinker(ctx, strong, newPosition(a.game, 0), role, a.options, seen, allowed)
		return err
	}); err != nil {
		return Analysis{}, err
	}
	return a.think(ctx, believer, progress)
}

func (a *Analyzer) think(ctx context.Context, thinker strategy.Thinker, progress func(Analysis)) (Analysis, error) {
	roles := len(a.game.Roles())
	thought := serial.Do(new(serial.Queue), func() error {
		_, err := thinker.Think(ctx, false)
		return err
	})
	for ticks := time.Tick(progressInterval); !thought.Ready(); {
		select {
		case <-thought.Done():
		case <-ticks:
			if progress != nil {
				progress(newAnalysis(thinker, roles))
			}
		}
	}
	if err := thought.Err(); err != nil {
		return Analysis{}, err
	}
	return newAnalysis(thinker, roles), nil
}

func (a *Analyzer) goTo(state reasoner.State) {
	switch {
	case a.thinker == nil:
		a.thinker = strategy.New(engine.Of(a.game), engine.StateOf(state), a.options.strategy(a.game, engine.Players(engine.Of(a.game))...))
	case !state.Equal(a.at):
		a.thinker.Advance(engine.StateOf(state), nil)
	}
	a.at = state
}

// stopped reports whether the game is over, or the first role has no move.
func (a *Analyzer) stopped(ctx context.Context, state reasoner.State) (bool, error) {
	if over, err := a.game.Terminal(ctx, state); over || err != nil {
		return over, err
	}
	batch := engine.Of(a.game).NewBatch(0)
	batch.Watch(ctx)
	batch.Load([]engine.State{engine.StateOf(state)})
	return len(batch.Legal(0, 0, nil)) == 0, batch.Err()
}

// ending describes a position from which play cannot go on.
func (a *Analyzer) ending(ctx context.Context, state reasoner.State) (Analysis, error) {
	goals, err := a.game.Goals(ctx, state)
	analysis := Analysis{Backend: a.game.Backend(), Method: "solver", Proven: err == nil, Moves: make([][]Candidate, len(goals))}
	for _, goal := range goals {
		analysis.Values = append(analysis.Values, float64(goal))
	}
	return analysis, err
}
