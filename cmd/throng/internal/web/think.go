package web

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"throng/internal/engine"
	"throng/internal/insight"
	"throng/internal/strategy"
	"throng/reasoner"
)

// newsInterval is how often a running search is shown.
const newsInterval = 200 * time.Millisecond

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

// rested is the thinker that was used last. The next move of its game goes on with its tree.
type rested struct {
	game    *game
	thinker strategy.Thinker
}

func (s *Server) think(ctx context.Context, request thinkRequest) (thinkReply, error) {
	g, err := s.shelf.take(request.Game)
	if err != nil {
		return thinkReply{}, err
	}
	defer g.release()
	if request.Role < 0 || request.Role >= len(g.Roles) || request.Seconds <= 0 || request.Seconds > longestThought.Seconds() {
		return thinkReply{}, fmt.Errorf("thinking needs one of the %d roles, and up to %.0f seconds", len(g.Roles), longestThought.Seconds())
	}
	e, err := s.engineOf(ctx, g)
	if err != nil {
		return thinkReply{}, err
	}
	state, err := request.state(e)
	if err != nil {
		return thinkReply{}, err
	}
	at := newWalker(ctx, g.prover.Rules(), e)
	if err := at.goTo(state); err != nil {
		return thinkReply{}, err
	}
	if slices.ContainsFunc(at.legal, func(moves []reasoner.Term) bool { return len(moves) == 0 }) {
		return thinkReply{}, errors.New("there is no move to make")
	}

	thinker := s.thinkerAt(g, e, state)
	look := func() thought { return newThought(at.rules, thinker.Snapshot(request.Role, true)) }
	ctx, cancel := context.WithTimeout(ctx, time.Duration(request.Seconds*float64(time.Second)))
	defer cancel()
	if err := s.run(ctx, thinker, look); err != nil {
		return thinkReply{}, err
	}
	reply := thinkReply{Insight: look()}
	for role, legal := range at.legal {
		reply.Moves = append(reply.Moves, pick(thinker.Snapshot(role, false), legal))
	}
	s.rested.Store(&rested{g, thinker})
	return reply, nil
}

// thinkerAt returns a thinker that no other call is using.
func (s *Server) thinkerAt(g *game, e engine.Engine, state engine.State) strategy.Thinker {
	solution := g.knownSolution(state)
	if last := s.rested.Swap(nil); last != nil && last.game == g && solution == nil {
		last.thinker.Advance(state, nil)
		return last.thinker
	}
	options := strategy.Options{Threads: s.Threads, Memory: s.Memory, Seed: rand.Uint64(), Solution: solution}
	for role := range g.Roles {
		options.Roles = append(options.Roles, role)
	}
	return strategy.New(e, state, options)
}

// run thinks, and meanwhile sends the page what look sees.
func (s *Server) run(ctx context.Context, thinker strategy.Thinker, look func() thought) error {
	finished := make(chan error, 1)
	go func() {
		finished <- s.survive(func() error {
			_, err := thinker.Think(ctx, false)
			return err
		})
	}()
	for ticks := time.Tick(newsInterval); ; {
		select {
		case <-ticks:
			progress(ctx, look())
		case err := <-finished:
			return err
		}
	}
}

// pick draws a move by the search's probabilities. A search that saw nothing leaves it to chance.
func pick(seen insight.Snapshot, legal []reasoner.Term) reasoner.Term {
	chance := rand.Float64()
	for _, candidate := range seen.Moves {
		if chance -= candidate.Probability; chance < 0 {
			return candidate.Move
		}
	}
	return legal[rand.N(len(legal))]
}
