// Package feature chooses the inputs of a game's net. They are its facts, and wires
// that the circuit can derive from them where one hidden layer could not.
package feature

import (
	"context"
	"errors"
	"maps"
	"slices"

	"throng/internal/circuit"
	"throng/internal/engine"
	"throng/internal/term"
)

const (
	// Nothing is derived where the legal moves need over maxNodes, or the network has over maxNetwork, since that would take seconds.
	maxNodes, maxNetwork = 100_000, 400_000
	// nodeBytes is about what deriving takes for each node.
	nodeBytes = 1000
)

// Options configures Of.
type Options struct {
	Memory int64
	// Known names the inputs of a stored net. Another sheet of the game has other samples, but keeps these.
	Known []term.Term
}

// A Set is the inputs of a net.
type Set struct {
	// Names has the facts, and then terms such as (?threat ROLE FACT), which no sheet can have as a fact.
	Names []term.Term
	// Read gives their values in a batch, and Initial those in the initial state.
	Read    engine.Reader
	Initial []uint64
	// Symmetries are a group, less the one that changes nothing.
	Symmetries []Symmetry
	// Classes lists inputs that differ only in their square.
	Classes [][]int
}

type input struct {
	name  term.Term
	wire  circuit.Wire
	class string
}

// A family is inputs that are kept or left together, so that the set stays symmetric.
type family []input

// sources lists the ideas for derived inputs.
var sources = []func(*designer, context.Context) []family{(*designer).threats, (*designer).reach, (*designer).connections, (*designer).outlooks}

// designer holds what the sources know of a game.
type designer struct {
	*samples
	board
	network *circuit.Network
	// winning has, for the input of a move, a wire that says that it would win at once for its role.
	winning map[circuit.Wire]circuit.Wire
}

// Of works on a compiled game. The result is the same every time, unless a near deadline cuts the symmetries short.
func Of(ctx context.Context, e engine.Engine, o Options) (*Set, error) {
	compiled, ok := e.(engine.Compiled)
	if !ok {
		return nil, errors.New("the game is not compiled")
	}
	d := &designer{network: e.Network(), winning: map[circuit.Wire]circuit.Wire{}}
	d.samples = drawSamples(ctx, e, &gates{slices.Clip(d.network.Nodes)})
	d.findBoard(ctx)
	inputs, set := slices.Clone(d.facts), new(Set)
	derive := len(d.nodes) <= maxNetwork && min(len(d.nodes), maxNodes) <= int(o.Memory/nodeBytes) && d.size(d.allLegality()...) <= maxNodes
	if derive {
		for _, source := range sources {
			for _, f := range source(d, ctx) {
				if len(f) > 0 && ctx.Err() == nil && (slices.Contains(o.Known, f[0].name) || d.isWorthwhile(f)) {
					inputs = append(inputs, f...)
				}
			}
		}
	}
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	var wires []circuit.Wire
	classes := map[string][]int{}
	for i, in := range inputs {
		set.Names, wires = append(set.Names, in.name), append(wires, in.wire)
		classes[in.class] = append(classes[in.class], i)
	}
	for _, class := range slices.Sorted(maps.Keys(classes)) {
		if class != "" && len(classes[class]) > 2 {
			set.Classes = append(set.Classes, classes[class])
		}
	}
	var err error
	if set.Read, err = compiled.NewReader(ctx, d.nodes, wires); err != nil {
		return nil, err
	}
	batch := e.NewBatch(0)
	batch.Load([]engine.State{e.Initial()})
	set.Initial = set.Read(batch, nil)
	if derive {
		set.Symmetries = d.symmetries(ctx, inputs, newCheck(d, batch, set))
	}
	return set, nil
}

// isWorthwhile reports whether a family changes often enough to be learnt, and seldom
// enough to be cheap: the net's time goes by the inputs that a move changes.
func (d *designer) isWorthwhile(f family) bool {
	const minChanges, maxChanges = 0.01, 5
	changes := 0
	for _, in := range f {
		changes += d.of(in.wire).changes()
	}
	return float64(changes) >= minChanges*pairs && changes <= maxChanges*pairs
}
