package machine

import (
	"context"

	"throng/internal/circuit"
	"throng/internal/engine"
	"throng/reasoner/internal/budget"
	"throng/reasoner/internal/lanes"
)

// NewReader leaves its code to the garbage collector.
func (e *Engine) NewReader(ctx context.Context, nodes [][]circuit.Wire, wires []circuit.Wire) (engine.Reader, error) {
	var read program
	_, err := e.compile(ctx, []job{{"wires", &read, func(limits budget.Limits) (*lanes.Kernel, lanes.Plane, error) {
		k, err := e.game.Wires(limits, nodes, wires)
		return k, e.game.End + lanes.Plane(len(wires)), err
	}}})
	if err != nil {
		return nil, err
	}
	count := len(wires)
	return func(of engine.Batch, into []uint64) []uint64 {
		b := of.(*batch)
		b.reserve(read.Planes)
		read.Run(b.memory)
		return b.appendRows(into, e.game.End, count)
	}, nil
}
