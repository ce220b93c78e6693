package web

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"time"

	"throng/internal/draw"
	"throng/player"
	"throng/reasoner"
)

type thinkRequest struct {
	positionRequest
	// Role is the one whose candidates are shown.
	Role    int     `json:"role"`
	Seconds float64 `json:"seconds"`
}

type thinkReply struct {
	// Moves has a move for every role.
	Moves   []reasoner.Term `json:"moves"`
	Insight thought         `json:"insight"`
}

var errHidden = errors.New("the roles of this game do not see its state, so a state cannot be searched or solved")

func (s *Server) think(ctx context.Context, request thinkRequest) (reply thinkReply, err error) {
	allowed, err := thinkingTime(request.Seconds)
	if err != nil {
		return reply, err
	}
	err = s.searchAt(ctx, request.positionRequest, func(r *searcher, at *cursor) error {
		if request.Role < 0 || request.Role >= len(at.legal) {
			return fmt.Errorf("thinking needs one of the %d roles", len(at.legal))
		}
		if !at.playable() {
			return errors.New("there is no move to make")
		}
		rules := r.game.Rules()
		found, err := r.analyze(ctx, at.state, allowed, func(seen player.Analysis) { progress(ctx, newThought(rules, seen, request.Role)) })
		if err != nil {
			return err
		}
		reply.Insight = newThought(rules, found, request.Role)
		for role, legal := range at.legal {
			reply.Moves = append(reply.Moves, pick(found.Moves[role], legal))
		}
		return nil
	})
	return reply, err
}

func thinkingTime(seconds float64) (time.Duration, error) {
	if seconds <= 0 || seconds > maxThinking.Seconds() {
		return 0, fmt.Errorf("thinking takes above 0 and up to %.0f seconds", maxThinking.Seconds())
	}
	return max(time.Duration(seconds*float64(time.Second)), time.Millisecond), nil
}

// searchAt lends out a game's searcher, with a position in its game.
func (s *Server) searchAt(ctx context.Context, request positionRequest, use func(*searcher, *cursor) error) error {
	g, err := s.loaded(request.Game)
	if err != nil {
		return err
	}
	if g.Hidden {
		return errHidden
	}
	return s.search(ctx, g, func(r *searcher) error {
		at, err := request.cursor(ctx, r.game)
		if err != nil {
			return err
		}
		return use(r, at)
	})
}

// pick draws a move by the search's probabilities, or at random if it gives none.
func pick(candidates []player.Candidate, legal []reasoner.Term) reasoner.Term {
	if len(candidates) == 0 {
		return legal[rand.N(len(legal))]
	}
	return draw.By(candidates, func(c player.Candidate) float64 { return c.Probability }, rand.Float64()).Move
}
