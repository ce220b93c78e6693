package strategy

import (
	"throng/internal/engine"
	"throng/player/internal/insight"
	"throng/player/internal/solver"
)

// bySolver is the method of a view that comes from the table.
const bySolver = "solver"

// lookUp returns each role's view of a solved position, or nil if the
// solution leaves the choice of one of the wanted roles open.
func lookUp(e engine.Engine, solution *solver.Solution, state engine.State, wanted []int) []insight.Snapshot {
	if e.Chance() >= 0 {
		return nil // it has only bounds on expected goals
	}
	for _, role := range wanted {
		if _, sure := solution.Best(state, role); !sure {
			return nil
		}
	}
	value, _ := solution.Played(state)
	if len(e.Roles()) > 2 && !value.Exact() {
		return nil // the tree has a view of how the others choose among their equal moves
	}
	common := insight.Snapshot{Backend: e.Backend(), Method: bySolver, Proven: value.Exact(), Line: insight.Line(e, solution.Line(state))}
	for role, low := range value.Low {
		common.Values = append(common.Values, float64(low+value.High[role])/2)
	}
	views := make([]insight.Snapshot, len(e.Roles()))
	for role := range views {
		s := common
		for _, m := range solution.Moves(state, role) {
			low, high := m.Value.Low[role], m.Value.High[role]
			c := insight.Candidate{Move: e.Term(role, m.Move), Searched: true, Value: float64(low+high) / 2, Floor: low, Ceiling: high, Proven: low == high}
			if c.Proven && m.Value.Steps != solver.Endless {
				c.Distance = m.Value.Steps
			}
			s.Moves = append(s.Moves, c)
		}
		s.Role, s.Moves[0].Probability = role, 1
		views[role] = s
	}
	return views
}
