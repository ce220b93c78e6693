package machine

import (
	"context"
	"fmt"
	"slices"

	"throng/reasoner/internal/kernel"
	"throng/reasoner/internal/lanes"
	"throng/reasoner/internal/propnet"
)

// policy holds a step for each phase.
type policy struct {
	programs
	choices [][]kernel.Choice
	// stepCost is the mean number of instructions in a step.
	stepCost int
}

// mostSlowdown is how many uniform steps a decisive one may cost.
const mostSlowdown = 3

func newPolicy(phases int) *policy { return &policy{choices: make([][]kernel.Choice, phases)} }

func (p *policy) setSteps(steps programs) {
	p.programs = steps
	for _, step := range steps {
		p.stepCost += step.Instructions
	}
	p.stepCost /= len(steps)
}

func (e *Engine) PrepareDecisive(ctx context.Context) bool {
	if e.decisive.Load() != nil {
		return true
	}
	if !slices.ContainsFunc(e.game.Phases, func(p *propnet.Phase) bool { return p.Mover(e.game.Net) >= 0 }) {
		return false
	}
	p, limits := newPolicy(len(e.game.Phases)), propnet.Limits{Context: ctx, Memory: e.memory}
	steps, err := e.compile(limits, e.stepJobs(limits, p, true))
	if err != nil {
		return false // uniform playouts will do
	}
	if p.setSteps(steps); p.stepCost > mostSlowdown*e.uniform.stepCost || !e.decisive.CompareAndSwap(nil, p) {
		p.Close()
	}
	return e.decisive.Load() != nil
}

func (e *Engine) stepJobs(limits propnet.Limits, p *policy, decisive bool) (jobs []job) {
	for phase := range p.choices {
		jobs = append(jobs, job{fmt.Sprint("step in phase ", phase), func() (*lanes.Kernel, lanes.Plane, error) {
			step, err := e.game.Step(limits, phase, decisive)
			if err != nil {
				return nil, 0, err
			}
			p.choices[phase] = step.Choices
			return step.Kernel, step.End, nil
		}})
	}
	return jobs
}
