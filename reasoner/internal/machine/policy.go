package machine

import (
	"context"
	"fmt"
	"slices"

	"throng/reasoner/internal/budget"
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
	// guarded marks the steps that are cheaper while no lane is far into its game.
	guarded []bool
}

// maxSlowdown is how many uniform steps a decisive one may cost.
const maxSlowdown = 3

func newPolicy(phases int) *policy {
	return &policy{programs: make(programs, phases), choices: make([][]kernel.Choice, phases), guarded: make([]bool, phases)}
}

// measure sets stepCost, once the steps are compiled.
func (p *policy) measure() {
	for _, step := range p.programs {
		p.stepCost += step.Instructions
	}
	p.stepCost /= len(p.programs)
}

func (e *Engine) PrepareDecisive(ctx context.Context) bool {
	if e.decisive.Load() != nil {
		return true
	}
	if !slices.ContainsFunc(e.game.Phases, func(p *propnet.Phase) bool { return p.Mover(e.game.Net) >= 0 }) {
		return false
	}
	p := newPolicy(len(e.game.Phases))
	if _, err := e.compile(ctx, e.stepJobs(p, true)); err != nil {
		return false // uniform playouts will do
	}
	if p.measure(); p.stepCost > maxSlowdown*e.uniform.stepCost || !e.decisive.CompareAndSwap(nil, p) {
		p.Close()
	}
	return e.decisive.Load() != nil
}

func (e *Engine) stepJobs(p *policy, decisive bool) (jobs []job) {
	for phase := range p.choices {
		jobs = append(jobs, job{fmt.Sprint("step in phase ", phase), &p.programs[phase], func(limits budget.Limits) (*lanes.Kernel, lanes.Plane, error) {
			step, err := e.game.Step(limits, phase, decisive)
			if err != nil {
				return nil, 0, err
			}
			p.choices[phase], p.guarded[phase] = step.Choices, step.Guarded
			return step.Kernel, step.End, nil
		}})
	}
	return jobs
}
