package machine

import (
	"context"
	"fmt"
	"io"

	"throng/internal/engine"
	"throng/reasoner/internal/kernel"
	"throng/reasoner/internal/lanes"
	"throng/reasoner/internal/propnet"
)

// programs owns compiled kernels.
type programs struct {
	all   []*lanes.Program
	names []string
	// planes is the memory that the largest needs.
	planes, codeBytes int
}

func (p *programs) add(backend *lanes.Backend, name string, k *lanes.Kernel, firstScratch lanes.Plane) (*lanes.Program, error) {
	program, err := backend.Compile(k, firstScratch)
	if err != nil {
		return nil, err
	}
	p.all, p.names = append(p.all, program), append(p.names, name)
	p.planes, p.codeBytes = max(p.planes, program.Planes), p.codeBytes+program.CodeBytes
	return program, nil
}

func (p *programs) Close() {
	for _, program := range p.all {
		program.Close()
	}
}

// WriteCode lists the code of every kernel.
func (e *Engine) WriteCode(w io.Writer) error {
	for _, p := range []*programs{&e.programs, &e.uniform.programs} {
		for i, program := range p.all {
			fmt.Fprintf(w, "; %s\n", p.names[i])
			if err := program.Write(w); err != nil {
				return err
			}
		}
	}
	return nil
}

// policy holds a step for each phase. Weights are constants of its circuits: a
// heavier move enters the adders in a higher column, which costs almost nothing.
type policy struct {
	programs
	choices [][]kernel.Choice
	// stepCost is the mean number of instructions in a step.
	stepCost int
}

func (e *Engine) Policy(weights [][]uint8) (engine.Policy, error) {
	p, err := e.newPolicy(propnet.Limits{Context: context.Background(), Memory: e.memory}, weights)
	if err != nil {
		return nil, err
	}
	return p, nil
}

func (e *Engine) newPolicy(limits propnet.Limits, weights [][]uint8) (*policy, error) {
	p := &policy{}
	for phase := range e.game.Phases {
		step, err := e.game.Step(limits, phase, weights)
		if err == nil {
			_, err = p.add(e.backend, fmt.Sprint("step in phase ", phase), step.Kernel, step.End)
		}
		if err != nil {
			p.Close()
			return nil, err
		}
		p.choices = append(p.choices, step.Choices)
		p.stepCost += p.all[phase].Instructions
	}
	p.stepCost /= len(p.all)
	return p, nil
}
