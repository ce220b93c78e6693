package neural

import (
	"slices"

	"throng/internal/engine"
)

// An accumulator applies a Net on one goroutine. It keeps the hidden sums of a pivot, which is near the states that it values.
type accumulator struct {
	net             *Net
	sums, childSums []int16
	pivot, next     engine.State
	differences     differences
	outputs         []float32
}

// reset takes up a net. It must be called again when that has been rounded anew.
func (a *accumulator) reset(net *Net) {
	if len(a.sums) != net.width {
		a.sums, a.childSums = make([]int16, net.width), make([]int16, net.width)
	}
	a.net, a.pivot = net, append(a.pivot[:0], net.inputs.Initial...)
	copy(a.sums, net.fixedRow(net.biasRow()))
}

// pivotOn readies it for some states, which follow one another in children. What
// most of them have, as three of them vote, is added only once.
func (a *accumulator) pivotOn(children []uint64) {
	words := len(a.pivot)
	middle, last := children[len(children)/words/2*words:], children[len(children)-words:]
	next := slices.Grow(a.next[:0], words)[:words]
	for i, first := range children[:words] {
		next[i] = first&middle[i] | last[i]&(first|middle[i])
	}
	a.differences.list(a.pivot, next)
	shiftFixed(a.sums, a.sums, a.net.fixed, a.differences.changes)
	a.pivot, a.next = next, a.pivot
}

// logits returns a role's for some of those states. They are good until the next call.
func (a *accumulator) logits(children []uint64, mover, role int) []float32 {
	n, inverse := a.net, false
	if own := n.learnt[mover][0]; n.opposed() {
		role, inverse = own, !n.teams.Allied(role, own)
	}
	logits := a.list(children, 1)
	outputsFixed(logits, a.sums, n.fixedRow(n.headRow(mover, role)), n.fixed, &a.differences)
	for i := 0; inverse && i < len(logits); i++ {
		logits[i] = -logits[i]
	}
	return logits
}

// list notes how the children differ from the pivot, and returns room for some outputs of each.
func (a *accumulator) list(children []uint64, heads int) []float32 {
	a.differences.list(a.pivot, children)
	count := heads * (len(a.differences.bounds) - 1)
	a.outputs = slices.Grow(a.outputs[:0], count+7)
	return a.outputs[:count]
}

// unchanged lists one state, which is the pivot.
var unchanged = differences{bounds: []uint32{0, 0}}

// evaluate sets the players' values for some of those states, one after another.
func (a *accumulator) evaluate(values []float32, children []uint64, mover int) {
	learnt := a.net.learnt[mover]
	if len(learnt) > 1 {
		a.evaluateEach(values, children, mover)
		return
	}
	shares := a.logits(children, mover, learnt[0])
	shareEach(shares)
	a.net.setValues(values, learnt[0], shares)
}

// setValues sets every player's value for some states from one player's, who is alone or is opposed.
func (s *shape) setValues(values []float32, known int, shares []float32) {
	for _, role := range s.players {
		var base, sign float32 = 0, 1
		if !s.teams.Allied(role, known) {
			base, sign = 1, -1
		}
		for i, share := range shares {
			values[i*s.roles+role] = base + sign*share
		}
	}
}

// evaluateEach is for several heads, which share a state's sums.
func (a *accumulator) evaluateEach(values []float32, children []uint64, mover int) {
	n, learnt := a.net, a.net.learnt[mover]
	shares := a.list(children, len(learnt))
	count := len(shares) / len(learnt)
	for i := range count {
		shiftFixed(a.childSums, a.sums, n.fixed, a.differences.of(i))
		for seat, role := range learnt {
			outputsFixed(shares[seat*count+i:], a.childSums, n.fixedRow(n.headRow(mover, role)), n.fixed, &unchanged)
		}
	}
	shareEach(shares)
	for seat, role := range learnt {
		for i, share := range shares[seat*count:][:count] {
			values[i*n.roles+role] = share
		}
	}
}
