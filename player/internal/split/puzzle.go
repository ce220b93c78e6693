package split

import (
	"context"
	"slices"

	"throng/internal/circuit"
	"throng/internal/engine"
	"throng/internal/term"
	"throng/player/internal/sample"
	"throng/player/internal/sat"
)

// solverSteps bounds the search for a solved state.
const solverSteps = 10_000

// solvedState returns facts that meet a puzzle's best goal, which random games seldom do. It may return nil.
func solvedState(e engine.Engine) engine.State {
	network := e.Network()
	goals := network.Roles[0].Goals
	if len(network.Roles) > 1 || len(goals) == 0 {
		return nil
	}
	solver, state := sat.New(network, []circuit.Wire{goals[len(goals)-1].Holds}), make(engine.State, len(e.Initial()))
	if solver.Solve(solverSteps) != sat.Satisfied {
		return nil
	}
	for i, fact := range network.Facts {
		if solver.Holds(fact.Now) {
			add(state, i)
		}
	}
	return state
}

// A Line is a way to play one board of a puzzle.
type Line struct {
	Board *Board
	Moves []engine.Move
}

func (l Line) next(e engine.Engine) term.Term {
	if len(l.Moves) == 0 {
		return Pass
	}
	move, _ := e.Move(0, l.Board.Engine.Term(0, l.Moves[0]))
	return l.Board.Move(0, move)
}

// Merge returns moves of a whole puzzle that follow a line on each board. The earlier lines go first where not all can.
func Merge(ctx context.Context, e engine.Engine, root engine.State, lines []Line) (merged []engine.Move) {
	batch := e.NewBatch(0)
	lines = slices.Clone(lines)
	for batch.Load([]engine.State{root}); !batch.Terminal(0) && len(merged) < engine.MaxSteps && ctx.Err() == nil; {
		legal := batch.Legal(0, 0, nil)
		if len(legal) == 0 {
			break
		}
		fitted := make([]bool, len(lines))
		for i, line := range lines {
			differs := func(move engine.Move) bool { return line.Board.Move(0, move) != line.next(e) }
			if fitting := slices.DeleteFunc(slices.Clone(legal), differs); len(fitting) > 0 {
				legal, fitted[i] = fitting, len(line.Moves) > 0
			}
		}
		from := batch.State(0, nil)
		batch.Apply(legal[:1])
		merged = append(merged, legal[0])
		for i, line := range lines {
			// Boards that follow one another may have the same moves.
			if fitted[i] && (line.next(e) == Pass || changes(sample.Step{From: from, To: batch.State(0, nil)}, line.Board.own)) {
				lines[i].Moves = line.Moves[1:]
			}
		}
	}
	return merged
}
