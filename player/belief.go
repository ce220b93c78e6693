package player

import (
	"context"
	"sync/atomic"
	"time"

	"throng/internal/engine"
	"throng/player/internal/hidden"
	"throng/player/internal/insight"
	"throng/player/internal/strategy"
	"throng/protocol"
	"throng/reasoner"
)

// Belief describes the states that a role may be in, by its own moves and percepts.
type Belief struct {
	// Likeliest holds the first few states, of States in all.
	Likeliest []PossibleState
	States    int
	// Complete says that no possible state is missing. The probabilities rest on a model of the other players even so.
	Complete bool
	// Guess says that no history was found to fit every percept, so that these are only the nearest.
	Guess bool
}

// PossibleState is a state and its probability.
type PossibleState struct {
	Facts       []reasoner.Term
	Probability float64
}

const (
	// maxShownStates bounds Belief.Likeliest.
	maxShownStates = 20
	// observingShare is the part of a turn that may go to finding the states that fit the percepts.
	observingShare = 0.4
)

// beliefThinker thinks for a role that learns only its own moves and percepts. Where the
// state is known all the same, or the player has no other way, it thinks as in an open game.
type beliefThinker struct {
	idleThinker
	engine engine.Engine
	role   int
	belief *hidden.Thinker
	// guesses says that the likeliest state is taken for the true one.
	guesses bool
	newOpen func() strategy.Thinker
	open    strategy.Thinker // made when first needed
	// inUse is the open thinker if that is at the present state, and otherwise nil.
	inUse atomic.Pointer[strategy.Thinker]
}

// newBeliefThinker catches up with what the role has seen, in about the time allowed if that is not 0.
func newBeliefThinker(ctx context.Context, k kind, p *position, role int, o Options, seen []protocol.View, allowed time.Duration) (*beliefThinker, error) {
	t := &beliefThinker{engine: engine.Of(p.game), role: role, guesses: !k.believes}
	if t.guesses {
		o.Threads, o.Memory = 1, min(o.Memory, guessingMemory)
	}
	var err error
	if t.belief, err = hidden.New(ctx, t.engine, role, hidden.Options{Threads: o.Threads, Memory: o.Memory, Nodes: o.Nodes, Seed: o.Seed}); err != nil {
		return nil, err
	}
	t.newOpen = func() strategy.Thinker {
		o.Memory /= 2
		return k.newThinker(p, role, o)
	}
	if err := t.observe(ctx, allowed, seen...); err != nil {
		return nil, err
	}
	return t, nil
}

// guessingMemory is enough for a belief that serves only to find a likely state and the legal moves.
const guessingMemory = 32 << 20

// observingTime is how long percepts may take in a turn that ends at a deadline. It is 0,
// which asks for a fixed amount of work, with the zero deadline or a node budget.
func (o Options) observingTime(deadline time.Time) time.Duration {
	if deadline.IsZero() || o.Nodes > 0 {
		return 0
	}
	return max(time.Duration(observingShare*float64(time.Until(deadline))), 1)
}

// observe takes in some steps. It makes do with the states found in the time allowed, if that is not 0.
func (t *beliefThinker) observe(ctx context.Context, allowed time.Duration, seen ...protocol.View) error {
	t.inUse.Store(nil)
	for _, view := range seen {
		var by time.Time
		if allowed > 0 {
			by = time.Now().Add(allowed / time.Duration(len(seen)))
		}
		if err := t.belief.Observe(ctx, hidden.Observation{Move: view.Move, Unconfirmed: view.Unconfirmed, Percepts: view.Percepts}, by); err != nil {
			return err
		}
	}
	t.chooseThinker()
	return nil
}

func (t *beliefThinker) chooseThinker() {
	state, known := t.belief.Known()
	if t.guesses {
		if likeliest := t.belief.Belief(1).Likeliest; len(likeliest) > 0 {
			state, known = likeliest[0].State, true
		}
	}
	if !known {
		return
	}
	if t.open == nil {
		t.open = t.newOpen()
	}
	t.open.Advance(state, nil)
	t.inUse.Store(&t.open)
}

// legal returns the moves that are legal in every state thought possible.
func (t *beliefThinker) legal() (moves []reasoner.Term) {
	for _, c := range t.belief.Snapshot().Moves {
		moves = append(moves, c.Move)
	}
	return moves
}

func (t *beliefThinker) Think(ctx context.Context, pondering bool) (engine.Fault, error) {
	if open := t.inUse.Load(); open != nil {
		return (*open).Think(ctx, pondering)
	}
	return t.belief.Think(ctx, pondering)
}

func (t *beliefThinker) Snapshot(role int, line bool) insight.Snapshot {
	if open := t.inUse.Load(); open != nil {
		s := (*open).Snapshot(role, line)
		if t.guesses && t.belief.Belief(0).States > 1 {
			s.Line = nil
		}
		return s
	}
	s := t.belief.Snapshot()
	if role != t.role {
		s.Moves = nil
	}
	return s
}

func (t *beliefThinker) describe() *Belief {
	b := t.belief.Belief(maxShownStates)
	belief := &Belief{States: b.States, Complete: b.Complete, Guess: b.Guess}
	for _, p := range b.Likeliest {
		belief.Likeliest = append(belief.Likeliest, PossibleState{t.engine.Facts(p.State), p.Weight})
	}
	return belief
}
