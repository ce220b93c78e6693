package machine

import (
	"math"
	"slices"

	"throng/internal/engine"
)

// ages finds the playouts that have run for engine.MaxSteps. It notes which
// lanes started together, so that nothing is counted lane by lane.
type ages struct {
	// cohorts is in order of ply. A lane belongs to the last one that has it.
	cohorts []cohort
	// used has every lane that a cohort can have.
	used mask
}

type cohort struct {
	ply   int
	lanes mask
}

func (a *ages) reset() { a.cohorts, a.used = a.cohorts[:0], mask{} }

// admit is called before lanes first join a cohort.
func (a *ages) admit(lanes *mask) {
	for w, word := range lanes {
		a.used[w] |= word
	}
}

func (a *ages) add(ply int, lanes *mask) {
	if len(a.cohorts) == cap(a.cohorts) {
		a.compact()
		a.cohorts = slices.Grow(a.cohorts, 64)
	}
	a.cohorts = append(a.cohorts, cohort{ply, *lanes})
}

// compact takes out of each cohort the lanes that have restarted since.
func (a *ages) compact() {
	var later mask
	kept := len(a.cohorts)
	for i := kept - 1; i >= 0 && later != a.used; i-- {
		c, any := &a.cohorts[i], uint64(0)
		for w := range later {
			c.lanes[w] &^= later[w]
			later[w] |= c.lanes[w]
			any |= c.lanes[w]
		}
		if any != 0 {
			kept--
			a.cohorts[kept] = *c
		}
	}
	a.cohorts = slices.Delete(a.cohorts, 0, kept)
}

// firstDue returns a ply before which no lane is due.
func (a *ages) firstDue() int {
	if len(a.cohorts) == 0 {
		return math.MaxInt
	}
	return a.cohorts[0].ply + engine.MaxSteps
}

// takeDue returns the lanes that started engine.MaxSteps plies ago, and not since.
func (a *ages) takeDue(ply int) (due mask) {
	if a.compact(); ply >= a.firstDue() {
		due = a.cohorts[0].lanes
		a.cohorts = slices.Delete(a.cohorts, 0, 1)
	}
	return due
}
