package matrix

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestJointsAreAllThereOrUseEveryMoveEqually(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	all := slices.Collect(slices.Chunk(AppendJoints([]int{9}, []int{2, 1, 3}, 6, random)[1:], 3))
	if slices.SortFunc(all, slices.Compare); len(slices.CompactFunc(all, slices.Equal)) != 6 {
		t.Errorf("got %v", all)
	}
	var uses [2][8]int
	for joint := range slices.Chunk(AppendJoints(nil, []int{8, 4}, 16, random), 2) {
		uses[0][joint[0]]++
		uses[1][joint[1]]++
	}
	if uses != [2][8]int{{2, 2, 2, 2, 2, 2, 2, 2}, {4, 4, 4, 4}} {
		t.Errorf("the moves are used %v times", uses)
	}
}

func TestSolve(t *testing.T) {
	for name, c := range map[string]struct {
		first  []float32
		chance int
		want   float32
	}{
		"matching pennies": {[]float32{1, 0, 0, 1}, -1, 0.5},
		"saddle point":     {[]float32{0.6, 0.3, 1, 0.9}, -1, 0.6},
		"against chance":   {[]float32{0.6, 0.3, 1, 0.9}, 1, 0.8},
	} {
		var values []float32
		for _, value := range c.first {
			values = append(values, value, 1-value)
		}
		var s Solver
		s.Solve([]int{2, 2}, AppendJoints(nil, []int{2, 2}, 4, nil), values, c.chance)
		if got := s.Expected(values, 0); max(got-c.want, c.want-got) > 0.02 || max(s.Worth[0]-c.want, c.want-s.Worth[0]) > 0.02 {
			t.Errorf("%s: got %g and %v, want %g", name, got, s.Worth, c.want)
		}
	}
}

func TestACrossChangesOneRolesMoveAtATime(t *testing.T) {
	counts, random := []int{9, 1, 4}, rand.New(rand.NewPCG(1, 2))
	tried := map[int]bool{}
	for range 20 {
		joints := slices.Collect(slices.Chunk(AppendCross([]int{7}, counts, 5, random)[1:], 3))
		centre, seen := joints[0], map[[3]int]bool{}
		for i, joint := range joints[1:] {
			role, want := 2*(i/5), slices.Clone(centre)
			want[role], tried[joint[0]] = joint[role], true
			if !slices.Equal(joint, want) || slices.Equal(joint, centre) || joint[role] >= counts[role] || seen[[3]int(joint)] {
				t.Fatalf("got %v", joints)
			}
			seen[[3]int(joint)] = true
		}
		if len(seen) != 5+3 {
			t.Fatalf("got %v", joints)
		}
	}
	if len(tried) != 9 {
		t.Errorf("only %v were tried", tried)
	}
}

func TestAMovedCrossKeepsEachRolesMoves(t *testing.T) {
	cross := []string{"a", "x", "n", "b", "x", "n", "c", "x", "n", "a", "y", "n"}
	MoveCross(cross, []string{"c", "x", "n"})
	if got := strings.Join(cross, ""); got != "cxnbxnaxncyn" {
		t.Errorf("got %s", got)
	}
}

func TestNeitherPlayerGainsByLeavingTheEquilibrium(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var z ZeroSum
	for range 3000 {
		// Few levels make many ties, which is where the simplex method can stall.
		rows, columns, levels := 1+random.IntN(1<<random.IntN(7)), 1+random.IntN(1<<random.IntN(6)), 2+random.IntN(1<<random.IntN(12))
		z.Payoffs = z.Payoffs[:0]
		for range rows * columns {
			z.Payoffs = append(z.Payoffs, float32(random.IntN(levels))/float32(levels-1))
		}
		value := z.Solve(rows, columns)
		worth, sums := make([]float32, rows+columns), [2]float32{}
		for at, payoff := range z.Payoffs {
			row, column := at/columns, rows+at%columns
			worth[row] += z.Strategies[column] * payoff
			worth[column] += z.Strategies[row] * (1 - payoff)
		}
		for move, probability := range z.Strategies {
			side := min(move/rows, 1)
			if sums[side] += probability; probability < 0 || worth[move] > [2]float32{value, 1 - value}[side]+1e-5 || math.Abs(float64(worth[move]-z.Worth[move])) > 1e-5 {
				t.Fatalf("%v in %d rows: %v is worth %g, but move %d gets %g", z.Payoffs, rows, z.Strategies, value, move, worth[move])
			}
		}
		if math.Abs(float64(sums[0]-1))+math.Abs(float64(sums[1]-1)) > 1e-5 {
			t.Fatalf("%v in %d rows: got %v", z.Payoffs, rows, z.Strategies)
		}
	}
}
