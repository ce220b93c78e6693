package machine

import (
	"context"
	"slices"

	"throng/internal/circuit"
	"throng/internal/engine"
	"throng/reasoner/internal/budget"
	"throng/reasoner/internal/lanes"
)

// NewReader leaves its code to the garbage collector.
func (e *Engine) NewReader(ctx context.Context, nodes [][]circuit.Wire, wires []circuit.Wire) (engine.Reader, error) {
	// A chunk of wires that is a run of facts is read where it lies, and the others from what a kernel writes.
	var sources []lanes.Plane
	var written []circuit.Wire
	for chunk := range slices.Chunk(wires, chunkFacts) {
		if fact, ok := e.runOfFacts(chunk); ok {
			sources = append(sources, e.game.State+lanes.Plane(fact))
		} else {
			sources, written = append(sources, e.game.End+lanes.Plane(len(written))), append(written, chunk...)
		}
	}
	var read program
	_, err := e.compile(ctx, []job{{"wires", &read, func(limits budget.Limits) (*lanes.Kernel, lanes.Plane, error) {
		k, err := e.game.Wires(limits, nodes, written)
		return k, e.game.End + lanes.Plane(len(written)), err
	}}})
	if err != nil {
		return nil, err
	}
	count := len(wires)
	return func(of engine.Batch, into []uint64) []uint64 {
		b := of.(*batch)
		b.reserve(read.Planes)
		read.Run(b.memory)
		b.chunks = b.chunks[:0]
		for i, first := range sources {
			b.listChunk(first, min(chunkFacts, count-chunkFacts*i))
		}
		return b.appendTurned(into, b.words)
	}, nil
}

// runOfFacts returns the first of the facts, if the wires are those of some that follow one another.
func (e *Engine) runOfFacts(wires []circuit.Wire) (first int, ok bool) {
	first = wires[0].Node() - 1
	for i, w := range wires {
		if first < 0 || first+i >= len(e.game.Net.Facts) || w != e.game.Net.Facts[first+i].Now {
			return 0, false
		}
	}
	return first, true
}
