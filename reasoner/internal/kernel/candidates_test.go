package kernel

import (
	"fmt"
	"strings"
	"testing"

	"throng/internal/term"
)

// Allocations count the grids tried, of which these moves offer a million.
func TestLongMovesAreTriedInFewGrids(t *testing.T) {
	var moves []term.Term
	for i := range 8 {
		moves = append(moves, term.Term(fmt.Sprintf("(say %s%d)", strings.Repeat("word ", 1000), i)))
	}
	if allocations := testing.AllocsPerRun(1, func() { candidates(moves) }); allocations > 50_000 {
		t.Errorf("%v allocations", allocations)
	}
}
