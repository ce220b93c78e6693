// Package insight describes what a search thinks of a position, for display.
package insight

import (
	"throng/internal/draw"
	"throng/internal/engine"
	"throng/internal/term"
)

// Snapshot is the state of a search at one moment. Values are goals from 0 to 100.
type Snapshot struct {
	// Role is the role whose moves are listed.
	Role    int
	Backend string
	// Method says what the values rest on, such as "playouts" or "solver".
	Method string
	// Moves is sorted best first. It is empty until the search has seen the
	// position, and where the game is over.
	Moves []Candidate
	// Values holds each role's expected goal.
	Values []float64
	// Proven says that Values is exact if every role plays for its own goal.
	Proven bool
	// Mixed says that several roles choose at once, so that the move should be
	// drawn by each candidate's Probability.
	Mixed bool
	// Line is the expected continuation, as joint moves in role order.
	Line [][]term.Term

	// Leaves, Playouts and Seconds measure the work done on this position.
	Leaves, Playouts int64
	Seconds          float64
	// TrainingSteps and TrainingSeconds measure the self-play for all positions so far.
	TrainingSteps   int64
	TrainingSeconds float64
	// Knowledge says that the game was recognised in what is stored.
	Knowledge bool
}

// Candidate is one legal move.
type Candidate struct {
	Move term.Term
	// Searched is false if nothing is known of the move but its bounds.
	Searched bool
	// Visits counts the leaves below the move, those of earlier turns included.
	Visits int64
	// Value is the role's expected goal after the move.
	Value float64
	// Floor and Ceiling are proven bounds on Value.
	Floor, Ceiling int
	// Proven says that the bounds meet. The game then ends within Distance
	// steps, this one included; 0 means that the number is not known.
	Proven   bool
	Distance int
	// Probability is the chance that the player makes this move.
	Probability float64
}

// Line returns the terms of some joint moves.
func Line(e engine.Engine, joints [][]engine.Move) (line [][]term.Term) {
	for _, joint := range joints {
		terms := make([]term.Term, len(joint))
		for role, move := range joint {
			terms[role] = e.Term(role, move)
		}
		line = append(line, terms)
	}
	return line
}

// Draw picks one of the moves by their probabilities, given a number from 0 to 1. There must be some.
func (s Snapshot) Draw(uniform float64) Candidate {
	return draw.By(s.Moves, func(c Candidate) float64 { return c.Probability }, uniform)
}
