package feature

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"throng/internal/circuit"
	"throng/internal/term"
)

const (
	// A board is searched for connections if it has this many squares.
	minGridSquares, maxGridSquares = 16, 400
	// crossingOneIn is how rarely a game may end by a crossing of one kind of stone.
	crossingOneIn = 8
)

// neighbourhoods lists the steps between squares that touch: of a king, on either slant of hexagons, and along the axes.
var neighbourhoods = [][][2]int{{{0, 1}, {1, 0}, {1, 1}, {1, -1}}, {{0, 1}, {1, 0}, {1, 1}}, {{0, 1}, {1, 0}, {1, -1}}, {{0, 1}, {1, 0}}}

// A layer has a wire for each square of a grid.
type layer []circuit.Wire

// A side is the squares that have one coordinate.
type side struct {
	axis       int
	coordinate term.Term
}

func (s side) has(at square) bool { return at[s.axis] == s.coordinate }

// connections applies where the game ends once a chain of stones crosses the board, however the rules say that. For each
// of the two sides it has an input for each free square on which a stone would be joined to it.
func (d *designer) connections(ctx context.Context) (families []family) {
	kinds, squares := d.stones()
	if len(squares) < minGridSquares || len(squares) > maxGridSquares {
		return nil
	}
	g, free := d.newGrid(squares), slices.Repeat(layer{circuit.True}, len(squares))
	for _, kind := range kinds {
		for i, stone := range kind {
			free[i] = d.and(free[i], stone.wire.Not())
		}
	}
	limit := len(d.nodes) + d.spare
	for _, kind := range kinds {
		for axis, line := range g.axes {
			if len(line) < 2 || len(d.nodes) > limit || ctx.Err() != nil {
				continue
			}
			first, last := side{axis, line[0]}, side{axis, line[len(line)-1]}
			if f, found := d.crossing(g, kind, first, last); found {
				families = append(families, f.joins(first, free), f.joins(last, free))
			}
		}
	}
	if len(d.nodes) > limit {
		return nil
	}
	return families
}

// crossing returns the flood by which some stones end games when they join two sides.
func (d *designer) crossing(g *grid, stones family, first, last side) (f flood, found bool) {
	defer d.forget(len(d.nodes))
	for _, steps := range neighbourhoods {
		if f = (flood{d.gates, g, g.neighbours(steps), stones}); d.endsGames(f.crosses(first, last)) {
			return f, true
		}
	}
	return f, false
}

// stones returns the classes of facts that have two coordinates and are never taken away, each with one for every square.
func (d *designer) stones() (kinds []family, squares []square) {
	classes := map[string]map[square]input{}
	for _, fact := range d.facts {
		if at := d.coordinates[fact.wire]; len(at) == 2 && !d.of(fact.wire).isLost() {
			if classes[fact.class] == nil {
				classes[fact.class] = map[square]input{}
			}
			classes[fact.class][square(at)] = fact
		}
	}
	for _, class := range slices.Sorted(maps.Keys(classes)) {
		own := slices.SortedFunc(maps.Keys(classes[class]), func(a, b square) int { return slices.Compare(a[:], b[:]) })
		if len(own) > len(squares) {
			kinds, squares = nil, own
		}
		if slices.Equal(own, squares) {
			var kind family
			for _, s := range squares {
				kind = append(kind, classes[class][s])
			}
			kinds = append(kinds, kind)
		}
	}
	return kinds, squares
}

// endsGames reports whether a wire holds in the samples only at ends of games, and at many.
func (d *designer) endsGames(w circuit.Wire) bool {
	holds, ends := d.of(w), d.of(d.network.Terminal)
	return holds.and(ends) == holds && crossingOneIn*holds.count() > ends.count()
}

// A flood spreads from a side over one kind of stone. Gates have no loops, so it stops after some rounds, and misses a very winding chain.
type flood struct {
	*gates
	*grid
	touching [][]int
	stones   family
}

// beside marks the squares of a side, and those that touch one in a layer.
func (f flood) beside(from side, l layer) (next layer) {
	for i, others := range f.touching {
		wires := layer{circuit.False}
		if from.has(f.squares[i]) {
			wires[0] = circuit.True
		}
		for _, j := range others {
			wires = append(wires, l[j])
		}
		next = append(next, f.or(wires...))
	}
	return next
}

func (f flood) crosses(from, to side) circuit.Wire {
	joined := make(layer, len(f.stones))
	for range 2 * len(f.axes[from.axis]) {
		for i, w := range f.beside(from, joined) {
			joined[i] = f.and(w, f.stones[i].wire)
		}
	}
	var arrived layer
	for i, s := range f.squares {
		if to.has(s) {
			arrived = append(arrived, joined[i])
		}
	}
	return f.or(arrived...)
}

// joins counts a stone as joined also if either of two free squares would join it, since one move cannot stop both.
func (f flood) joins(from side, free layer) (inputs family) {
	joined, joining := make(layer, len(free)), make(layer, len(free))
	for range 1 + len(f.axes[from.axis]) {
		near := f.beside(from, joined)
		for i := range joining {
			joining[i] = f.and(near[i], free[i])
		}
		for i, others := range f.touching {
			var ways tally
			for _, j := range others {
				ways = f.count(ways, joining[j])
			}
			joined[i] = f.and(f.stones[i].wire, f.or(near[i], ways.two))
		}
	}
	kind := fmt.Sprint("?joins", from.axis)
	for i, stone := range f.stones {
		if !from.has(f.squares[i]) {
			inputs = append(inputs, input{term.New(kind, from.coordinate, stone.name), joining[i], fmt.Sprint(kind, " ", from.coordinate, " ", stone.class)})
		}
	}
	return inputs
}
