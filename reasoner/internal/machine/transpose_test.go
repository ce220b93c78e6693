package machine

import (
	"math/rand/v2"
	"testing"
)

func TestTransposeAtEveryDensity(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for count := 0; count < 20000; count += 1 + count/2 {
		var fast, want tile
		for range count {
			row, column, square := random.IntN(64), random.IntN(64), random.IntN(tileWords)
			fast[row][square] |= 1 << column
			want[column][square] |= 1 << row
		}
		const words = 2 * tileWords
		planes := make([]uint64, 64*words)
		fast.store(planes[tileWords:], words)
		var fetched tile
		fetched.transposeFrom(planes[tileWords:], words, tileWords)
		plain := fast
		fast.transpose(tileWords)
		plain.transposeSingly(tileWords)
		if fast != want || plain != want || fetched != want {
			t.Errorf("wrong with %d bits set", count)
		}
	}
}
