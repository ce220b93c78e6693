package player

import (
	"context"
	"errors"
	"slices"

	"throng/protocol"
	"throng/reasoner"
)

var errNoBelief = errors.New("the states that fit the percepts could not be found")

// PlayHidden implements protocol.HiddenMatch.
func (m *match) PlayHidden(ctx context.Context, last *protocol.View) (reasoner.Term, error) {
	if last == nil {
		return m.Play(ctx, nil)
	}
	if last.Joint != nil {
		return m.Play(ctx, last.Joint)
	}
	view := *last
	view.Percepts = slices.Clone(view.Percepts)
	return m.play(ctx, func(thinking context.Context) error { return m.takeInView(thinking, view) })
}

// StopHidden implements protocol.HiddenMatch.
func (m *match) StopHidden(ctx context.Context, _ *protocol.View) error { return m.Abort(ctx) }

// setHidden settles whether the match learns percepts or joint moves. The rules
// suggest which, but only the manager's second message tells.
func (m *match) setHidden(hidden bool) error {
	if hidden == m.hidden {
		return nil
	}
	if m.step() > 0 {
		return errors.New("the manager has changed between percepts and joint moves")
	}
	m.hidden = hidden
	m.adopt(m.position)
	return nil
}

func (m *match) takeInView(thinking context.Context, view protocol.View) error {
	if err := m.setHidden(true); err != nil {
		return err
	}
	m.views = append(m.views, view)
	believer, ok := m.thinker.(*beliefThinker)
	if !ok {
		return errNoBelief
	}
	deadline, _ := thinking.Deadline()
	m.hide()
	m.broken = true // if it fails or panics
	err := believer.observe(m.life, m.options.observingTime(deadline), view)
	m.broken = err != nil
	return err
}
