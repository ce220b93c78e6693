package neural

import (
	"math/rand/v2"
	"testing"
)

// exercise runs every routine on seeded rows, and returns those rows.
func exercise[R anyRow](seed uint64) []R {
	random := rand.New(rand.NewPCG(seed, 0))
	rows := make([]R, 24)
	for r := range rows {
		for i := range len(rows[r]) {
			rows[r][i] = random.Float32() - 0.5
			if r >= 22 {
				rows[r][i] += 0.6 // mean squares are positive
			}
		}
	}
	var changes []change
	for range seed {
		changes = append(changes, change(random.IntN(16)))
	}
	shift(&rows[8], &rows[9], rows, changes)
	rows[10][0] = output(&rows[9], &rows[11], rows, changes)
	backpropagate(&rows[12], &rows[13], &rows[14], &rows[15], 0.3)
	spread(&rows[15], rows, changes)
	addScaled(&rows[11], &rows[14], -0.7)
	adamStep(rows[16:18], rows[18:20], rows[20:22], rows[22:24], 0.1)
	return rows
}

func TestVectorCodeAgreesWithPlainCode(t *testing.T) {
	t.Run("net", compareVectors[row])
	t.Run("policy", compareVectors[policyRow])
}

func compareVectors[R anyRow](t *testing.T) {
	widest := vectorBits
	if widest == 0 {
		t.Skip("there is no vector code for this CPU")
	}
	defer func() { vectorBits = widest }()
	for seed := range uint64(12) {
		vectorBits = 0
		want := exercise[R](seed)
		for vectorBits = widest; vectorBits >= min(widest, 256); vectorBits /= 2 {
			for r, got := range exercise[R](seed) {
				for i := range len(got) {
					if !near(got[i], want[r][i], 1e-4) {
						t.Fatalf("%d bits, seed %d, row %d, unit %d: got %g, want %g", vectorBits, seed, r, i, got[i], want[r][i])
					}
				}
			}
		}
	}
}
