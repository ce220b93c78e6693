package propnet

import (
	"bytes"
	"slices"

	"throng/internal/circuit"
	"throng/reasoner/internal/budget"
)

// Phase holds what is certain at every step whose number leaves one remainder,
// such as whose turn it is and which moves cannot be legal.
type Phase struct {
	// can marks the wires that may be true.
	can []bool
}

// Can reports whether a wire of the network may be true in this phase.
func (p *Phase) Can(w Wire) bool { return p.can[w] }

// Simplify returns the wire's value if it is certain, and else the wire.
func (p *Phase) Simplify(w Wire) Wire {
	switch {
	case !p.can[w]:
		return circuit.False
	case !p.can[w.Not()]:
		return circuit.True
	}
	return w
}

const maxPeriod = 12

// Phases returns the phases that play passes through in turn, from the initial
// state on, and facts whose values are certain in each and tell them all apart.
func Phases(limits budget.Limits, net *circuit.Network) (phases []*Phase, clock []int, err error) {
	meter := limits.Meter(1)
	if period := guessPeriod(meter, net); period > 1 {
		phases = analyse(meter, net, period)
		readings := make([][]byte, period)
		for i, fact := range net.Facts {
			if slices.ContainsFunc(phases, func(p *Phase) bool { return p.Simplify(fact.Now).Node() != 0 }) {
				continue
			}
			clock = append(clock, i)
			for k, p := range phases {
				readings[k] = append(readings[k], byte(p.Simplify(fact.Now)))
			}
		}
		if slices.SortFunc(readings, bytes.Compare); len(slices.CompactFunc(readings, bytes.Equal)) == period {
			return phases, clock, meter.Err()
		}
	}
	phases = analyse(meter, net, 1)
	return phases, nil, meter.Err()
}

// guessPeriod follows the first steps with each wire true, false or unknown,
// and looks for facts that stay known and repeat.
func guessPeriod(meter *budget.Meter, net *circuit.Network) int {
	const steps = 3 * maxPeriod
	can := make([]bool, 2*len(net.Nodes))
	can[circuit.True] = true
	history, known := make([]uint64, len(net.Facts)), make([]bool, len(net.Facts))
	next := make([][2]bool, len(net.Facts))
	for i, fact := range net.Facts {
		next[i], known[i] = [2]bool{fact.Initial, !fact.Initial}, true
	}
	var gates []int
	evaluate := func() {
		for _, n := range gates {
			all, notAll := true, false
			for _, w := range net.Nodes[n] {
				all, notAll = all && can[w], notAll || can[w.Not()]
			}
			can[2*n], can[2*n+1] = all, notAll
		}
	}
	for step := range steps {
		for i, fact := range net.Facts {
			can[fact.Now], can[fact.Now.Not()] = next[i][0], next[i][1]
			if known[i] = known[i] && next[i][0] != next[i][1]; next[i][0] {
				history[i] |= 1 << step
			}
		}
		if !slices.Contains(known, true) || !meter.Work(len(known)+len(gates)) {
			return 1
		}
		if step%3 == 0 {
			gates = gatesBehind(net, known, gates[:0])
		}
		evaluate()
		for _, role := range net.Roles {
			choices := 0
			for _, move := range role.Moves {
				if can[move.Legal] {
					choices++
				}
			}
			for _, move := range role.Moves {
				can[move.Does], can[move.Does.Not()] = can[move.Legal], !can[move.Legal] || choices > 1
			}
		}
		evaluate()
		for i, fact := range net.Facts {
			next[i] = [2]bool{can[fact.Next], can[fact.Next.Not()]}
		}
	}
	period := 1
	for i, values := range history {
		for longer := period; known[i] && longer <= maxPeriod; longer += period {
			if values>>longer == values&(1<<(steps-longer)-1) {
				period = longer
				break
			}
		}
	}
	return period
}

// gatesBehind lists the gates that these facts' later values rest on, or all gates if they rest on a move.
func gatesBehind(net *circuit.Network, facts []bool, gates []int) []int {
	var todo []Wire
	for i, fact := range net.Facts {
		if facts[i] {
			todo = append(todo, fact.Now)
		}
	}
	needed, first, all := make([]bool, len(net.Nodes)), firstGate(net), false
	for len(todo) > 0 && !all {
		n := todo[len(todo)-1].Node()
		if todo = todo[:len(todo)-1]; n > 0 && !needed[n] {
			if needed[n], todo = true, append(todo, net.Nodes[n]...); n <= len(net.Facts) {
				todo = append(todo, net.Facts[n-1].Next)
			}
			all = n > len(net.Facts) && n < first
		}
	}
	for n := first; n < len(needed); n++ {
		if all || needed[n] {
			gates = append(gates, n)
		}
	}
	return gates
}

// analyse finds the values that each wire can take in each phase. Whatever the
// period, its answers hold in every reachable state. Each wire is visited once
// a phase.
func analyse(meter *budget.Meter, net *circuit.Network, period int) []*Phase {
	a := newAnalysis(meter, net, period)
	for k, idle := 0, 0; idle < period && a.Err() == nil; k = (k + 1) % period {
		if idle++; len(a.phases[k].todo) > 0 {
			a.propagate(a.phases[k], a.phases[(k+1)%period])
			idle = 0
		}
	}
	phases := make([]*Phase, period)
	for k, state := range a.phases {
		phases[k] = &state.Phase
	}
	return phases
}

// newAnalysis has the initial state to propagate in the first phase.
func newAnalysis(meter *budget.Meter, net *circuit.Network, period int) *analysis {
	a := &analysis{Meter: meter, net: net, first: make([]int32, len(net.Nodes)+1)}
	a.eachLink(func(from Wire, _ link) { a.first[from.Node()]++ })
	for n := range net.Nodes {
		a.first[n+1] += a.first[n]
	}
	a.links = make([]link, a.first[len(net.Nodes)])
	a.eachLink(func(from Wire, l link) {
		a.first[from.Node()]--
		a.links[a.first[from.Node()]] = l | link(from&1)
	})
	for range period {
		state := phaseState{Phase: Phase{make([]bool, 2*len(net.Nodes))}, trueInputs: make([]int32, len(net.Nodes)), choices: make([][]Wire, len(net.Roles))}
		a.phases = append(a.phases, &state)
		state.allow(circuit.True)
	}
	for _, fact := range net.Facts {
		if fact.Initial {
			a.phases[0].allow(fact.Now)
		} else {
			a.phases[0].allow(fact.Now.Not())
		}
	}
	return a
}

// link is a node that a wire feeds: a gate, the fact whose next value it is, or
// the move whose legality it is. The low bit says that the wire is inverted.
type link = Wire

type analysis struct {
	*budget.Meter
	net *circuit.Network
	// links[first[n]:first[n+1]] are fed by node n.
	first  []int32
	links  []link
	phases []*phaseState
}

type phaseState struct {
	Phase
	trueInputs []int32
	choices    [][]Wire
	todo       []Wire
}

func (p *phaseState) allow(w Wire) {
	if !p.can[w] {
		p.can[w], p.todo = true, append(p.todo, w)
	}
}

func (a *analysis) eachLink(visit func(from Wire, to link)) {
	for n, inputs := range a.net.Nodes {
		for _, w := range inputs {
			visit(w, circuit.WireOf(n))
		}
	}
	for _, fact := range a.net.Facts {
		visit(fact.Next, fact.Now)
	}
	for _, role := range a.net.Roles {
		for _, move := range role.Moves {
			visit(move.Legal, move.Does)
		}
	}
}

func (a *analysis) propagate(p, next *phaseState) {
	for len(p.todo) > 0 && a.Work(1) {
		w := p.todo[len(p.todo)-1]
		p.todo = p.todo[:len(p.todo)-1]
		for _, l := range a.links[a.first[w.Node()]:a.first[w.Node()+1]] {
			// The value that reaches the node, as a wire of that node.
			value, n := l^w&1, l.Node()
			switch {
			case n <= len(a.net.Facts):
				next.allow(value)
			case value.Inverted():
				p.allow(value)
			case len(a.net.Nodes[n]) == 0:
				a.allowMove(p, value)
			default:
				if p.trueInputs[n]++; int(p.trueInputs[n]) == len(a.net.Nodes[n]) {
					p.allow(value)
				}
			}
		}
	}
}

// allowMove notes that a move can be legal. Once a role has two, either can go unplayed.
func (a *analysis) allowMove(p *phaseState, move Wire) {
	role := slices.IndexFunc(a.net.Roles, func(r circuit.Role) bool { return len(r.Moves) > 0 && move <= r.Moves[len(r.Moves)-1].Does })
	p.allow(move)
	if p.choices[role] = append(p.choices[role], move); len(p.choices[role]) > 1 {
		p.allow(p.choices[role][0].Not())
		p.allow(move.Not())
	}
}
