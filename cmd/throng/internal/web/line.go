package web

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"throng/internal/engine"
	"throng/internal/term"
	"throng/reasoner"
)

// positionRequest names a position.
type positionRequest struct {
	Game string `json:"game"`
	// Facts is nil for the initial state.
	Facts []string `json:"facts"`
}

func (r positionRequest) state(e engine.Engine) (engine.State, error) {
	if r.Facts == nil {
		return e.Initial(), nil
	}
	facts := make([]term.Term, len(r.Facts))
	for i, text := range r.Facts {
		var err error
		if facts[i], err = term.Parse(text); err != nil {
			return nil, err
		}
	}
	return e.State(facts)
}

type lineRequest struct {
	positionRequest
	Moves [][]string `json:"moves"`
}

type lineReply struct {
	// Frames starts with the position before the moves.
	Frames []frame `json:"frames"`
	// Stopped says why not all the moves were played.
	Stopped string `json:"stopped"`
}

func (s *Server) line(ctx context.Context, request lineRequest) (lineReply, error) {
	g, err := s.shelf.take(request.Game)
	if err != nil {
		return lineReply{}, err
	}
	defer g.release()
	return s.walk(ctx, g, request)
}

// mostShown bounds the facts and moves in one reply.
const mostShown = 2_000_000

func (s *Server) walk(ctx context.Context, g *game, request lineRequest) (lineReply, error) {
	ctx, cancel := context.WithTimeout(ctx, s.clocks.rules)
	defer cancel()
	state, err := request.state(engine.Of(g.prover))
	if err != nil {
		return lineReply{}, err
	}
	w := newWalker(ctx, g.prover.Rules(), engine.Of(g.prover))
	if err := w.goTo(state); err != nil {
		return lineReply{}, err
	}
	shots := film{layout: g.Layout, format: g.prover.Rules().Format}
	var last []term.Term
	for step, shown := 0, 0; ; step++ {
		if shown += len(w.facts) + len(slices.Concat(w.legal...)); shown > mostShown {
			return lineReply{}, fmt.Errorf("these positions hold more than the budget of %d facts and moves", mostShown)
		}
		if shots.add(last, w.position); step == len(request.Moves) {
			return lineReply{Frames: shots.frames}, nil
		}
		if last, err = w.read(request.Moves[step]); err != nil {
			return lineReply{shots.frames, fmt.Sprintf("move %d: %v", step+1, err)}, nil
		}
		if err := w.play(last); err != nil {
			return lineReply{}, err
		}
	}
}

// walker steps through a game from any state, which reasoner.Game cannot start at.
type walker struct {
	position
	rules  *reasoner.Rules
	engine engine.Engine
	batch  engine.Batch
}

func newWalker(ctx context.Context, rules *reasoner.Rules, e engine.Engine) *walker {
	w := &walker{rules: rules, engine: e, batch: e.NewBatch(0)}
	w.batch.Watch(ctx)
	return w
}

func (w *walker) goTo(state engine.State) error {
	w.batch.Load([]engine.State{state})
	w.position = position{facts: w.engine.Facts(state), legal: make([][]term.Term, len(w.engine.Roles()))}
	over := w.batch.Terminal(0)
	for role := range w.legal {
		if over {
			w.goals = append(w.goals, w.batch.Goal(0, role))
			continue
		}
		for _, number := range w.batch.Legal(0, role, nil) {
			w.legal[role] = append(w.legal[role], w.engine.Term(role, number))
		}
		slices.Sort(w.legal[role])
	}
	return w.batch.Err()
}

// read parses a joint move, which must be legal.
func (w *walker) read(texts []string) ([]term.Term, error) {
	if w.goals != nil {
		return nil, errors.New("the game is over")
	}
	if len(texts) != len(w.legal) {
		return nil, fmt.Errorf("it has %d moves for %d roles", len(texts), len(w.legal))
	}
	joint := make([]term.Term, len(texts))
	for role, text := range texts {
		if joint[role] = term.Term(text); !slices.Contains(w.legal[role], joint[role]) {
			joint[role], _ = w.rules.ParseTerm(text)
		}
		if !slices.Contains(w.legal[role], joint[role]) {
			return nil, fmt.Errorf("%.80s is not legal", text)
		}
	}
	return joint, nil
}

// play makes a legal joint move.
func (w *walker) play(joint []term.Term) error {
	numbers := make([]engine.Move, len(joint))
	for role, t := range joint {
		numbers[role], _ = w.engine.Move(role, t)
	}
	w.batch.Apply(numbers)
	next := w.batch.State(0, nil)
	if err := w.batch.Err(); err != nil {
		return err
	}
	return w.goTo(next)
}
