package reasoner

import (
	"context"

	"throng/internal/engine"
	"throng/reasoner/internal/budget"
	"throng/reasoner/internal/lanes"
	"throng/reasoner/internal/machine"
)

// On returns the game on another back end. It keeps the circuit, which no back end affects.
func (g *Game) On(ctx context.Context, backend string) (*Game, error) {
	c, hasCircuit := engine.Of(g).(*compiled)
	if !hasCircuit || lanes.Named(backend) == nil {
		return Compile(ctx, g.rules, Options{Backend: backend})
	}
	e, err := machine.New(budget.Limits{Context: ctx, Memory: c.memory}, c.Network(), lanes.Named(backend))
	if err != nil {
		return nil, err
	}
	return newGame(g.rules, &compiled{Engine: e, source: c.source, memory: c.memory}, c.memory), nil
}
