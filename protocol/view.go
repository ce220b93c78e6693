package protocol

import (
	"context"

	"throng/reasoner"
)

// HiddenMatch is a Match that can be played without seeing the other roles' moves.
// Its methods take the place of Play and Stop in a game with hidden information.
// They also do so, perhaps only from the second turn, under a manager that hides
// the moves of a game without percepts.
type HiddenMatch interface {
	Match
	// PlayHidden is Play with what the role learnt from the last step, which is nil on the first turn.
	PlayHidden(ctx context.Context, last *View) (reasoner.Term, error)
	// StopHidden is Stop with what the role learnt from the final step, if there was one.
	StopHidden(ctx context.Context, last *View) error
}

// View is what one role learns from a step.
type View struct {
	// Move is the role's own move as it was played, unless it is Unconfirmed.
	Move reasoner.Term
	// Unconfirmed says that the manager does not tell which move it played. Move is
	// then the one that was sent, which a late reply can make wrong.
	Unconfirmed bool
	// Percepts is sorted.
	Percepts []reasoner.Term
	// Joint is the whole joint move if the manager reveals it, as ggp-base does, and otherwise nil.
	Joint []reasoner.Term
}

// AsHidden returns a match itself if it is a HiddenMatch. Any other is given joint
// moves in which the moves that it may not see are empty.
func AsHidden(match Match, setup Setup) HiddenMatch {
	if hidden, ok := match.(HiddenMatch); ok {
		return hidden
	}
	return blankedMatch{match, setup}
}

type blankedMatch struct {
	Match
	setup Setup
}

func (m blankedMatch) PlayHidden(ctx context.Context, last *View) (reasoner.Term, error) {
	return m.Play(ctx, m.joint(last))
}

func (m blankedMatch) StopHidden(ctx context.Context, last *View) error {
	return m.Stop(ctx, m.joint(last))
}

func (m blankedMatch) joint(v *View) []reasoner.Term {
	if v == nil {
		return nil
	}
	if v.Joint != nil {
		return v.Joint
	}
	joint := make([]reasoner.Term, len(m.setup.Rules.Roles()))
	joint[m.setup.Role] = v.Move
	return joint
}
