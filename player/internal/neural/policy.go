package neural

import "math/rand/v2"

// Policy is a net with many inputs, of which few are on, and many outputs, of which few are
// wanted. Package hidden gives it what a role knows, and asks about the legal moves.
type Policy struct {
	// The table has a row for each input, and then one for each output.
	table
	inputs int
}

// policyHidden counts the units between its inputs and its outputs.
const policyHidden = 128

// PolicyRowBytes is what a Policy takes for each input and output.
const PolicyRowBytes = 4 * policyHidden

// Pass is what a Policy has made of some inputs.
type Pass struct {
	sums   row
	inputs []change
}

// Feed starts a pass from the inputs that are on, of which there must be one.
func (p *Policy) Feed(pass *Pass, inputs []uint16) {
	if pass.inputs = pass.inputs[:0]; pass.sums == nil {
		pass.sums = make(row, policyHidden)
	}
	for _, input := range inputs {
		pass.inputs = append(pass.inputs, change(input)<<1)
	}
	shift(pass.sums, p.row(int(inputs[0])), p.all, pass.inputs[1:])
}

// Output returns one of a pass's outputs.
func (p *Policy) Output(pass *Pass, i int) float32 {
	return output(pass.sums, p.row(p.inputs+i))
}

// Clone returns a copy that does not learn.
func (p *Policy) Clone() *Policy { return &Policy{p.clone(), p.inputs} }

// PolicyLearner changes a Policy by Adam. A step leaves out the rows without a gradient.
type PolicyLearner struct {
	Policy
	gradient, mean, square table
	// delta is the gradient of the sums of the pass in hand.
	delta row
	// pending marks the rows that have a gradient, and used those that have ever had one.
	pending, used []bool
}

// The first weights of inputs are at most firstWeight in size. Adam's first steps would be too long without firstSquare.
const firstWeight, firstSquare = 0.15, 0.1

// NewPolicyLearner returns a net whose outputs are all 0.
func NewPolicyLearner(inputs, outputs int, random *rand.Rand) *PolicyLearner {
	count := inputs + outputs
	weights := newTable(count, policyHidden)
	for i := range inputs * policyHidden {
		weights.all[i] = firstWeight * (2*random.Float32() - 1)
	}
	return &PolicyLearner{
		Policy: Policy{weights, inputs}, gradient: weights.blank(), mean: weights.blank(), square: weights.blank(),
		delta: make(row, policyHidden), pending: make([]bool, count), used: make([]bool, count),
	}
}

// Raise adds to the gradient of one of a pass's outputs. Finish must follow before another pass is raised.
func (l *PolicyLearner) Raise(pass *Pass, i int, amount float32) {
	r := l.inputs + i
	backpropagate(l.delta, l.gradient.row(r), pass.sums, l.row(r), amount)
	l.pending[r] = true
}

// Finish takes the gradients of a pass back to its inputs.
func (l *PolicyLearner) Finish(pass *Pass) {
	spread(l.delta, l.gradient.all, pass.inputs)
	clear(l.delta)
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
				l.square.row(r)[i] = firstSquare
			}
		}
		adamStep(l.row(r), l.gradient.row(r), l.mean.row(r), l.square.row(r), rate)
		l.pending[r], l.used[r] = false, true
	}
}

// Average moves the weights of a clone a part of the way towards the learner's.
func (l *PolicyLearner) Average(into *Policy, part float32) {
	for r, used := range l.used {
		if used {
			moveTowards(into.row(r), l.row(r), part)
		}
	}
}
