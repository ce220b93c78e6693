package protocol

import (
	"time"

	"throng/reasoner"
)

// History is a match as far as it has been played. Whatever is per role is in role order.
type History struct {
	ID                    string
	Rules                 *reasoner.Rules
	StartClock, PlayClock time.Duration
	// Players names who has each role. A name that is not known is empty.
	Players []string
	// Steps starts with the initial state, which no moves lead to.
	Steps []Step
	// Goals is nil until the game has ended.
	Goals []int
	// Aborted is whether the match was given up before that.
	Aborted bool
}

// Step is one joint move and the state that it leads to.
type Step struct {
	Moves []reasoner.Term
	// Errors says what went wrong with each role's reply, or in the first step
	// with its start: nothing, "TO" for a time-out, "CE" for a failed connection
	// or call, or "IL MOVE" for an illegal move.
	Errors []string
	// Delays says how long each reply took. Only a referee knows them.
	Delays []time.Duration
	Facts  []reasoner.Term
	Time   time.Time
}

// Over reports whether the match has ended, in either way.
func (h History) Over() bool { return h.Goals != nil || h.Aborted }

// Observer is told of a match when it starts, after each step, and exactly once
// when it is over. Calls for one match come in order. It may keep the history
// but not change it. matches holds each role's Match where there is one, so that
// it can be asked for what else it offers; its own methods must not be called.
type Observer func(history History, matches []Match)
