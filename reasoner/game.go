package reasoner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"throng/internal/engine"
	"throng/reasoner/internal/budget"
	"throng/reasoner/internal/gdl"
	"throng/reasoner/internal/prover"
)

// handle lets the rest of this module reach the engine, through engine.Of.
type handle = engine.Handle

// Game answers questions about the states of one game. It is safe for
// concurrent use. A question fails if its context ends, or if the rules pass
// the prover's limits.
type Game struct {
	handle
	rules  *Rules
	memory int64
	// open is read-locked by every question, so that Close waits for them.
	open   sync.RWMutex
	closed bool

	// idle keeps batches between questions, and with them what they have proved.
	idleLock sync.Mutex
	idle     []engine.Batch

	batches batches
	keys    keySeeds
}

// State is a position of the game that made it. It never changes.
type State struct {
	stateHandle
	game *Game
}

// stateHandle lets the rest of this module reach a state's words, through engine.StateOf.
type stateHandle = engine.StateHandle

// Equal reports whether two states of a game hold the same facts.
func (s State) Equal(other State) bool {
	return s.game == other.game && slices.Equal(engine.StateOf(s), engine.StateOf(other))
}

var (
	errClosed       = errors.New("the game is closed")
	errForeignState = errors.New("the state does not belong to this game")
)

func newGame(rules *Rules, e engine.Engine, memory int64) *Game {
	return &Game{handle: engine.Hold(e), rules: rules, memory: memory, keys: newKeySeeds()}
}

// Rules returns the rules that the game was compiled from.
func (g *Game) Rules() *Rules { return g.rules }

// Backend names the back end that runs the game.
func (g *Game) Backend() string { return engine.Of(g).Backend() }

// Roles returns the roles in the order of the sheet.
func (g *Game) Roles() []Term { return g.rules.Roles() }

// Initial returns the state in which the game starts.
func (g *Game) Initial() State { return g.state(engine.Of(g).Initial()) }

// State returns the state in which exactly these facts hold. They must be those of
// a state that play can reach: a compiled game refuses some others, and may answer
// wrongly about the rest.
func (g *Game) State(facts []Term) (State, error) {
	words, err := engine.Of(g).State(facts)
	if err != nil {
		return State{}, err
	}
	return g.state(words), nil
}

func (g *Game) state(words engine.State) State { return State{engine.HoldState(words), g} }

// Facts lists what is true in a state, sorted. Another game's state has none.
func (g *Game) Facts(state State) []Term {
	if state.game != g {
		return nil
	}
	return engine.Of(g).Facts(engine.StateOf(state))
}

// Close frees the game's generated code. Later questions fail.
func (g *Game) Close() {
	g.open.Lock()
	defer g.open.Unlock()
	if !g.closed {
		g.closed, g.idle = true, nil
		g.batches.close()
		engine.Of(g).Close()
	}
}

// Terminal reports whether the game is over.
func (g *Game) Terminal(ctx context.Context, state State) (over bool, err error) {
	err = g.ask(ctx, state, func(batch engine.Batch) error {
		over = batch.Terminal(0)
		return nil
	})
	return over && err == nil, err
}

// Legal returns a role's legal moves, sorted. Once the game is over there are none.
func (g *Game) Legal(ctx context.Context, state State, role int) ([]Term, error) {
	e := engine.Of(g)
	if err := g.checkRole(role); err != nil {
		return nil, err
	}
	var moves []Term
	if err := g.ask(ctx, state, func(batch engine.Batch) error {
		if batch.Terminal(0) {
			return nil
		}
		// A million moves take seconds to write out and to sort.
		meter := budget.Limits{Context: ctx}.Meter(1)
		for _, move := range batch.Legal(0, role, nil) {
			if meter.Work(1) {
				moves = append(moves, e.Term(role, move))
			}
		}
		slices.SortFunc(moves, budget.Compare(meter, cmp.Compare[Term]))
		return meter.Err()
	}); err != nil {
		return nil, err
	}
	return moves, nil
}

func (g *Game) checkRole(role int) error {
	if roles := len(g.rules.sheet.Program.Roles); role < 0 || role >= roles {
		return fmt.Errorf("there is no role %d: the game has roles 0 to %d", role, roles-1)
	}
	return nil
}

// Next returns the state that follows a joint move: one legal move for each role, in order.
func (g *Game) Next(ctx context.Context, state State, joint []Term) (State, error) {
	var next State
	if err := g.apply(ctx, state, joint, func(batch engine.Batch) { next = g.state(batch.State(0, nil)) }); err != nil {
		return State{}, err
	}
	if g.rules.sheet.MayOverflow() {
		if err := g.checkOverflow(g.Facts(next)...); err != nil {
			return State{}, err
		}
	}
	return next, nil
}

// checkOverflow fails if a fact records that an Epilog counter has left its range.
func (g *Game) checkOverflow(facts ...Term) error {
	if fault, found := g.rules.sheet.Overflow(facts); found {
		return fmt.Errorf("%s:%v", g.rules.Name(), newFault(fault.Pos, SeverityError, fault.Message))
	}
	return nil
}

// Percepts returns what each role sees of a joint move in a state, sorted. In a game
// without sees, where the roles learn the joint move instead, the lists are empty.
func (g *Game) Percepts(ctx context.Context, state State, joint []Term) ([][]Term, error) {
	e, percepts := engine.Of(g), make([][]Term, len(joint))
	if err := g.apply(ctx, state, joint, func(batch engine.Batch) {
		for role := range percepts {
			percepts[role] = engine.PerceptTerms(e, role, batch.Percepts(0, role, nil))
		}
	}); err != nil {
		return nil, err
	}
	return percepts, nil
}

// apply checks a joint move and plays it, and has the result read from the batch.
func (g *Game) apply(ctx context.Context, state State, joint []Term, read func(engine.Batch)) error {
	e := engine.Of(g)
	if len(joint) != len(e.Roles()) {
		return fmt.Errorf("a joint move needs one move for each of %d roles, and has %d", len(e.Roles()), len(joint))
	}
	illegal := func(role int) error {
		return fmt.Errorf("%s is not a legal move for %s", gdl.Clip(string(joint[role])), gdl.Clip(g.rules.Format(e.Roles()[role])))
	}
	return g.ask(ctx, state, func(batch engine.Batch) error {
		if batch.Terminal(0) {
			return errors.New("the game is over")
		}
		moves := make([]engine.Move, len(joint))
		for role, move := range joint {
			var known bool
			if moves[role], known = e.Move(role, move); !known {
				return illegal(role)
			}
		}
		if role := batch.ApplyChecked(moves); role >= 0 {
			return illegal(role)
		}
		read(batch)
		return nil
	})
}

// Goals returns each role's score, from 0 to 100. No goal counts as 0, several
// as the lowest, a number out of range as the nearest in range, and any other
// value as 0.
func (g *Game) Goals(ctx context.Context, state State) ([]int, error) {
	goals := make([]int, len(engine.Of(g).Roles()))
	if err := g.ask(ctx, state, func(batch engine.Batch) error {
		for role := range goals {
			goals[role] = batch.Goal(0, role)
		}
		return nil
	}); err != nil {
		return nil, err
	}
	return goals, nil
}

// Unscored returns the roles to which the rules give no goal in a state. [Game.Goals] gives them 0.
func (g *Game) Unscored(ctx context.Context, state State) (roles []int, err error) {
	// A batch tells only whether some role lacks one, so this asks the rules.
	err = g.use(ctx, state, func() error {
		e, err := prover.New(ctx, g.rules.sheet.Program, g.memory)
		if err != nil {
			return err
		}
		inquiry, err := e.Inquire(ctx, g.Facts(state))
		for role := 0; role < len(e.Roles()) && err == nil; role++ {
			var goals []Term
			if goals, err = inquiry.Values(gdl.Goal, e.Roles()[role]); err == nil && len(goals) == 0 {
				roles = append(roles, role)
			}
		}
		return err
	})
	return roles, err
}

// ask puts a question to a batch that has the state in its first lane.
func (g *Game) ask(ctx context.Context, state State, question func(engine.Batch) error) error {
	return g.use(ctx, state, func() error {
		batch := g.takeBatch()
		defer g.returnBatch(batch)
		batch.Watch(ctx)
		batch.Load([]engine.State{engine.StateOf(state)})
		err := question(batch)
		if batch.Err() != nil {
			return batch.Err()
		}
		return err
	})
}

// use keeps the game open while work is done on one of its states.
func (g *Game) use(ctx context.Context, state State, work func() error) error {
	g.open.RLock()
	defer g.open.RUnlock()
	switch {
	case g.closed:
		return errClosed
	case state.game != g:
		return errForeignState
	case ctx.Err() != nil:
		return ctx.Err()
	}
	return work()
}

func (g *Game) takeBatch() engine.Batch {
	g.idleLock.Lock()
	defer g.idleLock.Unlock()
	if len(g.idle) == 0 {
		return engine.Of(g).NewBatch(0)
	}
	batch := g.idle[len(g.idle)-1]
	g.idle = g.idle[:len(g.idle)-1]
	return batch
}

func (g *Game) returnBatch(batch engine.Batch) {
	if errors.Is(batch.Err(), prover.ErrExhausted) {
		return // it holds memory that others need
	}
	batch.Watch(context.Background())
	g.idleLock.Lock()
	defer g.idleLock.Unlock()
	g.idle = append(g.idle, batch)
}
