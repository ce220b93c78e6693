package kernel

import (
	"errors"
	"slices"

	"throng/internal/circuit"
	"throng/internal/engine"
	"throng/reasoner/internal/lanes"
	"throng/reasoner/internal/propnet"
)

// Step is the kernel for one ply of a playout in one phase. In the Running
// lanes it ends the game, or chooses a joint move and updates Work. Other lanes
// keep every fact that their goals depend on, so that they can be scored later.
type Step struct {
	Kernel  *lanes.Kernel
	Choices []Choice
	// End is the first plane that the step leaves free.
	End lanes.Plane
}

// Choice tells which move a role made in the last step.
type Choice struct {
	// Moves lists what the role can play in this phase, as the grid numbers them.
	Moves []engine.Move
	// Grid is nil unless there are several. The chosen row is marked in the
	// planes from Marks on, unless there is but one, and then the chosen column.
	Grid  *Grid
	Marks lanes.Plane
}

var errShortSighted = errors.New("the game is too large to look a move ahead in")

// Step builds a phase's kernel, which chooses among all legal moves or the decisive ones.
func (g *Game) Step(limits propnet.Limits, phase int, decisive bool) (*Step, error) {
	now, then := g.Phases[phase], g.Phases[(phase+1)%len(g.Phases)]
	step := &Step{Kernel: lanes.NewKernel(g.Random), Choices: make([]Choice, len(g.Net.Roles)), End: g.End}
	wires := g.endings(limits, phase)
	endings := len(wires)
	for i, role := range g.Net.Roles {
		for m, move := range role.Moves {
			if now.Can(move.Does) {
				step.Choices[i].Moves, wires = append(step.Choices[i].Moves, engine.Move(m)), append(wires, move.Legal)
			}
		}
	}
	// A fact that is certain in the next phase is not read there, and needs no update.
	var updated []int
	for i, fact := range g.Net.Facts {
		if n := fact.Now.Node(); g.scored[n] || g.relevant[n] && then.Simplify(fact.Now) == fact.Now {
			updated, wires = append(updated, i), append(wires, fact.Next)
		}
	}
	graph := propnet.Extract(limits, g.Net, now, wires)
	graph.Outputs = slices.Replace(graph.Outputs, 0, endings, graph.Or(graph.Outputs[:endings]...))
	if decisive && !graph.Decisive(g.Net, now, byRole(graph.Outputs[1:], step.Choices)) {
		return nil, errShortSighted
	}
	if graph = graph.Optimise(); graph.Err() != nil {
		return nil, graph.Err()
	}
	graph, computed, signals := g.arrange(limits, graph, step.Choices)
	graph.Outputs = nil
	computed.eachWire(func(w *circuit.Wire) { graph.Outputs = append(graph.Outputs, *w) })
	if graph = graph.Share(); graph.Err() != nil {
		return nil, graph.Err()
	}
	shared := graph.Outputs
	computed.eachWire(func(w *circuit.Wire) { *w, shared = shared[0], shared[1:] })

	k, choosers := arithmetic{step.Kernel}, make([]*chooser, len(step.Choices))
	l := newLowering(step.Kernel, graph, func(node int) lanes.Bit {
		if node <= len(g.Net.Facts) {
			return k.Read(g.Work + lanes.Plane(node-1))
		}
		return signals[node].in(choosers)
	})
	for i, census := range computed.censuses {
		choosers[i] = &chooser{arithmetic: k, Grid: step.Choices[i].Grid, census: census, bit: l.bit}
	}
	moving := g.decide(step, choosers, func() lanes.Bit { return l.bit(computed.terminal) })
	idle := k.SupposeFalse(moving)
	for i, fact := range updated {
		plane, before := g.Work+lanes.Plane(fact), now.Simplify(g.Net.Facts[fact].Now)
		if !g.scored[g.Net.Facts[fact].Now.Node()] {
			k.Write(plane, l.bit(computed.nexts[i]))
		} else if computed.nexts[i] != before {
			k.Write(plane, k.hold(idle, moving, k.Read(plane), l.bit(computed.nexts[i]), before == circuit.False))
		}
	}
	return step, nil
}

// byRole splits the leading wires, which are one for each move of the choices.
func byRole(wires []circuit.Wire, choices []Choice) (split [][]circuit.Wire) {
	for _, choice := range choices {
		split, wires = append(split, wires[:len(choice.Moves)]), wires[len(choice.Moves):]
	}
	return split
}

// decide ends the games that are over and chooses the moves of the rest, whose lanes it returns.
func (g *Game) decide(step *Step, choosers []*chooser, terminal func() lanes.Bit) lanes.Bit {
	k := arithmetic{step.Kernel}
	able := k.Read(g.Halting).Not()
	for _, c := range choosers {
		able = k.And(able, k.nonzero(c.total()))
	}
	open := k.And(k.Read(g.Running), terminal().Not())
	moving := k.And(open, able)
	k.Write(g.Running, moving)
	k.Write(g.Unfinished, k.Or(k.Read(g.Unfinished), k.And(open, able.Not())))
	for i, c := range choosers {
		if c.Grid == nil {
			continue
		}
		c.choose(moving, k.Random)
		marks := c.columns
		if len(c.rows) > 1 {
			marks = append(c.rows, marks...)
		}
		step.Choices[i].Marks = step.End
		for _, mark := range marks {
			k.Write(step.End, mark)
			step.End++
		}
	}
	return moving
}

// hold returns next in the moving lanes and old in the others. Most facts stay
// as they are when no move is chosen, and then this costs nothing.
func (k arithmetic) hold(idle *lanes.Suppose, moving, old, next lanes.Bit, falseIfMoving bool) lanes.Bit {
	switch idle.Value(next) {
	case old:
		return next
	case lanes.False:
	default:
		next = k.And(moving, next)
	}
	if !falseIfMoving {
		old = k.And(moving.Not(), old)
	}
	return k.Or(next, old)
}
