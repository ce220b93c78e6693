package neural

import (
	"math/rand/v2"
	"slices"
)

// Policy is a net with many inputs, of which few are on, and many outputs, of which few are
// wanted. Package hidden gives it what a role knows, and asks about the legal moves.
type Policy struct {
	// rows has one for each input, and then one for each output.
	rows   []policyRow
	inputs int
}

// PolicyRowBytes is what a Policy takes for each input and output.
const PolicyRowBytes = 4 * policyHidden

// Pass is what a Policy has made of some inputs.
type Pass struct {
	sums   *policyRow // allocated alone, which aligns it for the vector code
	inputs []change
}

// Feed starts a pass from the inputs that are on, of which there must be one.
func (p *Policy) Feed(pass *Pass, inputs []uint16) {
	if pass.inputs = pass.inputs[:0]; pass.sums == nil {
		pass.sums = new(policyRow)
	}
	for _, input := range inputs {
		pass.inputs = append(pass.inputs, change(input)<<1)
	}
	shift(pass.sums, &p.rows[inputs[0]], p.rows, pass.inputs[1:])
}

// Output returns one of a pass's outputs.
func (p *Policy) Output(pass *Pass, i int) float32 {
	return output(pass.sums, &p.rows[p.inputs+i], nil, nil)
}

// Clone returns a copy that does not learn.
func (p *Policy) Clone() *Policy { return &Policy{slices.Clone(p.rows), p.inputs} }

// PolicyLearner changes a Policy by Adam. A step leaves out the rows without a gradient.
type PolicyLearner struct {
	Policy
	gradient, mean, square []policyRow
	// delta is the gradient of the sums of the pass in hand.
	delta *policyRow
	// pending marks the rows that have a gradient, and used those that have ever had one.
	pending, used []bool
}

// The first weights of inputs are at most firstWeight in size. Adam's first steps would be too long without firstSquare.
const firstWeight, firstSquare = 0.15, 0.1

// NewPolicyLearner returns a net whose outputs are all 0.
func NewPolicyLearner(inputs, outputs int, random *rand.Rand) *PolicyLearner {
	count := inputs + outputs
	l := &PolicyLearner{
		Policy:   Policy{make([]policyRow, count), inputs},
		gradient: make([]policyRow, count), mean: make([]policyRow, count), square: make([]policyRow, count),
		delta: new(policyRow), pending: make([]bool, count), used: make([]bool, count),
	}
	for r := range inputs {
		for i := range policyHidden {
			l.rows[r][i] = firstWeight * (2*random.Float32() - 1)
		}
	}
	return l
}

// Raise adds to the gradient of one of a pass's outputs. Finish must follow before another pass is raised.
func (l *PolicyLearner) Raise(pass *Pass, i int, amount float32) {
	r := l.inputs + i
	backpropagate(l.delta, &l.gradient[r], pass.sums, &l.rows[r], amount)
	l.pending[r] = true
}

// Finish takes the gradients of a pass back to its inputs.
func (l *PolicyLearner) Finish(pass *Pass) {
	spread(l.delta, l.gradient, pass.inputs)
	*l.delta = policyRow{}
	for _, input := range pass.inputs {
		l.pending[input>>1] = true
	}
}

// Step follows the gradients that have been added since the last.
func (l *PolicyLearner) Step(rate float32) {
	for r, pending := range l.pending {
		if !pending {
			continue
		}
		if !l.used[r] {
			for i := range policyHidden {
				l.square[r][i] = firstSquare
			}
		}
		adamStep(l.rows[r:r+1], l.gradient[r:], l.mean[r:], l.square[r:], rate)
		l.pending[r], l.used[r] = false, true
	}
}

// Average moves the weights of a clone a part of the way towards the learner's.
func (l *PolicyLearner) Average(into *Policy, part float32) {
	for r, used := range l.used {
		if used {
			to := &into.rows[r]
			for i, weight := range &l.rows[r] {
				to[i] += part * (weight - to[i])
			}
		}
	}
}
