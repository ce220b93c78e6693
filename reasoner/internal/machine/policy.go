package machine

import (
	"context"
	"fmt"

	"throng/internal/engine"
	"throng/reasoner/internal/kernel"
	"throng/reasoner/internal/lanes"
	"throng/reasoner/internal/propnet"
)

// policy holds a step for each phase. Weights are constants of its circuits: a
// heavier move enters the adders in a higher column, which costs almost nothing.
type policy struct {
	programs
	choices [][]kernel.Choice
	// stepCost is the mean number of instructions in a step.
	stepCost int
}

func newPolicy(phases int) *policy { return &policy{choices: make([][]kernel.Choice, phases)} }

func (p *policy) setSteps(steps programs) {
	p.programs = steps
	for _, step := range steps {
		p.stepCost += step.Instructions
	}
	p.stepCost /= len(steps)
}

func (e *Engine) Policy(weights [][]uint8) (engine.Policy, error) {
	p, limits := newPolicy(len(e.game.Phases)), propnet.Limits{Context: context.Background(), Memory: e.memory}
	steps, err := e.compile(limits, e.stepJobs(limits, p, weights))
	if err != nil {
		return nil, err
	}
	p.setSteps(steps)
	return p, nil
}

func (e *Engine) stepJobs(limits propnet.Limits, p *policy, weights [][]uint8) (jobs []job) {
	for phase := range p.choices {
		jobs = append(jobs, job{fmt.Sprint("step in phase ", phase), func() (*lanes.Kernel, lanes.Plane, error) {
			step, err := e.game.Step(limits, phase, weights)
			if err != nil {
				return nil, 0, err
			}
			p.choices[phase] = step.Choices
			return step.Kernel, step.End, nil
		}})
	}
	return jobs
}
