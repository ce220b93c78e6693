package machine

import (
	"math/rand/v2"
	"testing"
)

func TestTransposeAtEveryDensity(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for count := 0; count < 5000; count += 1 + count/2 {
		var square, want [64]uint64
		for range count {
			row, column := random.IntN(64), random.IntN(64)
			square[row] |= 1 << column
			want[column] |= 1 << row
		}
		if transpose(&square); square != want {
			t.Errorf("wrong with %d bits set", count)
		}
	}
}
