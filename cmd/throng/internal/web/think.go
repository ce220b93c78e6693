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
	"throng/internal/mcts"
	"throng/internal/puzzle"
	"throng/internal/solver"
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

// search is the work on one position.
type search struct {
	Options
	*walker
	state engine.State
	role  int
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
	work := search{Options: s.Options, walker: newWalker(ctx, g.prover.Rules(), e), role: request.Role}
	if work.state, err = request.state(e); err == nil {
		err = work.goTo(work.state)
	}
	if err != nil {
		return thinkReply{}, err
	}
	if slices.ContainsFunc(work.legal, func(moves []reasoner.Term) bool { return len(moves) == 0 }) {
		return thinkReply{}, errors.New("there is no move to make")
	}

	clock := time.Duration(request.Seconds * float64(time.Second))
	ctx, cancel := context.WithTimeout(ctx, clock)
	defer cancel()
	solving, stopSolving := context.WithTimeout(ctx, clock/2)
	defer stopSolving()
	if reply, sure := work.lookUp(g.solution(solving, e, work.state)); sure {
		return reply, nil
	}
	if len(work.legal) == 1 {
		return work.solvePuzzle(ctx), nil
	}
	return work.growTree(ctx)
}

// lookUp plays from a solution, if it settles every role's choice.
func (s search) lookUp(solution *solver.Solution) (reply thinkReply, sure bool) {
	if solution == nil {
		return reply, false
	}
	for role := range s.legal {
		best, sure := solution.Best(s.state, role)
		if !sure {
			return reply, false
		}
		reply.Moves = append(reply.Moves, s.engine.Term(role, best))
	}
	value, _ := solution.Value(s.state)
	seen := insight.Snapshot{Role: s.role, Backend: s.engine.Backend(), Proven: true}
	for _, goal := range value.Low {
		seen.Values = append(seen.Values, float64(goal))
	}
	for _, m := range solution.Moves(s.state, s.role) {
		seen.Moves = append(seen.Moves, insight.Candidate{Move: s.engine.Term(s.role, m.Move), Value: float64(m.Value.Low[s.role]), Proven: m.Value.Exact()})
	}
	for _, joint := range solution.Line(s.state) {
		seen.Line = append(seen.Line, s.terms(joint))
	}
	reply.Insight = newThought(s.rules, seen)
	return reply, true
}

func (s search) terms(joint []engine.Move) []reasoner.Term {
	terms := make([]reasoner.Term, len(joint))
	for role, number := range joint {
		terms[role] = s.engine.Term(role, number)
	}
	return terms
}

func (s search) solvePuzzle(ctx context.Context) thinkReply {
	work := puzzle.New(s.engine, s.state, puzzle.Options{Memory: s.Memory, Threads: s.Threads})
	work.Run(ctx, 0)
	best := work.Best()
	seen := insight.Snapshot{Backend: s.engine.Backend(), Proven: best.Proven, Values: []float64{float64(best.Score)}}
	for joint := range slices.Chunk(best.Moves, 1) {
		seen.Line = append(seen.Line, s.terms(joint))
	}
	if seen.Line != nil {
		seen.Moves = []insight.Candidate{{Move: seen.Line[0][0], Visits: work.Nodes(), Value: seen.Values[0], Proven: best.Proven}}
	}
	return thinkReply{[]reasoner.Term{s.pick(seen)}, newThought(s.rules, seen)}
}

func (s search) growTree(ctx context.Context) (thinkReply, error) {
	tree := mcts.New(s.engine, mcts.Options{Threads: s.Threads, Memory: s.Memory, Seed: rand.Uint64()})
	tree.SetRoot(s.state)
	finished := make(chan error, 1)
	go func() { finished <- tree.Search(ctx, 0) }()
	for ticks := time.Tick(newsInterval); ; {
		select {
		case <-ticks:
			progress(ctx, newThought(s.rules, tree.Snapshot(s.role)))
		case err := <-finished:
			reply := thinkReply{Insight: newThought(s.rules, tree.Snapshot(s.role))}
			for role := range s.legal {
				seen := tree.Verdict(role)
				seen.Role = role
				reply.Moves = append(reply.Moves, s.pick(seen))
			}
			return reply, err
		}
	}
}

// pick draws a move by the search's probabilities. A search that saw nothing leaves it to chance.
func (s search) pick(seen insight.Snapshot) reasoner.Term {
	if len(seen.Moves) == 0 {
		return s.legal[seen.Role][rand.N(len(s.legal[seen.Role]))]
	}
	chance := rand.Float64()
	for _, candidate := range seen.Moves {
		if chance -= candidate.Probability; seen.Mixed && chance < 0 {
			return candidate.Move
		}
	}
	return seen.Moves[0].Move
}
