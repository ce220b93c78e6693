package kernel

import (
	"context"
	"slices"

	"throng/internal/circuit"
	"throng/internal/term"
	"throng/reasoner/internal/budget"
	"throng/reasoner/internal/lanes"
	"throng/reasoner/internal/propnet"
)

// signal is something that a role's chooser tells the rules.
type signal struct {
	role int
	// line counts rows and then columns. Past those, the signal says that some move is legal.
	line int
}

func (s signal) in(choosers []*chooser) lanes.Bit {
	switch c := choosers[s.role]; {
	case s.line < len(c.Rows):
		return c.rows[s.line]
	case s.line < len(c.Rows)+c.Columns:
		return c.columns[s.line-len(c.Rows)]
	default:
		return c.nonzero(c.total())
	}
}

// arrangement is one role's part in arrange.
type arrangement struct {
	// cover is nil unless there are several moves.
	cover *cover
	// needs is nil if they have too many conditions, and factored also if their census is plain.
	needs, factored *products
	groups          []group
	firstSignal     int
}

// arrange picks each role's grid. It rewrites a step's graph to read the choosers'
// signals where it read moves, and puts censuses in place of the legal moves' wires.
// It returns the signal of each new input.
func (g *Game) arrange(limits budget.Limits, graph *propnet.Graph, wires *stepWires, choices []Choice) (*propnet.Graph, map[int]signal) {
	signals, roles, found := map[int]signal{}, make([]arrangement, len(choices)), findTests(graph)
	stuck := newStuck(graph)
	for role, legal := range wires.legal {
		a := &roles[role]
		if len(legal) < 2 {
			continue
		}
		terms := make([]term.Term, len(legal))
		for i, m := range choices[role].Moves {
			terms[i] = g.Net.Roles[role].Moves[m].Term
		}
		if a.needs = newProducts(graph, legal, g.Rivals); a.needs != nil {
			a.needs.narrow(wires.wins[role])
		}
		a.cover, a.factored = bestGrid(limits, terms, found.roles[role].tests, a.needs)
		if a.cover == nil {
			graph.Fail(context.Cause(limits.Context))
			return graph, nil
		}
		choices[role].Grid, a.firstSignal = a.cover.Grid, graph.Inputs()+len(signals)
		if a.factored != nil {
			a.groups = a.factored.groupColumns(a.cover.Grid, len(g.Net.Facts))
		}
		stuck.add(role, legal)
		for line := range a.cover.lines() + 1 {
			signals[a.firstSignal+line] = signal{role, line}
		}
	}
	r := &rewiring{
		Rewriter: graph.Rewrite(len(signals)), found: found, stuck: stuck, roles: roles, excluded: map[int][]circuit.Wire{},
		counted: circuit.Support(graph.Nodes, slices.Concat(slices.Concat(wires.legal, wires.wins)...)),
	}
	r.buildTests()
	propnet.Outputs(wires.each).Follow(r.Run(r.rebuild))
	for role, legal := range wires.legal {
		wires.censuses = append(wires.censuses, r.census(&roles[role], legal, wires.wins[role]))
	}
	wires.legal, wires.wins = nil, nil
	return r.Graph, signals
}

// rewiring copies a step's graph onto the choosers' signals.
type rewiring struct {
	*propnet.Rewriter
	found *tested
	stuck *stuck
	roles []arrangement
	// excluded holds the new inputs that stand for a gate's tests.
	excluded map[int][]circuit.Wire
	// counted marks what the choosers count, which therefore cannot rest on their counts.
	counted []bool
}

func (r *rewiring) buildTests() {
	old := r.found.graph
	// A test may borrow the conditions of a later one, so these come first.
	for node, needed := range circuit.Support(old.Nodes, slices.Concat(r.found.conditions...)) {
		if needed && node >= old.Inputs() && r.Work(1) {
			r.Set(circuit.WireOf(node), r.rebuild(node))
		}
	}
	var conditions []circuit.Wire
	for _, wires := range r.found.conditions {
		conditions = append(conditions, r.And(r.OfAll(wires)...))
	}
	for role, a := range r.roles {
		if a.cover == nil {
			for _, w := range old.Choices[role] {
				r.Set(w, circuit.True)
			}
			continue
		}
		for i, played := range a.cover.wires(newLineWires(r.Graph, a.firstSignal, a.cover.Grid, a.groups), conditions) {
			if node := r.found.roles[role].nodes[i]; node < old.Inputs() {
				r.Set(circuit.WireOf(node), played)
			} else {
				r.excluded[node] = append(r.excluded[node], played.Not())
			}
		}
	}
}

func (r *rewiring) rebuild(node int) circuit.Wire {
	rest, hasTests := r.found.rest[node]
	if !hasTests {
		rest = r.found.graph.Nodes[node]
	}
	inputs := r.excluded[node]
	var stuck []int
	if !r.counted[node] {
		stuck, rest = r.stuck.split(rest)
	}
	for _, role := range stuck {
		inputs = append(inputs, circuit.WireOf(r.roles[role].firstSignal+r.roles[role].cover.lines()).Not())
	}
	return r.And(append(inputs, r.OfAll(rest)...)...)
}

func (r *rewiring) census(a *arrangement, legal, wins []circuit.Wire) census {
	switch {
	case a.cover == nil:
		return census{rows: []rowCensus{{guard: circuit.True, terms: legal}}}
	case a.factored == nil:
		return narrowed(r.Graph, wins, func(conditions []circuit.Wire) census {
			allowed := slices.Clone(legal)
			for move, w := range conditions {
				allowed[move] = r.And(legal[move], w)
			}
			return plainCensus(r.Graph, a.cover.Grid, allowed, a.needs)
		})
	}
	atoms := a.factored.wires(r.Graph, r.OfAll)
	return narrowed(r.Graph, r.OfAll(a.factored.wins), func(conditions []circuit.Wire) census {
		return a.factored.factoredCensus(r.Graph, a.cover.Grid, a.groups, slices.Concat(atoms, conditions), a.firstSignal)
	})
}
