package lanes

import "slices"

// A CPU looks only about a hundred instructions ahead, so it idles through a longer stretch
// in which each waits for the last. Unrelated gates can be woven into such a stretch.

// Aside makes some gates that are in no hurry. They are spread among those
// that follow, up to the first that needs one of them. A kernel has one aside.
func (k *Kernel) Aside(build func()) {
	k.aside[0] = int32(len(k.gates))
	build()
	k.aside[1] = int32(len(k.gates))
}

// weave spreads the steps of the gates from first up to end.
func (s *schedule) weave(first, end int32) *schedule {
	aside := func(v value) bool { return first <= v && v < end && s.homes[v] == noPlane }
	from, to := len(s.steps), 0
	for i, x := range s.steps {
		if x.op != opStore && aside(x.out) || x.op == opStore && i == to && to > 0 {
			from, to = min(from, i), i+1
		}
	}
	if to == 0 {
		return s
	}
	// Whatever lies between those steps moves with them, so what it makes counts too.
	moved, made := slices.Clone(s.steps[from:to]), map[value]bool{}
	for _, x := range moved {
		if x.op != opStore {
			made[x.out] = true
		}
	}
	due := to
	for due < len(s.steps) && !slices.ContainsFunc(s.steps[due].in[:s.steps[due].inputs], func(v value) bool { return made[v] }) {
		due++
	}
	at, done := from, 0
	for i := range due - to {
		x := s.steps[to+i]
		for ; done*(due-to) < (i+1)*len(moved); at, done = at+1, done+1 {
			s.steps[at] = moved[done]
		}
		s.steps[at], at = x, at+1
	}
	return s
}
