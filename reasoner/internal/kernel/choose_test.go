package kernel

import (
	"math/rand/v2"
	"testing"

	"throng/reasoner/internal/lanes"
)

// bench runs a kernel whose inputs are random, and reads single lanes of it.
type bench struct {
	arithmetic
	planes lanes.Plane
	memory []uint64
}

func newBench() *bench {
	return &bench{arithmetic: arithmetic{lanes.NewKernel(0)}, planes: lanes.FirstPlane}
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

func TestChooserPicksTheMoveAtTheRandomRank(t *testing.T) {
	for seed := range uint64(60) {
		random, b := rand.New(rand.NewPCG(seed, 0)), newBench()
		moves := 2 + random.IntN([]int{3, 12, 90}[seed%3])
		grid := randomGrid(random, moves)
		legal := make([]lanes.Plane, moves)
		for m := range moves {
			_, legal[m] = b.input()
		}
		c := chooser{arithmetic: b.arithmetic, Grid: grid, legal: func(m int) lanes.Bit { return b.Read(legal[m]) }}
		enabled, enabledPlane := b.input()
		var fraction []lanes.Plane
		c.choose(b.And(enabled, b.nonzero(c.total())), func() lanes.Bit {
			bit, plane := b.input()
			fraction = append(fraction, plane)
			return bit
		})
		if 1<<len(fraction) < moves<<12 {
			t.Fatalf("%d random bits are too few for a total of %d", len(fraction), moves)
		}
		rows, columns := b.output(c.rows), b.output(c.columns)
		b.run(t, random)

		for lane := range 64 * lanes.Portable.Words {
			var tickets [][2]int
			for row := range grid.Rows {
				for column := range grid.Columns {
					for _, cell := range grid.Rows[row] {
						if cell.Column == column && b.at(legal[cell.Move], lane) {
							tickets = append(tickets, [2]int{row, column})
						}
					}
				}
			}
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
}

// randomGrid has ragged rows with gaps.
func randomGrid(random *rand.Rand, moves int) *Grid {
	columns := 1 + random.IntN(moves)
	cells := random.Perm(columns * (moves/columns + 1 + random.IntN(2)))
	rowOf := numbered(moves, func(m int) [2]string { return [2]string{string(rune(cells[m] / columns))} })
	return newGrid(rowOf, numbered(moves, func(m int) [2]string { return [2]string{string(rune(cells[m] % columns))} }))
}
