package strategy

import (
	"slices"

	"throng/internal/engine"
	"throng/player/internal/insight"
	"throng/player/internal/solver"
)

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
	common := insight.Snapshot{Backend: e.Backend(), Method: "solver", Proven: value.Exact(), Line: insight.Line(e, solution.Line(state))}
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

// ties counts the first moves that a table cannot tell apart, since others who do not care will decide what they are worth.
func ties(s insight.Snapshot) (count int) {
	for _, c := range s.Moves {
		if c.Proven || c.Floor != s.Moves[0].Floor || c.Ceiling != s.Moves[0].Ceiling {
			break
		}
		count++
	}
	return count
}

// breakTies puts a search's best move first, if that is one of them.
func breakTies(s, searched insight.Snapshot) insight.Snapshot {
	at := slices.IndexFunc(s.Moves[:ties(s)], func(c insight.Candidate) bool { return searched.Moves != nil && c.Move == searched.Moves[0].Move })
	if at > 0 {
		s.Moves, s.Line = slices.Clone(s.Moves), searched.Line
		s.Moves[0].Move, s.Moves[at].Move = s.Moves[at].Move, s.Moves[0].Move
	}
	return s
}
