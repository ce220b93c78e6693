package feature

import (
	"cmp"
	"maps"
	"slices"

	"throng/internal/circuit"
	"throng/internal/term"
)

// A square has a coordinate on each of two axes.
type square [2]term.Term

// A grid is a board with the coordinates of each axis in order. That is a guess, and may run either way.
type grid struct {
	axes    [2][]term.Term
	squares []square
}

// newGrid takes two coordinates to be next to each other if many of their squares meet in small gates.
func (d *designer) newGrid(squares []square) *grid {
	g, named := &grid{squares: squares}, d.squaresNamed(squares)
	smallest := make([]int, len(squares)*len(squares))
	var places []int
	for _, leaves := range d.needs() {
		for i := 0; i < len(leaves) && len(leaves) <= maxMeeting; i++ {
			if place, known := named[leaves[i]]; known {
				places = append(places, place)
			}
		}
		for _, i := range places {
			for _, j := range places {
				smallest[i*len(squares)+j] = min(cmp.Or(smallest[i*len(squares)+j], maxMeeting), len(leaves))
			}
		}
		places = places[:0]
	}
	for axis := range g.axes {
		closeness := map[[2]term.Term]int{}
		for pair, size := range smallest {
			if a, b := squares[pair/len(squares)][axis], squares[pair%len(squares)][axis]; size > 0 && a < b {
				closeness[[2]term.Term{a, b}] += maxMeeting * maxMeeting / (size * size)
			}
		}
		g.axes[axis] = chain(closeness)
	}
	return g
}

// squaresNamed returns the place of the square that each fact and move names last, by its node.
func (d *designer) squaresNamed(squares []square) map[int32]int {
	named, places := map[int32]int{}, map[square]int{}
	for i, s := range squares {
		places[s] = i
	}
	note := func(w circuit.Wire, words []term.Term) {
		for at := 0; at+1 < len(words); at++ {
			if place, known := places[square(words[at:])]; known {
				named[int32(w.Node())] = place
			}
		}
	}
	for _, fact := range d.network.Facts {
		note(fact.Now, symbols(fact.Term)[1:])
		note(fact.Now, d.coordinates[fact.Now])
	}
	for _, role := range d.network.Roles {
		for _, move := range role.Moves {
			note(move.Does, symbols(move.Term)[1:])
		}
	}
	return named
}

// chain joins the closest ends of runs, and returns the longest run that this makes.
func chain(closeness map[[2]term.Term]int) (longest []term.Term) {
	runs := map[term.Term][]term.Term{}
	endingIn := func(end term.Term) []term.Term {
		run, joined := runs[end]
		if !joined {
			return []term.Term{end}
		} else if run = slices.Clone(run); run[0] == end {
			slices.Reverse(run)
		}
		return run
	}
	for _, pair := range slices.SortedFunc(maps.Keys(closeness), func(a, b [2]term.Term) int {
		return cmp.Or(cmp.Compare(closeness[b], closeness[a]), slices.Compare(a[:], b[:]))
	}) {
		left, right := endingIn(pair[0]), endingIn(pair[1])
		if left[len(left)-1] != pair[0] || right[len(right)-1] != pair[1] || slices.Contains(left, pair[1]) {
			continue
		}
		slices.Reverse(right)
		run := append(left, right...)
		for _, coordinate := range run {
			runs[coordinate] = run
		}
		if len(run) > len(longest) {
			longest = run
		}
	}
	return longest
}

// neighbours lists those of each square, by their places in squares, given the steps that lead to them or back.
func (g *grid) neighbours(steps [][2]int) [][]int {
	places, found := map[[2]int]int{}, make([][]int, len(g.squares))
	for i, s := range g.squares {
		at := [2]int{slices.Index(g.axes[0], s[0]), slices.Index(g.axes[1], s[1])}
		if min(at[0], at[1]) < 0 {
			continue
		}
		for _, step := range steps {
			for _, sign := range []int{1, -1} {
				if j, there := places[[2]int{at[0] + sign*step[0], at[1] + sign*step[1]}]; there {
					found[i], found[j] = append(found[i], j), append(found[j], i)
				}
			}
		}
		places[at] = i
	}
	return found
}
