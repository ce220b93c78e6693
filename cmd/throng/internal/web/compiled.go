package web

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"throng/internal/engine"
	"throng/internal/solver"
	"throng/reasoner"
)

// How much is solved. States are the limit that counts, so that a small game
// is solved however busy the machine is.
const (
	compiledStates = 300_000
	proverStates   = 10_000
	endingTime     = 2 * time.Second
)

// compiled is a game on its fastest back end, made when first needed, and what has been solved of it.
type compiled struct {
	life    context.Context
	endLife context.CancelFunc
	begin   sync.Once
	done    chan struct{}
	fast    *reasoner.Game
	err     error

	// whole is the solution from the initial state, and ending the last from any other.
	whole, ending atomic.Pointer[solver.Solution]
}

// engineOf waits for the game to compile. Compiling outlives the call, so that it is done only once.
func (s *Server) engineOf(ctx context.Context, g *game) (engine.Engine, error) {
	g.begin.Do(func() {
		g.done = make(chan struct{})
		go func() {
			defer close(g.done)
			g.err = s.survive(func() error { return g.compile(g.prover.Rules(), s.Memory, s.clocks.rules) })
		}()
	})
	select {
	case <-ctx.Done():
		return nil, ctx.Err()
	case <-g.done:
	}
	if g.fast == nil {
		s.Log.WithError(g.err).Debug("the page's game stays on the prover")
		return engine.Of(g.prover), nil
	}
	return engine.Of(g.fast), nil
}

func (c *compiled) compile(rules *reasoner.Rules, memory int64, allowed time.Duration) (err error) {
	ctx, cancel := context.WithTimeout(c.life, allowed)
	defer cancel()
	if c.fast, err = reasoner.Compile(ctx, rules, reasoner.Options{Memory: memory}); err != nil {
		return err
	}
	c.whole.Store(solveWhole(c.life, engine.Of(c.fast), allowed))
	return nil
}

// knownSolution returns one that holds the state, if there is one yet.
func (c *compiled) knownSolution(state engine.State) *solver.Solution {
	for _, known := range []*solver.Solution{c.whole.Load(), c.ending.Load()} {
		if known != nil {
			if _, holds := known.Value(state); holds {
				return known
			}
		}
	}
	return nil
}

// solution returns one that holds the state, or nil if it is too far from the end.
func (c *compiled) solution(ctx context.Context, e engine.Engine, state engine.State) *solver.Solution {
	if known := c.knownSolution(state); known != nil {
		return known
	}
	ctx, cancel := context.WithTimeout(ctx, endingTime)
	defer cancel()
	found := solver.New(e, solver.Options{Memory: solverMemory}).Try(ctx, state, mostStates(e))
	if found != nil {
		c.ending.Store(found)
	}
	return found
}

// solveWhole goes on to the limit, where Try would give up on a guess.
func solveWhole(ctx context.Context, e engine.Engine, allowed time.Duration) *solver.Solution {
	ctx, cancel := context.WithTimeout(ctx, allowed)
	defer cancel()
	found, _ := solver.New(e, solver.Options{Memory: solverMemory, Progress: func(p solver.Progress) {
		if p.States > mostStates(e) {
			cancel()
		}
	}}).Solve(ctx, e.Initial())
	return found
}

func mostStates(e engine.Engine) int {
	if e.Network() == nil {
		return proverStates
	}
	return compiledStates
}

func (c *compiled) close() {
	c.endLife()
	c.begin.Do(func() {})
	if c.done != nil {
		<-c.done
	}
	if c.fast != nil {
		c.fast.Close()
	}
}
