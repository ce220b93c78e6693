package kernel

import (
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

// compile returns a function that runs the kernel on the bench's memory.
func (b *bench) compile(t *testing.T) (run func()) {
	program, err := lanes.Portable.Compile(b.Kernel, b.planes)
	if err != nil {
		t.Fatal(err)
	}
	b.memory = lanes.Portable.NewMemory(program.Planes)
	return func() { program.Run(b.memory) }
}

var benchLanes = 64 * lanes.Portable.Words

func (b *bench) plane(p lanes.Plane) []uint64 {
	return b.memory[int(p)*lanes.Portable.Words:][:lanes.Portable.Words]
}

// number returns an input that never passes most.
func (b *bench) number(most int) (n number, planes []lanes.Plane) {
	for range width(most) {
		bit, plane := b.input()
		n.bits, planes = append(n.bits, bit), append(planes, plane)
	}
	return number{n.bits, most}, planes
}

// set gives each lane a number.
func (b *bench) set(planes []lanes.Plane, of func(lane int) int) {
	for lane := range benchLanes {
		value := of(lane)
		for i, p := range planes {
			word := &b.plane(p)[lane/64]
			*word = *word&^(1<<(lane%64)) | uint64(value>>i&1)<<(lane%64)
		}
	}
}

func (b *bench) get(planes []lanes.Plane, lane int) (value int) {
	for i, p := range planes {
		if b.at(p, lane) {
			value |= 1 << i
		}
	}
	return value
}

func (b *bench) at(p lanes.Plane, lane int) bool {
	return b.plane(p)[lane/64]>>(lane%64)&1 == 1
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

// someRivals makes two cliques of the first facts, which atMostOne holds a state to.
var someRivals = map[int][]circuit.Wire{1: {4, 6}, 2: {2, 6}, 3: {2, 4}, 4: {10}, 5: {8}}

func atMostOne(state int) int {
	first, second := state&7, state&24
	return state&^31 | first&-first | second&-second
}

// addPieces gives each line of a grid a condition on those facts, as if a piece moved from a column to a row.
func addPieces(random *rand.Rand, graph *propnet.Graph, g *Grid, legal []circuit.Wire) {
	const a, b, c, d, e = 2, 4, 6, 8, 10
	free := graph.And(a^1, b^1)
	for _, row := range g.Rows {
		target := []circuit.Wire{free, free, graph.Or(a, b), c, circuit.True}[random.IntN(5)]
		for _, cell := range row {
			if legal[cell.Move] = target; random.IntN(4) == 0 {
				legal[cell.Move] = []circuit.Wire{a, c, graph.Or(b, c), graph.Or(c, graph.And(free, 12)), 14}[random.IntN(5)]
			}
			legal[cell.Move] = graph.And(legal[cell.Move], []circuit.Wire{d, e, 12}[cell.Column%3])
		}
	}
}

func TestEachRankChoosesALegalMoveOfItsOwn(t *testing.T) {
	const facts = 7
	merged, grouped, told, joined := 0, 0, 0, 0
	for seed := range uint64(240) {
		random, b := rand.New(rand.NewPCG(seed, 0)), newBench()
		moves := 2 + random.IntN([]int{3, 12, 90}[seed%3])
		grid := randomGrid(random, moves)
		graph, legal := randomLegality(t, random, facts, len(grid.Rows), moves)
		if seed >= 120 {
			addPieces(random, graph, grid, legal)
		}
		p := newProducts(graph, legal, someRivals)
		c := chooser{arithmetic: b.arithmetic, Grid: grid, census: plainCensus(graph, grid, legal, p)}
		if seed%2 == 1 && len(grid.Rows) > 1 {
			c.census = p.factoredCensus(graph, grid, p.groupColumns(grid, facts*int(seed/2%2)), p.wires(graph, slices.Clone), 1+facts)
		}
		state, statePlanes := b.number(1<<facts - 1)
		c.bit = newLowering(b.Kernel, graph, func(node int) lanes.Bit {
			if node > facts {
				return c.rows[node-1-facts]
			}
			return state.bits[node-1]
		}).bit
		enabled, enabledPlane := b.input()
		rank, rankPlanes := b.number(c.total().most - 1)
		c.choose(enabled, rank)
		merged, joined = merged+moves-c.total().most, joined+len(grid.Rows)-len(c.census.leaves)
		tells := map[int][]circuit.Wire{}
		for _, group := range c.census.groups {
			grouped, told = grouped+len(group.columns)-1, told+len(group.tells)
			for i, tell := range group.tells {
				tells[group.columns[i]] = tell
			}
		}
		total, rows, columns := b.output(c.total().bits), b.output(c.rows), b.output(c.columns)
		run := b.compile(t)

		for range 12 {
			facts, unchosen := atMostOne(random.IntN(1<<facts)), map[[2]int]bool{}
			fails := func(w circuit.Wire) bool {
				return !holds(graph, w, func(node int) bool { return facts>>(node-1)&1 == 1 })
			}
			for move, w := range legal {
				if !fails(w) {
					unchosen[[2]int{grid.rowOf[move], grid.columnOf[move]}] = true
				}
			}
			count := len(unchosen)
			b.set(statePlanes, func(int) int { return facts })
			b.set(rankPlanes, func(lane int) int { return lane })
			b.set([]lanes.Plane{enabledPlane}, func(lane int) int { return min(max(count-lane, 0), 1) })
			if run(); b.get(total, 0) != count {
				t.Fatalf("seed %d: counted %d moves of %d", seed, b.get(total, 0), count)
			}
			for lane := range count + 8 {
				var marked []int
				for axis, planes := range [][]lanes.Plane{rows, columns} {
					for i, plane := range planes {
						if b.at(plane, lane) && (axis == 0 || !slices.ContainsFunc(tells[i], fails)) {
							marked = append(marked, i)
						}
					}
				}
				if lane < count && len(marked) == 2 && unchosen[[2]int(marked)] {
					delete(unchosen, [2]int(marked))
				} else if lane < count || marked != nil {
					t.Fatalf("seed %d: rank %d of %d marks the lines %v", seed, lane, count, marked)
				}
			}
		}
	}
	if merged < 100 || grouped < 20 || told < 10 || joined < 20 {
		t.Errorf("only %d moves shared a term, %d columns a group and %d rows a leaf, and %d had tells", merged, grouped, joined, told)
	}
}

// randomGrid has ragged rows with gaps.
func randomGrid(random *rand.Rand, moves int) *Grid {
	columns := 1 + random.IntN(moves)
	cells := random.Perm(columns * (moves/columns + 1 + random.IntN(2)))
	rowOf := numbered(ample.Meter(1), moves, func(m int) int { return cells[m] / columns })
	return newGrid(rowOf, numbered(ample.Meter(1), moves, func(m int) int { return cells[m] % columns }))
}
