package disjoint

import (
	"math/rand/v2"
	"testing"
)

func TestSetsAgreeWithRelabellingEveryMember(t *testing.T) {
	const count = 40
	random, sets, labels := rand.New(rand.NewPCG(1, 0)), New(count), New(count)
	for range 2 * count {
		a, b := random.IntN(count), random.IntN(count)
		sets.Join(a, b)
		low, high := min(labels[a], labels[b]), max(labels[a], labels[b])
		for member := range labels {
			if labels[member] == high {
				labels[member] = low
			}
			if got := sets.First(member); got != labels[member] {
				t.Fatalf("%d is with %d, want %d", member, got, labels[member])
			}
		}
	}
}
