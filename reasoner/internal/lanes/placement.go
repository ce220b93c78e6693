package lanes

import (
	"slices"
	"time"
)

// On Zen 5 about one physical page in 64 delivers code at a quarter of the usual rate, wherever it is
// mapped and whatever is written to it. Long code is therefore mapped a few times, and the fastest copy is kept.

const (
	// Shorter code is seldom fetched, and longer code has slow pages in every copy.
	minPlacedBytes, maxPlacedBytes = 16 << 10, 256 << 10
	// maxPlacedPlanes bounds the memory that the copies are timed on.
	maxPlacedPlanes = 1 << 13
	copies, timings = 4, 9
)

// place maps code that works on so many planes.
func (b *Backend) place(code []byte, planes int) ([]byte, error) {
	first, err := mapCode(code)
	if err != nil || len(code) < minPlacedBytes || len(code) > maxPlacedBytes || planes > maxPlacedPlanes {
		return first, err
	}
	// All are held at once, or the system would hand out the same pages again.
	mapped := [][]byte{first}
	for range copies - 1 {
		if pages, err := mapCode(code); err == nil {
			mapped = append(mapped, pages)
		}
	}
	memory := b.NewMemory(planes)
	best := fastest(len(mapped), func(i int) time.Duration {
		enter(&mapped[i][0], &memory[0])
		start := time.Now()
		enter(&mapped[i][0], &memory[0])
		return time.Since(start)
	})
	for i, pages := range mapped {
		if i != best {
			unmapCode(pages)
		}
	}
	return mapped[best], nil
}

// fastest compares the medians of timings taken in turn, since the machine's speed changes from moment to moment.
func fastest(count int, measure func(int) time.Duration) (best int) {
	times := make([][timings]time.Duration, count)
	for round := range timings {
		for i := range times {
			times[i][round] = measure(i)
		}
	}
	for i := range times {
		if slices.Sort(times[i][:]); times[i][timings/2] < times[best][timings/2] {
			best = i
		}
	}
	return best
}
