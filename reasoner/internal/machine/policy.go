package machine

import (
	"context"
	"fmt"
	"slices"

	"throng/internal/engine"
	"throng/reasoner/internal/budget"
	"throng/reasoner/internal/kernel"
	"throng/reasoner/internal/lanes"
	"throng/reasoner/internal/propnet"
)

// policy holds a step for each phase.
type policy struct {
	programs
	// steps describes the programs, and has let go of their kernels.
	steps []kernel.Step
	// stepCost is the mean number of instructions in a step.
	stepCost int
	// reaches has the facts that each step writes. If a step has guards and Work is a plain copy, spoilt marks the chunks that are written without one.
	reaches [][]reach
	spoilt  []bool
}

// maxSlowdown is how many uniform steps a decisive one may cost.
const maxSlowdown = 3

func newPolicy(phases int) *policy {
	return &policy{programs: make(programs, phases), steps: make([]kernel.Step, phases), reaches: make([][]reach, phases)}
}

// measure sets stepCost and spoilt, once the steps are compiled.
func (e *Engine) measure(p *policy) {
	for _, step := range p.programs {
		p.stepCost += step.Instructions
	}
	p.stepCost /= len(p.programs)
	if e.game.Recoded() || !slices.ContainsFunc(p.steps, func(s kernel.Step) bool { return s.Guarded }) {
		return
	}
	p.spoilt = make([]bool, wordsFor(len(e.game.Net.Facts)))
	for _, r := range slices.Concat(p.reaches...) {
		for _, chunk := range r.chunks {
			p.spoilt[chunk] = p.spoilt[chunk] || r.guard == lanes.Ones
		}
	}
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
	p.place(e.backend)
	if e.measure(p); !e.affords(ctx, p) || !e.decisive.CompareAndSwap(nil, p) {
		p.Close()
	}
	return e.decisive.Load() != nil
}

// affords asks more of a large game, whose playouts are most of a search: its dearer steps must be repaid by fewer.
func (e *Engine) affords(ctx context.Context, decisive *policy) bool {
	if decisive.stepCost+stepOverhead > maxSlowdown*(e.uniform.stepCost+stepOverhead) {
		return false
	}
	if !e.game.Large {
		return true
	}
	b := e.NewBatch(0).(*batch)
	b.Watch(ctx)
	b.Load(slices.Repeat([]engine.State{e.Initial()}, b.Lanes()))
	cost := func(p *policy) int64 { return b.playAll(&request{policy: p, repeat: 1}).Steps * int64(p.stepCost) }
	return cost(decisive) <= cost(e.uniform) && b.err == nil
}

func (e *Engine) stepJobs(p *policy, decisive bool) (jobs []job) {
	for phase := range p.steps {
		jobs = append(jobs, job{fmt.Sprint("step in phase ", phase), &p.programs[phase], func(limits budget.Limits) (*lanes.Kernel, lanes.Plane, error) {
			step, err := e.game.Step(limits, phase, decisive)
			if err != nil {
				return nil, 0, err
			}
			p.steps[phase], p.reaches[phase] = *step, e.reachOf(step.Kernel, e.game.Work)
			p.steps[phase].Kernel = nil
			return step.Kernel, step.End, nil
		}})
	}
	return jobs
}
