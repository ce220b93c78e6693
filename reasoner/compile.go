package reasoner

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"strings"
	"time"

	"throng/internal/engine"
	"throng/internal/host"
	"throng/reasoner/internal/budget"
	"throng/reasoner/internal/gdl"
	"throng/reasoner/internal/ground"
	"throng/reasoner/internal/lanes"
	"throng/reasoner/internal/machine"
	"throng/reasoner/internal/propnet"
	"throng/reasoner/internal/prover"
	"throng/reasoner/internal/tuple"
)

// Options says how to compile a game. The zero value picks the best back end.
type Options struct {
	// Backend is one of [Backends], or "" for the best that can run the game. A
	// back end that is named and cannot run is an error.
	Backend string
	// Memory bounds what compiling uses, or the prover on all threads together, in
	// bytes. The prover counts it as at least 32 MiB. 0 means 2 GiB, or a quarter
	// of what the process may use if that is less.
	Memory int64
}

// Backends lists the back ends that run on this machine, best first. The last
// is "prover", which evaluates the rules directly and runs every game.
func Backends() []string {
	var names []string
	for _, backend := range lanes.Backends {
		if backend.Usable() == nil {
			names = append(names, backend.Name)
		}
	}
	return append(names, prover.Backend)
}

// Compile prepares rules for play. The context bounds the time that it takes;
// if that runs out it fails, and the prover can still be asked for by name.
func Compile(ctx context.Context, rules *Rules, options Options) (*Game, error) {
	program, memory := rules.sheet.Program, cmp.Or(options.Memory, host.DefaultMemory())
	if options.Backend != prover.Backend {
		backend := lanes.Named(cmp.Or(options.Backend, Backends()[0]))
		if backend == nil {
			return nil, fmt.Errorf("there is no back end %q: choose from %s", options.Backend, strings.Join(Backends(), ", "))
		}
		if err := backend.Usable(); err != nil {
			return nil, fmt.Errorf("%w: choose from %s", err, strings.Join(Backends(), ", "))
		}
		e, err := compileCircuit(budget.Limits{Context: ctx, Memory: memory}, program, backend)
		if err == nil {
			return newGame(rules, e, memory), nil
		} else if options.Backend != "" || ctx.Err() != nil {
			return nil, fmt.Errorf("%s: %w", rules.Name(), err)
		}
	}
	e, err := prover.New(ctx, program, memory)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", rules.Name(), err)
	}
	return newGame(rules, e, memory), nil
}

// compiled is an engine that can show its stages.
type compiled struct {
	*machine.Engine
	source *gdl.Program
	memory int64
	stages []engine.Stage
}

func compileCircuit(limits budget.Limits, source *gdl.Program, backend *lanes.Backend) (_ engine.Engine, err error) {
	// The prover can still play a game that trips up the compiler.
	defer func() {
		if fault := recover(); fault != nil {
			err = fmt.Errorf("internal fault in compiling: %v", fault)
		}
	}()
	c, last := &compiled{source: source, memory: limits.Memory}, time.Now()
	finished := func(name string, size int, unit string) {
		c.stages = append(c.stages, engine.Stage{Name: name, Size: size, Unit: unit, Time: time.Since(last)})
		last = time.Now()
	}
	program, tuples, err := groundGame(limits, source)
	if err != nil {
		return nil, fmt.Errorf("cannot ground the rules: %w", err)
	}
	finished("ground", len(program.Heads), "rules")
	net, err := propnet.Build(limits, program)
	if err != nil {
		return nil, fmt.Errorf("cannot build the circuit: %w", err)
	}
	finished("propnet", propnet.Size(net), "gates")
	if net, err = propnet.Optimise(limits, net); err != nil {
		return nil, fmt.Errorf("cannot optimise the circuit: %w", err)
	}
	finished("optimise", propnet.Size(net), "gates")
	if c.Engine, err = machine.New(limits, net, backend); err != nil {
		return nil, fmt.Errorf("cannot generate code: %w", err)
	}
	finished("generate", c.Instructions(), "instructions")
	if tuples == nil {
		return c, nil
	}
	return tuples.Join(c, limits.Memory)
}

// groundGame gives the parts of tuples roles of their own where that pays and is sound, and then returns that game too.
func groundGame(limits budget.Limits, source *gdl.Program) (*ground.Program, *tuple.Game, error) {
	if tuples := tuple.Split(source); tuples != nil {
		program, err := ground.Ground(limits.Impatient(), tuples.Program)
		if err == nil && tuples.Worthwhile(program) && ground.Impossible(limits, source, tuples.Rivals) {
			return program, tuples, nil
		}
	}
	program, err := ground.Ground(limits, source)
	return program, nil, err
}

func (c *compiled) Chance() int  { return c.source.Chance() }
func (c *compiled) Hidden() bool { return c.source.Hidden() }

func (c *compiled) Report() engine.Report {
	report := c.Engine.Report()
	report.Stages = c.stages
	return report
}

// WriteGround grounds the rules again, which is better than keeping them through every match.
func (c *compiled) WriteGround(ctx context.Context, w io.Writer) error {
	program, err := ground.Ground(budget.Limits{Context: ctx, Memory: c.memory}, c.source)
	if err != nil {
		return err
	}
	return program.Write(w)
}
