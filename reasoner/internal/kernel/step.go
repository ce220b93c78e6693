package kernel

import (
	"errors"
	"slices"

	"throng/internal/circuit"
	"throng/internal/engine"
	"throng/reasoner/internal/budget"
	"throng/reasoner/internal/lanes"
	"throng/reasoner/internal/propnet"
)

// Step is the kernel for one ply of a playout in one phase. In the Running
// lanes it ends the game, or chooses a joint move and updates Work. Other lanes
// keep every fact that their goals depend on, so that they can be scored later.
type Step struct {
	Kernel  *lanes.Kernel
	Choices []Choice
	// MarksHaveFacts says that the choices cannot be read without the state before the step.
	MarksHaveFacts bool
	// End is the first plane that the step leaves free.
	End lanes.Plane
	// Guarded says that much of it is skipped as long as no lane is far into its game.
	Guarded bool
}

// Choice tells which move a role made in the last step.
type Choice struct {
	// Moves lists what the role can play in this phase, as the grid numbers them.
	Moves []engine.Move
	// Grid is nil unless there are several. Then each of its lines has a mark.
	Grid          *Grid
	Rows, Columns []Mark
}

// A Mark shows the lanes that chose a line: those of the plane in which none of
// the products held before the step. Their wires name planes of Work by their facts.
type Mark struct {
	Plane  lanes.Plane
	Unless [][]circuit.Wire
}

var errNoLookahead = errors.New("the game is too large to look a move ahead in")

// stepWires is what a step computes. The wires are first the network's, and
// then follow the step's graph from pass to pass.
type stepWires struct {
	// endings lists ways for the game to be over, until terminal joins them.
	endings  []circuit.Wire
	terminal circuit.Wire
	// legal has a wire for each move of each role's Choice, until censuses replace them.
	legal [][]circuit.Wire
	// wins has a wire for each of those too, if the role is to take a move that wins.
	wins     [][]circuit.Wire
	censuses []census
	updates  []update
}

// update is a fact that a step writes.
type update struct {
	fact int
	next circuit.Wire
}

func (s *stepWires) each(visit func(*circuit.Wire)) {
	visit(&s.terminal)
	for _, list := range slices.Concat([][]circuit.Wire{s.endings}, s.legal, s.wins) {
		for i := range list {
			visit(&list[i])
		}
	}
	for i := range s.censuses {
		s.censuses[i].eachWire(visit)
	}
	for i := range s.updates {
		visit(&s.updates[i].next)
	}
}

// Step builds a phase's kernel, which chooses among all legal moves or the decisive ones.
func (g *Game) Step(limits budget.Limits, phase int, decisive bool) (*Step, error) {
	now := g.Phases[phase]
	wires, choices := g.wiresOf(limits, phase)
	outputs := propnet.Outputs(wires.each)
	graph := outputs.Follow(propnet.Extract(limits, g.Net, now, outputs.List()))
	wires.terminal, wires.endings = graph.Or(wires.endings...), nil
	wires.updates = g.code.encode(graph, wires.updates)
	g.dropUnchanged(graph, wires)
	if wires.wins = make([][]circuit.Wire, len(choices)); decisive && !g.findWins(graph, now, wires) {
		return nil, errNoLookahead
	}
	if graph = outputs.Through(graph, (*propnet.Graph).Optimise); graph.Err() != nil {
		return nil, graph.Err()
	}
	graph = outputs.Through(graph, func(graph *propnet.Graph) *propnet.Graph { return graph.AssumeRivals(g.Rivals) })
	if graph.Err() != nil {
		return nil, graph.Err()
	}
	graph, signals := g.arrange(limits, graph, wires, choices)
	if graph.Err() != nil {
		return nil, graph.Err()
	}
	if graph = outputs.Through(outputs.Through(outputs.Through(graph, g.code.decode), (*propnet.Graph).Finish), g.exposeGuards); graph.Err() != nil {
		return nil, graph.Err()
	}
	step := &Step{Kernel: lanes.NewKernel(limits, g.Random), Choices: choices, End: g.End}
	g.lowerStep(step, now, graph, wires, signals)
	return step, nil
}

// wiresOf lists what a phase's step needs of the network, and the moves to choose from.
func (g *Game) wiresOf(limits budget.Limits, phase int) (*stepWires, []Choice) {
	now, then := g.Phases[phase], g.Phases[(phase+1)%len(g.Phases)]
	wires := &stepWires{endings: g.endings(limits, phase), legal: make([][]circuit.Wire, len(g.Net.Roles))}
	choices := make([]Choice, len(g.Net.Roles))
	for i, role := range g.Net.Roles {
		for m, move := range role.Moves {
			if now.Can(move.Does) {
				choices[i].Moves, wires.legal[i] = append(choices[i].Moves, engine.Move(m)), append(wires.legal[i], move.Legal)
			}
		}
	}
	// A fact that is certain in the next phase is not read there, and needs no update.
	for i, fact := range g.Net.Facts {
		if n := fact.Now.Node(); g.scored[n] || g.relevant[n] && then.Simplify(fact.Now) == fact.Now {
			wires.updates = append(wires.updates, update{i, fact.Next})
		}
	}
	return wires, choices
}

// lowerStep writes the kernel of a step's finished graph.
func (g *Game) lowerStep(step *Step, now *propnet.Phase, graph *propnet.Graph, wires *stepWires, signals map[int]signal) {
	l, choosers := newLowering(step.Kernel, graph, nil), make([]*chooser, len(step.Choices))
	l.input = func(node int) lanes.Bit {
		if node <= len(g.Net.Facts) {
			return l.Read(g.Work + lanes.Plane(node-1))
		}
		return signals[node].in(choosers)
	}
	l.hurried = true
	// The blocks of updates gain more, and a step has only one kind.
	ending := findLazyEnding(graph, wires, len(g.Net.Facts), minLazy)
	lazy := ending != nil && g.planGuards(l, wires.updates) == nil
	if lazy {
		ending.write(l, g.Work, g.Running, &step.End)
	}
	k := arithmetic{l.Kernel}
	for i, census := range wires.censuses {
		choosers[i] = &chooser{arithmetic: k, Grid: step.Choices[i].Grid, census: census, bit: l.bit}
	}
	moving := g.decide(k, step, choosers, func() lanes.Bit { return l.bit(wires.terminal) })
	write := func(updates []update, moving lanes.Bit) { g.update(l, now, updates, moving) }
	plan := g.planGuards(l, wires.updates)
	if step.Guarded = plan != nil && !lazy; !step.Guarded {
		write(wires.updates, moving)
		return
	}
	// Only this kernel has the choosers' bits.
	for node := graph.Inputs() - len(signals); node < graph.Inputs(); node++ {
		l.bit(circuit.WireOf(node))
	}
	step.End = plan.writeBlocks(l, g.Work, step.End, moving, write)
}

// update writes facts of Work.
func (g *Game) update(l *lowering, now *propnet.Phase, updates []update, moving lanes.Bit) {
	k, idle := arithmetic{l.Kernel}, l.SupposeFalse(moving)
	for _, u := range updates {
		fact, plane := g.Net.Facts[u.fact].Now, g.Work+lanes.Plane(u.fact)
		if before := now.Simplify(fact); !g.scored[fact.Node()] {
			k.Write(plane, l.bit(u.next))
		} else if u.next != before {
			k.Write(plane, k.hold(idle, moving, k.Read(plane), l.bit(u.next), before == circuit.False))
		}
	}
}

// decide ends the games that are over and chooses the moves of the rest, whose lanes it returns.
func (g *Game) decide(k arithmetic, step *Step, choosers []*chooser, terminal func() lanes.Bit) lanes.Bit {
	able := k.Read(g.Halting).Not()
	for _, c := range choosers {
		able = k.And(able, k.nonzero(c.total()))
	}
	var moving lanes.Bit
	k.Aside(func() {
		open := k.And(k.Read(g.Running), terminal().Not())
		moving = k.And(open, able)
		k.Write(g.Running, moving)
		k.Write(g.Unfinished, k.Or(k.Read(g.Unfinished), k.And(open, able.Not())))
	})
	planes := map[lanes.Bit]lanes.Plane{moving: g.Running}
	for i, c := range choosers {
		if c.Grid == nil {
			continue
		}
		c.choose(moving, k.below(c.total(), k.Random))
		choice := &step.Choices[i]
		choice.Rows, choice.Columns = step.mark(k, c.rows, planes), step.mark(k, c.columns, planes)
		for _, group := range c.census.groups {
			for j, tell := range group.tells {
				choice.Columns[group.columns[j]].Unless, step.MarksHaveFacts = g.code.contrary(tell), true
			}
		}
	}
	return moving
}

// mark writes the bits that have no plane yet.
func (s *Step) mark(k arithmetic, bits []lanes.Bit, planes map[lanes.Bit]lanes.Plane) (marks []Mark) {
	for _, b := range bits {
		if planes[b] == 0 {
			planes[b], s.End = s.End, s.End+1
			k.Write(planes[b], b)
		}
		marks = append(marks, Mark{Plane: planes[b]})
	}
	return marks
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
