package protocol

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"throng/internal/serial"
	"throng/reasoner"
)

// news is what a PLAY or a STOP tells of the last step: the joint move, or else our
// view of it. On the first turn there is neither.
type news struct {
	joint []reasoner.Term
	view  *View
}

// form is how a manager tells of steps. START does not say, so the first step settles it.
type form int

const (
	unsettled form = iota
	jointMoves
	views
)

func (n news) form() form {
	switch {
	case n.joint != nil:
		return jointMoves
	case n.view != nil:
		return views
	}
	return unsettled
}

// readNews reads a PLAY or a STOP, given the last move that we sent. The caller holds the intake.
func (s *session) readNews(ctx context.Context, m message, sent reasoner.Term) (n news, err error) {
	if s.takesTurns() && m.lastMove != "" {
		if m.items, err = s.withWaitingMoves(ctx, m.lastMove); err != nil {
			return n, err
		}
	}
	if m.items == nil {
		return n, nil
	}
	items, err := s.readTerms(m.items)
	if err != nil {
		return n, err
	}
	if joint := s.revealedMoves(items); joint != nil {
		return news{joint: joint}, nil
	}
	isView := m.ownMove != "" || s.form == views
	if !isView && s.form == unsettled {
		if isView, err = s.arePercepts(ctx, items); err != nil {
			return n, err
		}
	}
	if isView {
		return s.readView(m, items, sent)
	}
	if roles := len(s.Rules.Roles()); len(items) != 0 && len(items) != roles {
		return n, fmt.Errorf("the joint move has %d moves for %d roles", len(items), roles)
	}
	return news{joint: items}, nil
}

func (s *session) readTerms(texts []string) (terms []reasoner.Term, err error) {
	for _, text := range texts {
		t, err := s.Rules.ParseTerm(text)
		if err != nil {
			return nil, err
		}
		terms = append(terms, t)
	}
	return terms, nil
}

func (s *session) readView(m message, percepts []reasoner.Term, sent reasoner.Term) (n news, err error) {
	if s.form == jointMoves {
		return n, errors.New("this is a GDL-II message, and the match has had joint moves so far")
	}
	n.view = &View{Move: sent, Unconfirmed: m.ownMove == ""}
	if m.ownMove != "" {
		n.view.Move, err = s.Rules.ParseTerm(m.ownMove)
	}
	// Rules without sees cannot explain percepts.
	if s.Rules.Hidden() {
		n.view.Percepts = slices.Compact(slices.Sorted(slices.Values(percepts)))
	}
	return n, err
}

// arePercepts decides whether the list of a first step is percepts, as from the
// Dresden GameController of 2011, or a joint move, as from ggp-base. They look alike.
func (s *session) arePercepts(ctx context.Context, items []reasoner.Term) (bool, error) {
	if !s.Rules.Hidden() {
		// Dresden hides the moves of a game with chance, whose role its scrambler may have renamed.
		_, chance := s.Rules.Chance()
		return len(items) == 0 && (chance || likeDresden(s.start.rules)), nil
	}
	if len(items) != len(s.Rules.Roles()) {
		return true, nil
	}
	return serial.Call(&s.proving, func() (bool, error) {
		if s.state == nil {
			return false, errMatchOver
		}
		// A list that is a legal joint move can still be what that move lets us see.
		percepts, illegal := s.state.Percepts(s.proverLife, items)
		return illegal != nil || slices.Equal(percepts[s.Role], slices.Sorted(slices.Values(items))), nil
	}).Wait(ctx)
}
