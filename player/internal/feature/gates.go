package feature

import (
	"slices"

	"throng/internal/circuit"
)

// gates adds to a network's nodes. Constants fold here, and equal gates are merged when they are compiled.
type gates struct{ nodes [][]circuit.Wire }

func (g *gates) and(wires ...circuit.Wire) circuit.Wire {
	wires = slices.DeleteFunc(slices.Clone(wires), func(w circuit.Wire) bool { return w == circuit.True })
	switch {
	case slices.Contains(wires, circuit.False):
		return circuit.False
	case len(wires) == 0:
		return circuit.True
	case len(wires) == 1:
		return wires[0]
	}
	g.nodes = append(g.nodes, wires)
	return circuit.WireOf(len(g.nodes) - 1)
}

func (g *gates) or(wires ...circuit.Wire) circuit.Wire {
	inverses := make([]circuit.Wire, len(wires))
	for i, w := range wires {
		inverses[i] = w.Not()
	}
	return g.and(inverses...).Not()
}

// A tally says whether at least one of some wires is true, and at least two.
type tally struct{ one, two circuit.Wire }

func (g *gates) count(t tally, w circuit.Wire) tally {
	return tally{g.or(t.one, w), g.or(t.two, g.and(t.one, w))}
}

// supposing returns a function that gives a wire as it would be if these facts and moves, or their inverses, were true.
func (g *gates) supposing(wires []circuit.Wire) func(circuit.Wire) circuit.Wire {
	constants := map[circuit.Wire]circuit.Wire{}
	for _, w := range wires {
		constants[w&^1] = circuit.True ^ w&1
	}
	return g.replacing(func(leaf circuit.Wire) circuit.Wire {
		if constant, supposed := constants[leaf]; supposed {
			return constant
		}
		return leaf
	})
}

// replacing returns a function that gives a wire as it would be if each fact and move were replaced.
func (g *gates) replacing(replace func(leaf circuit.Wire) circuit.Wire) func(circuit.Wire) circuit.Wire {
	images := map[int]circuit.Wire{0: circuit.False}
	var image func(circuit.Wire) circuit.Wire
	image = func(w circuit.Wire) circuit.Wire {
		n := w.Node()
		if _, done := images[n]; !done && len(g.nodes[n]) == 0 {
			images[n] = replace(circuit.WireOf(n))
		} else if !done {
			inputs := slices.Clone(g.nodes[n])
			for i := 0; i < len(inputs) && (i == 0 || inputs[i-1] != circuit.False); i++ {
				inputs[i] = image(inputs[i])
			}
			if images[n] = circuit.WireOf(n); !slices.Equal(inputs, g.nodes[n]) {
				images[n] = g.and(inputs...)
			}
		}
		return images[n] ^ w&1
	}
	return image
}

// completing is given wanted wires, each with the conditions on which it is, and adds to them. It returns, for
// facts and moves or their inverses, a wire that says that only this one is missing along some path to
// a wanted wire. It takes one pass backwards, as a gradient does.
func (g *gates) completing(paths map[circuit.Wire][]circuit.Wire) map[circuit.Wire]circuit.Wire {
	found := map[circuit.Wire]circuit.Wire{}
	for w := circuit.WireOf(len(g.nodes)) - 1; w > circuit.True; w-- {
		if paths[w] == nil {
			continue
		}
		wanted, inputs := g.or(paths[w]...), g.nodes[w.Node()]
		switch {
		case len(inputs) == 0:
			found[w] = wanted
		case w.Inverted():
			for _, input := range inputs {
				paths[input.Not()] = append(paths[input.Not()], wanted)
			}
		default:
			after := slices.Repeat([]circuit.Wire{circuit.True}, len(inputs))
			for i := len(inputs) - 1; i > 0; i-- {
				after[i-1] = g.and(inputs[i], after[i])
			}
			for i, input := range inputs {
				paths[input] = append(paths[input], g.and(wanted, after[i]))
				wanted = g.and(wanted, input)
			}
		}
	}
	return found
}

// relaxing returns a function that gives a wire as it would be if each wire in images were
// replaced by its image. Its inverse is not, unless that has an image too.
func (g *gates) relaxing(images map[circuit.Wire]circuit.Wire) func(circuit.Wire) circuit.Wire {
	var image func(circuit.Wire) circuit.Wire
	image = func(w circuit.Wire) circuit.Wire {
		if _, done := images[w]; !done {
			inputs := slices.Clone(g.nodes[w.Node()])
			for i, input := range inputs {
				inputs[i] = image(input^w&1) ^ w&1
			}
			if images[w] = w; !slices.Equal(inputs, g.nodes[w.Node()]) {
				images[w] = g.and(inputs...) ^ w&1
			}
		}
		return images[w]
	}
	return image
}

// size counts the nodes that some wires need.
func (g *gates) size(wires ...circuit.Wire) int {
	return len(slices.DeleteFunc(circuit.Support(g.nodes, wires), func(needed bool) bool { return !needed }))
}
