package strategy

import (
	"cmp"
	"context"
	"math"
	"slices"

	"throng/internal/engine"
	"throng/internal/serial"
	"throng/player/internal/cfr"
	"throng/player/internal/insight"
)

// findEquilibrium solves a game again where the solver has only bounds, because of chance or
// of moves that must be mixed. That the solver finished shows that the game may be small enough.
func (t *gameThinker) findEquilibrium(ctx context.Context) {
	if t.solution == nil || t.solved.Load() != nil || t.equilibrium != nil || t.equilibriumAttempts == 0 {
		return
	}
	ctx, cancel := serial.Share(ctx, 0.5)
	defer cancel()
	found, err := cfr.Solve(ctx, t.engine, t.state, cfr.Options{Memory: max(t.Memory/2-t.solution.Bytes(), 1), Open: true})
	if t.equilibriumAttempts--; err == nil && found.Converged {
		t.equilibrium, t.equilibriumAttempts = found, maxAttempts
		t.consult()
	} else if ctx.Err() == nil {
		t.equilibriumAttempts = 0 // the tree copes with any game
	}
}

// lookUpEquilibrium returns each role's view of a position at which a player has a choice, and otherwise nil.
func lookUpEquilibrium(e engine.Engine, solution *cfr.Solution, state engine.State) []insight.Snapshot {
	players, total := engine.Players(e), 0.0
	for _, value := range solution.Values {
		total += value
	}
	var values []float64
	moves, mixed := make([][]insight.Candidate, len(e.Roles())), false
	for _, role := range players {
		view, ok := solution.At(state, role)
		if !ok {
			return nil
		}
		value := 0.0
		for _, c := range view.Choices() {
			value, mixed = value+c.Probability*c.Value, mixed || c.Probability > 0 && c.Probability < 1
			moves[role] = append(moves[role], insight.Candidate{Move: e.Term(role, c.Move), Value: c.Value, Probability: c.Probability})
		}
		if len(moves[role]) > 1 {
			values = make([]float64, len(moves))
			for _, player := range players {
				values[player] = total - value
			}
			values[role] = value
		}
	}
	if values == nil {
		return nil
	}
	views := make([]insight.Snapshot, len(moves))
	for role, candidates := range moves {
		for i := range candidates {
			c := &candidates[i]
			if len(candidates) == 1 {
				c.Value = values[role]
			}
			c.Value = math.Round(c.Value*1e4) / 1e4
			c.Searched, c.Proven, c.Floor, c.Ceiling = true, true, int(c.Value), int(math.Ceil(c.Value))
		}
		slices.SortStableFunc(candidates, func(a, b insight.Candidate) int {
			return cmp.Or(cmp.Compare(b.Probability, a.Probability), cmp.Compare(b.Value, a.Value))
		})
		views[role] = insight.Snapshot{Role: role, Backend: e.Backend(), Method: "equilibrium", Values: values, Proven: true, Mixed: mixed, Moves: candidates}
	}
	return views
}
