package machine

import (
	"math/rand/v2"
	"testing"
	"throng/internal/engine"
)

func TestCountersAgreeWithCountingLaneByLane(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var up counter
	var down countdown
	for _, from := range []int{100, 1, 2, 64, 65} {
		up.reset()
		down.reset(from)
		var want, got [128]int32
		for range 3 * from {
			plane, marked := []uint64{random.Uint64(), random.Uint64()}, []uint64{random.Uint64(), ^uint64(0)}
			up.add(plane, marked)
			both := []uint64{plane[0] & marked[0], plane[1]}
			last := down.mark(both)
			for lane := range engine.State(both).Ones {
				if want[lane]++; int(want[lane]) <= from && hasBit(last[:], lane) != (int(want[lane]) == from) {
					t.Fatalf("the countdown from %d is wrong at mark %d of lane %d", from, want[lane], lane)
				}
			}
		}
		if up.addTo(got[:], 1); got != want {
			t.Errorf("counted %v, want %v", got, want)
		}
	}
}

func TestCountEachAgreesWithItsPlainForm(t *testing.T) {
	random, words := rand.New(rand.NewPCG(1, 2)), make([]uint64, 48)
	for i := range words {
		words[i] = random.Uint64()
	}
	for _, size := range []int{4, 8} {
		got, want := [5]int64{7}, [5]int64{7}
		countEach(got[:], words[size:], words[:size])
		if countEachPlainly(want[:], words[size:], words[:size]); got != want {
			t.Errorf("planes of %d words: got %v, want %v", size, got, want)
		}
	}
}
