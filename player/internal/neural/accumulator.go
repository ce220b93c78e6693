package neural

import "throng/internal/engine"

// An accumulator applies a Net on one goroutine. It keeps the hidden sums of a pivot, which is near the states that it values.
type accumulator struct {
	net             *Net
	sums, childSums []int16
	pivot, next     engine.State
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
	a.next = a.next[:0]
	for i, first := range children[:words] {
		a.next = append(a.next, first&middle[i]|last[i]&(first|middle[i]))
	}
	shiftFixed(a.sums, a.sums, a.net.fixed, a.pivot, a.next)
	a.pivot, a.next = a.next, a.pivot
}

// logit returns a role's for one of those states.
func (a *accumulator) logit(child engine.State, mover, role int) float32 {
	n, sign := a.net, float32(1)
	if n.opposed && role != n.learnt[mover][0] {
		role, sign = n.opponent(role), -1
	}
	return sign * outputFixed(a.sums, n.fixedRow(n.headRow(mover, role)), n.fixed, a.pivot, child)
}

// evaluate sets the players' values for some of those states, one after another.
func (a *accumulator) evaluate(values []float32, children []uint64, mover int) {
	n, words := a.net, len(a.pivot)
	learnt, count := n.learnt[mover], len(children)/words
	if head := n.fixedRow(n.headRow(mover, learnt[0])); len(learnt) == 1 {
		for i := range count {
			values[i*n.roles+learnt[0]] = outputFixed(a.sums, head, n.fixed, a.pivot, children[i*words:])
		}
	}
	for i := 0; i < count && len(learnt) > 1; i++ {
		shiftFixed(a.childSums, a.sums, n.fixed, a.pivot, children[i*words:])
		for _, role := range learnt {
			values[i*n.roles+role] = outputFixed(a.childSums, n.fixedRow(n.headRow(mover, role)), n.fixed, nil, nil)
		}
	}
	// In a loop of their own, the CPU works on several of these at once.
	for _, role := range learnt {
		for at := 0; at < count*n.roles; at += n.roles {
			share := Share(values[at+role])
			if values[at+role] = share; n.opposed {
				values[at+n.opponent(role)] = 1 - share
			}
		}
	}
}
