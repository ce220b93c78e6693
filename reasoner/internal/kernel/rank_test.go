package kernel

import (
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"throng/reasoner/internal/lanes"
)

// ranks is a bench that draws a rank below each lane's total.
type ranks struct {
	*bench
	totals, random, results []lanes.Plane
	run                     func()
}

func newRanks(t *testing.T, most int) *ranks {
	r := &ranks{bench: newBench()}
	total, planes := r.number(most)
	r.totals, r.results = planes, r.output(r.below(total, r.randomInput).bits)
	if len(r.random) > randomPlanes(width(most)) {
		t.Fatalf("a total of %d takes %d random planes", most, len(r.random))
	}
	r.run = r.compile(t)
	return r
}

func (r *ranks) randomInput() lanes.Bit {
	bit, plane := r.input()
	r.random = append(r.random, plane)
	return bit
}

func (r *ranks) draw(word func() uint64) {
	for _, p := range r.random {
		for w := range r.plane(p) {
			r.plane(p)[w] = word()
		}
	}
	r.run()
}

// With the same byte all through the random planes, it does not matter which bits a lane takes.
func TestARankIsTheTotalTimesAFractionOfEnoughBits(t *testing.T) {
	// digits lists, by the total's width, the bits that follow one another in the fraction, from the top.
	digits := map[int][]int{9: {7, 8, 8}, 10: {6, 8, 8}, 11: {5, 5, 8, 8}, 12: {4, 4, 8, 8}}
	for size := 2; size <= 8; size++ {
		digits[size] = []int{8, 8, 8}[:2+size/5]
	}
	random := rand.New(rand.NewPCG(1, 2))
	for size := 2; size <= widestInFields; size++ {
		most := 1<<size - 1
		r := newRanks(t, most)
		r.set(r.totals, func(lane int) int { return max(1, most-random.IntN(lane+1)*most/benchLanes) })
		for b := 0; b < 256; b += 5 {
			u, bits := 0, 0
			for _, digit := range digits[size] {
				u, bits = u<<digit|b>>(8-digit), bits+digit
			}
			r.draw(func() uint64 { return uint64(b) * 0x0101010101010101 })
			for lane := range benchLanes {
				if total, got := r.get(r.totals, lane), r.get(r.results, lane); got != total*u>>bits || bits < size+spareRandomBits {
					t.Fatalf("width %d, lane %d: %d × %#x of %d bits gave %d", size, lane, total, u, bits, got)
				}
			}
		}
	}
}

func TestRanksAreUniformAndNoTwoLanesShareRandomBits(t *testing.T) {
	const bins, rounds = 3, 20
	random := rand.New(rand.NewPCG(3, 4))
	for _, most := range []int{3, 15, 18, 255, 258, 3000, 6000, 126_000} {
		r, counts := newRanks(t, most), [bins]float64{}
		r.set(r.totals, func(int) int { return most })
		for range rounds {
			r.draw(random.Uint64)
			for lane := range benchLanes {
				counts[r.get(r.results, lane)*bins/most]++
			}
		}
		for _, count := range counts {
			if expected := float64(rounds*benchLanes) / bins; math.Abs(count-expected) > 4*math.Sqrt(expected) {
				t.Errorf("the thirds of %d come up %v times", most, counts)
			}
		}
		for _, p := range r.random {
			var before []int
			for lane := range 64 {
				before = append(before, r.get(r.results, lane))
			}
			r.plane(p)[0] ^= 0x8000 >> (random.IntN(2) * 8)
			r.run()
			changed := 0
			for lane, rank := range before {
				if rank != r.get(r.results, lane) {
					changed++
				}
			}
			if changed > 1 {
				t.Errorf("one random bit changes %d ranks below %d", changed, most)
			}
		}
	}
}

func TestAConstantTotalIsMultipliedOnlyIfItIsNoPowerOfTwo(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for total := 1; total <= 9; total++ {
		r, count := &ranks{bench: newBench()}, counter{}
		count.arithmetic = r.arithmetic
		for range total {
			count.count(lanes.True)
		}
		r.results = r.output(r.below(count.total(), r.randomInput).bits)
		r.run = r.compile(t)
		r.draw(random.Uint64)
		seen := map[int]bool{}
		for lane := range benchLanes {
			seen[r.get(r.results, lane)] = true
		}
		if cheap := len(r.random) < 4; len(seen) != total || slices.Max(slices.Collect(maps.Keys(seen))) != total-1 || cheap != (total&(total-1) == 0) {
			t.Errorf("below %d there are the ranks %v, from %d random planes", total, seen, len(r.random))
		}
	}
}
