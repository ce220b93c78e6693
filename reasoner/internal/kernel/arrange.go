package kernel

import (
	"slices"

	"throng/internal/circuit"
	"throng/internal/term"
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

// moveAt places an input among a role's choices.
type moveAt struct{ role, move int }

// arrange picks each role's grid, and rewrites a step's graph to read the
// choosers' signals where it read moves. It returns the signal of each new input.
func (g *Game) arrange(graph *propnet.Graph, choices []Choice) (*propnet.Graph, map[int]signal) {
	places := map[int]moveAt{}
	for role, inputs := range graph.Choices {
		for move, w := range inputs {
			places[w.Node()] = moveAt{role, move}
		}
	}
	sets := moveSets(graph, places)
	signals, firstSignal := map[int]signal{}, make([]int, len(choices))
	// noneLegal holds the inputs of a gate that says that a role has no move.
	noneLegal, legal := make([][]circuit.Wire, len(choices)), graph.Outputs[1:]
	for role := range choices {
		c := &choices[role]
		own := legal[:len(c.Moves)]
		if legal = legal[len(own):]; len(own) < 2 {
			continue
		}
		terms := make([]term.Term, len(own))
		for i, m := range c.Moves {
			if terms[i] = g.Net.Roles[role].Moves[m].Term; own[i] != circuit.False {
				noneLegal[role] = append(noneLegal[role], own[i].Not())
			}
		}
		slices.Sort(noneLegal[role])
		noneLegal[role] = slices.Compact(noneLegal[role])
		c.Grid, firstSignal[role] = bestGrid(terms, sets[role]), graph.Inputs()+len(signals)
		for line := range len(c.Grid.Rows) + c.Grid.Columns + 1 {
			signals[firstSignal[role]+line] = signal{role, line}
		}
	}

	r := graph.Rewrite(len(signals))
	played := func(role int, set []int) circuit.Wire {
		return choices[role].Grid.wire(r.Graph, firstSignal[role], set)
	}
	for role, inputs := range graph.Choices {
		for move, w := range inputs {
			if len(inputs) > 1 {
				r.Set(w, played(role, []int{move}))
			} else {
				r.Set(w, circuit.True)
			}
		}
	}
	return r.Run(func(node int) circuit.Wire {
		var inputs []circuit.Wire
		rest, excluded := splitMoves(graph, node, places)
		for role, set := range excluded {
			if len(set) > 0 {
				inputs = append(inputs, played(role, set).Not())
			}
		}
		for role, none := range noneLegal {
			if len(none) > 1 && includes(rest, none) {
				rest = slices.DeleteFunc(rest, func(w circuit.Wire) bool { return includes(none, []circuit.Wire{w}) })
				grid := choices[role].Grid
				inputs = append(inputs, circuit.WireOf(firstSignal[role]+len(grid.Rows)+grid.Columns).Not())
			}
		}
		for _, w := range rest {
			inputs = append(inputs, r.Of(w))
		}
		return r.And(inputs...)
	}), signals
}

func includes(sorted, wanted []circuit.Wire) bool {
	return len(sorted) >= len(wanted) && !slices.ContainsFunc(wanted, func(w circuit.Wire) bool {
		_, found := slices.BinarySearch(sorted, w)
		return !found
	})
}

// splitMoves separates, by role, the moves that a gate requires not to be played from its other inputs.
func splitMoves(graph *propnet.Graph, node int, places map[int]moveAt) (rest []circuit.Wire, excluded [][]int) {
	for _, w := range graph.Nodes[node] {
		if w.Inverted() && w.Node() < graph.Inputs() {
			if at, isMove := places[w.Node()]; isMove && len(graph.Choices[at.role]) > 1 {
				if excluded == nil {
					excluded = make([][]int, len(graph.Choices))
				}
				excluded[at.role] = append(excluded[at.role], at.move)
				continue
			}
		}
		rest = append(rest, w)
	}
	return rest, excluded
}

// moveSets lists for each role the sets of moves that the graph tests for.
func moveSets(graph *propnet.Graph, places map[int]moveAt) [][][]int {
	sets, alone := make([][][]int, len(graph.Choices)), make([]bool, graph.Inputs())
	single := func(wires []circuit.Wire) {
		for _, w := range wires {
			if w.Node() < len(alone) && !alone[w.Node()] {
				alone[w.Node()] = true
				if at, isMove := places[w.Node()]; isMove {
					sets[at.role] = append(sets[at.role], []int{at.move})
				}
			}
		}
	}
	single(graph.Outputs)
	for node, live := range propnet.Support(graph.Nodes, graph.Outputs) {
		if live {
			rest, excluded := splitMoves(graph, node, places)
			single(rest)
			for role, set := range excluded {
				if len(set) > 0 {
					sets[role] = append(sets[role], set)
				}
			}
		}
	}
	return sets
}

// wire says that a move of the set was chosen, given the node of the first row's signal.
func (g *Grid) wire(graph *propnet.Graph, firstSignal int, set []int) circuit.Wire {
	row := func(i int) circuit.Wire { return circuit.WireOf(firstSignal + i) }
	column := func(i int) circuit.Wire { return row(len(g.Rows) + i) }
	c := g.cover(set)
	var sum, lines []circuit.Wire
	for _, i := range c.rows {
		sum = append(sum, row(i))
	}
	for _, i := range c.columns {
		sum = append(sum, column(i))
	}
	crossings := map[circuit.Wire][]circuit.Wire{}
	for _, move := range c.moves {
		line, crossing := column(g.columnOf[move]), row(g.rowOf[move])
		if c.byRow {
			line, crossing = crossing, line
		}
		if crossings[line] == nil {
			lines = append(lines, line)
		}
		crossings[line] = append(crossings[line], crossing)
	}
	for _, line := range lines {
		sum = append(sum, graph.And(line, graph.Or(crossings[line]...)))
	}
	return graph.Or(sum...)
}
