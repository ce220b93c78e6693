package lanes

import (
	"runtime"
	"slices"
	"time"
)

// On Zen 5 some physical pages slow each other's code to a quarter of its rate, wherever they are
// mapped and whatever is written to them. About one mapping in five of a long step has such pages.
// Programs that run in turn are therefore mapped a few times, and the fastest copy is kept.

const (
	// Longer code has slow pages in every copy.
	maxPlacedBytes = 512 << 10
	// maxPlacedPlanes bounds the memory that the copies are timed on.
	maxPlacedPlanes = 1 << 13
	copies, timings = 6, 9
)

// Place may move the code of some programs that run in turn. None may be in use yet.
func (b *Backend) Place(ring []*Program) {
	bytes, planes := 0, 0
	for _, p := range ring {
		bytes, planes = bytes+p.CodeBytes, max(planes, p.Planes)
	}
	if b.architecture != "amd64" || bytes > maxPlacedBytes || planes > maxPlacedPlanes {
		return
	}
	// All are held at once, or the system would hand out the same pages again.
	all, memory := [][]*Program{ring}, b.NewMemory(planes)
	for range copies - 1 {
		var other []*Program
		for _, p := range ring {
			twin := &Program{Planes: p.Planes, words: p.words}
			if twin.load(p.code) != nil {
				return
			}
			defer twin.Close()
			other = append(other, twin)
		}
		all = append(all, other)
	}
	run := func(i int) {
		for range 2 {
			for _, p := range all[i] {
				p.Run(memory)
			}
		}
	}
	best := fastest(copies, func(i int) time.Duration {
		run(i)
		start := time.Now()
		run(i)
		return time.Since(start)
	})
	for i, p := range ring {
		if twin := all[best][i]; twin != p {
			p.trade(twin)
		}
	}
}

// trade exchanges the pages of two programs.
func (p *Program) trade(q *Program) {
	p.code, q.code = q.code, p.code
	for _, x := range []*Program{p, q} {
		x.cleanup.Stop()
		x.cleanup = runtime.AddCleanup(x, release, x.code)
	}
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
