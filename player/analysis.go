package player

import (
	"throng/player/internal/strategy"
	"throng/reasoner"
)

// Analysis is what a player thinks of a position at one moment. Values are goals from 0 to 100.
type Analysis struct {
	// Step counts the joint moves that a match has played. It is 0 for an Analyzer.
	Step    int
	Backend string
	// Method says what the values rest on: "solver", "equilibrium", "playouts", "net", "blend", "lead", "split", "puzzle" or "belief".
	Method string
	// Knowledge says that the game was recognised in Options.Knowledge.
	Knowledge bool
	// Values holds each role's expected goal. It is nil until the search has seen the position.
	Values []float64
	// Proven says that Values is exact if every role plays for its own goal.
	Proven bool
	// Mixed says that a move should be drawn by each candidate's Probability.
	Mixed bool
	// Moves has each role's moves, best first. Of moves that cannot matter, one stands for all.
	Moves [][]Candidate
	// Line is the expected continuation, as joint moves.
	Line [][]reasoner.Term

	// Belief is set where the analysis is of what one role knows. The others then have no Moves.
	Belief *Belief

	// Leaves, Playouts and Seconds measure the search of this position, apart from solving and training.
	Leaves, Playouts int64
	Seconds          float64
	// TrainingSteps and TrainingSeconds measure the net's self-play, for all positions so far.
	TrainingSteps   int64
	TrainingSeconds float64
}

// Candidate is one legal move.
type Candidate struct {
	Move reasoner.Term
	// Searched is false if nothing is known of the move but its bounds.
	Searched bool
	// Visits is the weight that the search has given the move, in leaves. Those of
	// earlier turns count too, and so do returns to what is already proven.
	Visits int64
	// Value is the role's expected goal after the move.
	Value float64
	// Floor and Ceiling are proven bounds on Value.
	Floor, Ceiling int
	// Proven says that Value is exact, though chance may make it a fraction. The game then
	// ends within Distance steps, this one included; 0 means that the number is not known.
	Proven   bool
	Distance int
	// Probability is the chance that the player makes this move.
	Probability float64
}

// Observable is the protocol.Match of each of this package's players.
type Observable interface {
	// Analysis never waits for the search, and may be called from any goroutine.
	Analysis() Analysis
}

func newAnalysis(thinker strategy.Thinker, roles int) Analysis {
	a := Analysis{Moves: make([][]Candidate, roles)}
	for role := range roles {
		s := thinker.Snapshot(role, a.Values == nil)
		if a.Values == nil {
			a.Backend, a.Method, a.Values, a.Proven, a.Mixed, a.Line = s.Backend, s.Method, s.Values, s.Proven, s.Mixed, s.Line
			a.Leaves, a.Playouts, a.Seconds = s.Leaves, s.Playouts, s.Seconds
			a.TrainingSteps, a.TrainingSeconds, a.Knowledge = s.TrainingSteps, s.TrainingSeconds, s.Knowledge
		}
		for _, c := range s.Moves {
			if !c.Searched {
				c.Value = float64(c.Floor)
			}
			a.Moves[role] = append(a.Moves[role], Candidate(c))
		}
	}
	if believer, ok := thinker.(*beliefThinker); ok {
		a.Belief = believer.describe()
	}
	return a
}
