package lanes

import "slices"

// On AVX2 an address is short only within a window of eight planes that a base register points at.
// So a spilled value goes to the window that is most in use at the times when it is.

const windowPlanes = 8

// nearby is how many accesses apart two may be and still share a base.
const nearby = 32

// shortenAVX2 renames the scratch planes and registers of some code, and returns the end of the planes.
func shortenAVX2(code []instruction, firstScratch Plane) Plane {
	renameRegisters(code)
	accesses, spills := findSpills(code, firstScratch)
	p := placer{windowAt: make([]*window, len(accesses))}
	first := (firstScratch + windowPlanes - 1) / windowPlanes * windowPlanes
	for _, times := range spills {
		w := p.windowFor(times)
		slot := w.freeSlot(times[0])
		w.busyUntil[slot] = times[len(times)-1]
		for _, t := range times {
			p.windowAt[t], *accesses[t] = w, operand(first+w.first+Plane(slot))
		}
	}
	return first + Plane(len(p.windows)*windowPlanes)
}

// findSpills lists the accesses to memory, and for each spilled value those that are its own, in order.
func findSpills(code []instruction, firstScratch Plane) (accesses []*operand, spills [][]int32) {
	var current []int
	for at, i := range code {
		if i.b.isRegister() {
			continue
		}
		if slot := int(Plane(i.b) - firstScratch); slot >= 0 {
			if i.op == opStore {
				current = append(current, make([]int, max(slot+1-len(current), 0))...)
				current[slot], spills = len(spills), append(spills, nil)
			}
			spills[current[slot]] = append(spills[current[slot]], int32(len(accesses)))
		}
		accesses = append(accesses, &code[at].b)
	}
	return accesses, spills
}

type window struct {
	first     Plane
	busyUntil [windowPlanes]int32
	// score is its use near the value that is being placed, as far as the access before counted.
	score, counted int32
}

// freeSlot prefers the middle one, whose address needs no offset.
func (w *window) freeSlot(now int32) int {
	if w.busyUntil[windowPlanes/2] <= now {
		return windowPlanes / 2
	}
	return slices.IndexFunc(w.busyUntil[:], func(until int32) bool { return until <= now })
}

type placer struct {
	windows []*window
	// windowAt has the window of each access to a value that has been placed.
	windowAt []*window
	scored   []*window
	// next is where the search for an empty window goes on.
	next int
}

// windowFor returns a window with room for a value that has these accesses.
func (p *placer) windowFor(times []int32) (best *window) {
	p.scored = p.scored[:0]
	for _, t := range times {
		for distance := int32(1); distance <= nearby; distance++ {
			p.score(t-distance, t, 2*nearby-distance)
			p.score(t+distance, t, 2*nearby-distance)
		}
	}
	// A window that is near less than a third of them is not worth a slot.
	most := int32(len(times)) * 2 * nearby / 3
	for _, w := range p.scored {
		if w.score > most && w.freeSlot(times[0]) >= 0 {
			best, most = w, w.score
		}
		w.score = 0
	}
	if best == nil {
		return p.emptyWindow(times[0])
	}
	return best
}

func (p *placer) score(near, access, points int32) {
	if uint(near) >= uint(len(p.windowAt)) {
		return
	}
	if w := p.windowAt[near]; w != nil && w.counted != access+1 {
		if w.score == 0 {
			p.scored = append(p.scored, w)
		}
		w.score, w.counted = w.score+points, access+1
	}
}

// triedWindows bounds the search for an empty one.
const triedWindows = 256

// emptyWindow settles for one that is half empty.
func (p *placer) emptyWindow(now int32) *window {
	for range min(len(p.windows), triedWindows) {
		p.next = (p.next + 1) % len(p.windows)
		w, free := p.windows[p.next], 0
		for _, until := range w.busyUntil {
			if until <= now {
				free++
			}
		}
		if 2*free >= windowPlanes {
			return w
		}
	}
	p.windows = append(p.windows, &window{first: Plane(len(p.windows) * windowPlanes)})
	return p.windows[len(p.windows)-1]
}
