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

// Options configures a Design.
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
var sources = []func(*designer, context.Context) []family{
	(*designer).reach, (*designer).threats, (*designer).connections, (*designer).outlooks, (*designer).statuses, (*designer).extraTurns,
}

// designer holds what the sources know of a game.
type designer struct {
	*samples
	board
	network *circuit.Network
	// winning has, for the input of a move, a wire that says that it would win at once for its role.
	winning map[circuit.Wire]circuit.Wire
	// forRoom says that games are mostly lost for want of a move.
	forRoom bool
	// spare is how many gates a source may add.
	spare int
}

// A Design chooses the inputs of a compiled game's net. It works in stages, so that a deadline loses only the one in hand.
type Design struct {
	Options
	designer
	engine engine.Engine
	stages []func(context.Context) error
	inputs []input
	set    Set
}

// NewDesign has done nothing yet.
func NewDesign(e engine.Engine, o Options) *Design {
	d := &Design{Options: o, engine: e}
	d.stages = append(d.stages, d.survey)
	return d
}

// Finish goes on from where it was. The result is the same every time, unless a near deadline cuts the symmetries short.
func (d *Design) Finish(ctx context.Context) (*Set, error) {
	for ; len(d.stages) > 0; d.stages = d.stages[1:] {
		if err := d.stages[0](ctx); err != nil {
			return nil, err
		}
	}
	return new(d.set), nil
}

// survey finds the board, and plans the other stages.
func (d *Design) survey(ctx context.Context) error {
	if _, ok := d.engine.(engine.Compiled); !ok || d.engine.Network() == nil {
		return errors.New("the game is not compiled")
	}
	d.network, d.winning, d.spare = d.engine.Network(), map[circuit.Wire]circuit.Wire{}, min(maxNodes, int(d.Memory/nodeBytes))
	d.samples = drawSamples(ctx, d.engine, &gates{slices.Clip(d.network.Nodes)})
	if d.findBoard(ctx); ctx.Err() != nil {
		return ctx.Err()
	}
	d.inputs = slices.Clone(d.facts)
	if len(d.nodes) > maxNetwork || min(len(d.nodes), maxNodes) > d.spare || d.size(d.allLegality()...) > maxNodes {
		d.stages = append(d.stages, d.compile)
		return nil
	}
	for _, source := range sources {
		d.stages = append(d.stages, func(ctx context.Context) error { return d.keep(ctx, source(&d.designer, ctx)) })
	}
	d.stages = append(d.stages, d.compile, func(ctx context.Context) error {
		if ctx.Err() != nil {
			return ctx.Err()
		}
		d.set.Symmetries = d.symmetries(ctx, d.inputs, newCheck(&d.designer, d.engine.NewBatch(0), &d.set))
		return nil
	})
	return nil
}

// keep adds the families that are worth it, unless the deadline may have cut their list short.
func (d *Design) keep(ctx context.Context, families []family) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	for _, f := range families {
		vouches := func(other family) bool { return d.alike(f, other) && d.isWorthwhile(other) }
		if len(f) > 0 && (slices.Contains(d.Known, f[0].name) || slices.ContainsFunc(families, vouches)) {
			d.inputs = append(d.inputs, f...)
		}
	}
	return nil
}

// compile makes the set, but for its symmetries.
func (d *Design) compile(ctx context.Context) (err error) {
	var wires []circuit.Wire
	set, classes := Set{}, map[string][]int{}
	for i, in := range d.inputs {
		set.Names, wires = append(set.Names, in.name), append(wires, in.wire)
		classes[in.class] = append(classes[in.class], i)
	}
	for _, class := range slices.Sorted(maps.Keys(classes)) {
		if class != "" && len(classes[class]) > 2 {
			set.Classes = append(set.Classes, classes[class])
		}
	}
	if set.Read, err = d.engine.(engine.Compiled).NewReader(ctx, d.nodes, wires); err != nil {
		return err
	}
	batch := d.engine.NewBatch(0)
	batch.Load([]engine.State{d.engine.Initial()})
	set.Initial = set.Read(batch, nil)
	d.set = set
	return nil
}

// isWorthwhile reports whether a family changes often enough to be learnt, and seldom
// enough to be cheap: the net's time goes by the inputs that a move changes.
func (d *designer) isWorthwhile(f family) bool {
	const minChanges, maxChanges = 0.01, 5
	changes := d.changes(f)
	return float64(changes) >= minChanges*pairs && changes <= maxChanges*pairs
}

// changes counts those of a family's inputs in the sampled steps.
func (d *designer) changes(f family) (count int) {
	for _, in := range f {
		count += d.of(in.wire).changes()
	}
	return count
}

// alike reports whether two families may be two roles' forms of one. To keep only one would spoil the swap of those roles.
func (d *designer) alike(a, b family) bool {
	return len(a) == len(b) && a[0].name.Name() == b[0].name.Name() && 2*max(d.changes(a), d.changes(b)) <= 3*min(d.changes(a), d.changes(b))
}
