package kernel

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"testing"

	"throng/internal/circuit"
	"throng/reasoner/internal/lanes"
	"throng/reasoner/internal/propnet"
)

// bench runs a kernel whose inputs are random, and reads single lanes of it.
type bench struct {
	arithmetic
	planes lanes.Plane
	memory []uint64
}

func newBench() *bench {
	return &bench{arithmetic: arithmetic{lanes.NewKernel(ample, 0)}, planes: lanes.FirstPlane}
}

func (b *bench) input() (lanes.Bit, lanes.Plane) {
	b.planes++
	return b.Read(b.planes - 1), b.planes - 1
}

func (b *bench) output(bits []lanes.Bit) (planes []lanes.Plane) {
	for _, bit := range bits {
		b.Write(b.planes, bit)
		planes, b.planes = append(planes, b.planes), b.planes+1
	}
	return planes
}

func (b *bench) run(t *testing.T, random *rand.Rand) {
	program, err := lanes.Portable.Compile(b.Kernel, b.planes)
	if err != nil {
		t.Fatal(err)
	}
	b.memory = lanes.Portable.NewMemory(program.Planes)
	for i := int(lanes.FirstPlane) * lanes.Portable.Words; i < len(b.memory); i++ {
		b.memory[i] = random.Uint64()
	}
	program.Run(b.memory)
}

func (b *bench) at(p lanes.Plane, lane int) bool {
	return b.memory[int(p)*lanes.Portable.Words+lane/64]>>(lane%64)&1 == 1
}

// rankOf is what below must make of these random bits, lowest first.
func rankOf(total, random, bits int) int {
	x := total / 2
	for i := range bits {
		if random>>i&1 == 1 {
			x = -1 - x
		}
		x = (total + x) / 2
	}
	return x
}

func TestEveryRankIsWithinOneOutcomeOfItsShare(t *testing.T) {
	const bits = 13
	for total := 1; total <= 300; total++ {
		counts := make([]int, total)
		for random := range 1 << bits {
			counts[rankOf(total, random, bits)]++
		}
		for rank, count := range counts {
			if excess := count*total - 1<<bits; max(excess, -excess) >= total {
				t.Fatalf("rank %d of %d comes up %d times in %d", rank, total, count, 1<<bits)
			}
		}
	}
}

// randomLegality returns a graph whose first inputs are facts, with a wire for each
// move. Conjunctions extend one another, as those along a line of a board do.
func randomLegality(t *testing.T, random *rand.Rand, facts, moreInputs, moves int) (*propnet.Graph, []circuit.Wire) {
	graph := propnet.NewGraph(ample, 1+facts+moreInputs, 0)
	made := []circuit.Wire{circuit.True}
	fact := func() circuit.Wire { return circuit.WireOf(1+random.IntN(facts)) ^ circuit.Wire(random.IntN(2)) }
	for range 2 * moves {
		old := made[random.IntN(len(made))]
		if random.IntN(4) == 0 {
			old = old.Not()
		}
		made = append(made, graph.And(old, fact()))
	}
	legal, guard := made[1+moves:], made[random.IntN(2)]
	for i := range legal {
		legal[i] = graph.And(legal[i], guard)
	}
	return graph, legal
}

// holds evaluates a wire the obvious way.
func holds(graph *propnet.Graph, w circuit.Wire, input func(node int) bool) bool {
	if w.Node() < graph.Inputs() {
		return (w.Node() > 0 && input(w.Node())) != w.Inverted()
	}
	return slices.ContainsFunc(graph.Nodes[w.Node()], func(in circuit.Wire) bool { return !holds(graph, in, input) }) == w.Inverted()
}

func TestChooserPicksTheMoveAtTheRandomRank(t *testing.T) {
	const facts = 7
	merged, grouped := 0, 0
	for seed := range uint64(120) {
		random, b := rand.New(rand.NewPCG(seed, 0)), newBench()
		moves := 2 + random.IntN([]int{3, 12, 90}[seed%3])
		grid := randomGrid(random, moves)
		graph, legal := randomLegality(t, random, facts, len(grid.Rows), moves)
		c := chooser{arithmetic: b.arithmetic, Grid: grid, census: plainCensus(grid, legal)}
		if p := newProducts(graph, legal, nil); seed%2 == 1 && len(grid.Rows) > 1 {
			c.census = p.factoredCensus(graph, grid, p.wires(graph, slices.Clone), 1+facts)
		}
		var planes [1 + facts]lanes.Plane
		for i := range planes {
			_, planes[i] = b.input()
		}
		c.bit = newLowering(b.Kernel, graph, func(node int) lanes.Bit {
			if node > facts {
				return c.rows[node-1-facts]
			}
			return b.Read(planes[node])
		}).bit
		enabled, enabledPlane := b.input()
		var fraction []lanes.Plane
		c.choose(b.And(enabled, b.nonzero(c.total())), func() lanes.Bit {
			bit, plane := b.input()
			fraction = append(fraction, plane)
			return bit
		})
		terms := 0
		for _, row := range c.census.rows {
			terms += len(row.terms)
		}
		if merged += moves - terms; 1<<len(fraction) < terms<<12 {
			t.Fatalf("seed %d: %d random bits are too few for a total of %d", seed, len(fraction), terms)
		}
		rows, columns := b.output(c.rows), b.output(c.columns)
		b.run(t, random)

		place := func(column int) int { return column }
		if groups := c.census.groups; groups != nil {
			grouped += grid.Columns - len(groups)
			place = func(column int) int { return slices.Index(slices.Concat(groups...), column) }
		}
		for lane := range 64 * lanes.Portable.Words {
			var tickets [][2]int
			for move, w := range legal {
				if holds(graph, w, func(node int) bool { return b.at(planes[node], lane) }) {
					tickets = append(tickets, [2]int{grid.rowOf[move], grid.columnOf[move]})
				}
			}
			slices.SortFunc(tickets, func(a, b [2]int) int { return cmp.Or(a[0]-b[0], place(a[1])-place(b[1])) })
			want, u := [2]int{-1, -1}, 0
			for i, plane := range fraction {
				if b.at(plane, lane) {
					u |= 1 << i
				}
			}
			if len(tickets) > 0 && b.at(enabledPlane, lane) {
				want = tickets[rankOf(len(tickets), u, len(fraction))]
			}
			for axis, planes := range [][]lanes.Plane{rows, columns} {
				for i, plane := range planes {
					if b.at(plane, lane) != (i == want[axis]) {
						t.Fatalf("seed %d, lane %d: line %d of axis %d is wrong; want the move at %v", seed, lane, i, axis, want)
					}
				}
			}
		}
	}
	if merged < 100 || grouped < 20 {
		t.Errorf("only %d moves shared a term, and %d columns a group", merged, grouped)
	}
}

// randomGrid has ragged rows with gaps.
func randomGrid(random *rand.Rand, moves int) *Grid {
	columns := 1 + random.IntN(moves)
	cells := random.Perm(columns * (moves/columns + 1 + random.IntN(2)))
	rowOf := numbered(ample.Meter(1), moves, func(m int) int { return cells[m] / columns })
	return newGrid(rowOf, numbered(ample.Meter(1), moves, func(m int) int { return cells[m] % columns }))
}
