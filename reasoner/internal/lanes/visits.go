package lanes

import (
	"bytes"
	"slices"
)

// On x86 an offset of one byte reaches only a window of planes round its base register, and
// any other takes four. So the spare general registers visit the windows that are busy.

// A tier is a kind of base register.
type tier uint8

const (
	noTier tier = iota
	// high registers need a longer prefix on AVX2.
	high
	low
)

// RSP holds Go's stack and R14 its goroutine. R12 would need a longer address.
var baseRegisters = [...][]uint8{low: {0, 1, 2, 3, 6, rdi, rbp}, high: {8, 9, 10, 11, 15, 13}}

// farCost is how many bytes more an access takes without a base, and prefix how many with one of each tier.
const farCost = 3

var prefix = [...]int{low: 0, high: 1}

// visitCost is what moving a base must save, in bytes.
const visitCost = 6

// longestGap is how many accesses a base may wait for its next.
const longestGap = 256

// visit is a base's stay at one window, from one access to another.
type visit struct {
	tier tier
	last int32
}

// visitor plans visits for the accesses of some code.
type visitor struct {
	// again has, for each access, the next to the same window, or never.
	again []int32
	// costs has what each takes without a visit.
	costs     []uint8
	registers [low + 1][]uint8
	// visits are filed under their first access.
	visits []visit
	// busy counts, for each tier and access, the bases that are on a visit.
	busy [low + 1][]uint8
}

// planVisits is given the window of each access. It serves the densest runs
// of accesses first, and then joins them over longer and longer gaps.
func planVisits(windows []int32, costs []uint8, registers [low + 1][]uint8) []visit {
	v := visitor{again: nextAccesses(windows), costs: costs, registers: registers, visits: make([]visit, len(windows))}
	v.busy[low], v.busy[high] = make([]uint8, len(windows)), make([]uint8, len(windows))
	inner := make([]bool, len(windows))
	for gap := int32(8); gap <= longestGap; gap *= 2 {
		clear(inner)
		for first := range int32(len(windows)) {
			if inner[first] {
				continue
			}
			last := first
			for v.again[last]-last <= gap {
				last = v.again[last]
				inner[last] = true
			}
			if last > first && v.visits[first].last != last {
				v.join(first, last)
			}
		}
	}
	return v.visits
}

// nextAccesses returns, for each, the next to the same window, or never. Windows are numbered from -1.
func nextAccesses(windows []int32) []int32 {
	again, upcoming := make([]int32, len(windows)), []int32(nil)
	for at, w := range slices.Backward(windows) {
		for len(upcoming) <= int(w+1) {
			upcoming = append(upcoming, never)
		}
		again[at], upcoming[w+1] = upcoming[w+1], int32(at)
	}
	return again
}

// join makes one visit of a run of accesses, if that beats the visits within it.
func (v *visitor) join(first, last int32) {
	accesses, cost, before, current := 0, 0, 0, visit{}
	for at := first; at <= last; at = v.again[at] {
		if v.visits[at].tier != noTier {
			current, before = v.visits[at], before-visitCost
			v.count(at, current, -1)
		}
		if accesses, cost = accesses+1, cost+int(v.costs[at]); at <= current.last && current.tier != noTier {
			before += int(v.costs[at]) - prefix[current.tier]
		}
	}
	joined := visit{last: last}
	for _, t := range [...]tier{low, high} {
		if joined.tier == noTier && cost-accesses*prefix[t]-visitCost > before && bytes.IndexByte(v.busy[t][first:last+1], uint8(len(v.registers[t]))) < 0 {
			joined.tier = t
		}
	}
	for at := first; at <= last; at = v.again[at] {
		if joined.tier != noTier {
			v.visits[at] = visit{}
		}
		v.count(at, v.visits[at], 1)
	}
	if joined.tier != noTier {
		v.visits[first] = joined
		v.count(first, joined, 1)
	}
}

func (v *visitor) count(first int32, of visit, change int8) {
	for at := first; at <= of.last && of.tier != noTier; at++ {
		v.busy[of.tier][at] += uint8(change)
	}
}
