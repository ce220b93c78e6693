package lanes

import (
	"slices"

	"throng/reasoner/internal/budget"
)

// Four general registers have a name for their second byte. On AVX2 that byte numbers the windows in 64 KiB
// of memory, so such a register is a dial: it turns to any of them in two bytes of code. Only AMD's CPUs
// do that at no cost, while Intel's spend a cycle on merging the byte.

// dials is how many there are, from RAX on.
const dials, noDial = 4, 4

// A region is the memory that a dial reaches, and is aligned to its size.
const regionBytes, regionPlanes = 1 << 16, regionBytes / 32

// The code of a game with fewPlanes is too short for dials, so its memory need not be aligned for them.
const fewPlanes = 256

// Around returns a back end that suits kernels which mostly use the planes from first up to end, and some scratch
// planes after them. Its programs run only on its own memory.
func (b *Backend) Around(first, end Plane) *Backend {
	if b.Name != "avx2" || end < fewPlanes || !isAMD() {
		return b
	}
	return b.withDials(min(first, max(end-regionPlanes/2, 0)))
}

func (b *Backend) withDials(origin Plane) *Backend {
	dialled := *b
	dialled.regions = &regions{32 * int32(origin/windowPlanes*windowPlanes)}
	dialled.encode = func(m *budget.Meter, code []instruction) []byte {
		return (&x86{regions: dialled.regions}).encode(m, code)
	}
	return &dialled
}

// regions says where they lie in memory: one starts at origin.
type regions struct{ origin int32 }

// locate returns the region of an offset, and its place in that.
func (r *regions) locate(offset int32) (region int32, place uint16) {
	return (offset - r.origin) >> 16, uint16(offset - r.origin)
}

// minDialled is how many accesses it takes for code to be worth more instructions of fewer bytes.
const minDialled = 500

// busiest returns the windows with -1 for those outside the busiest region, or nil unless that has most of the accesses.
func (r *regions) busiest(windows []int32) []int32 {
	if r == nil || len(windows) < minDialled {
		return nil
	}
	regionOf := func(window int32) int32 {
		region, _ := r.locate(32 * windowPlanes * window)
		return region
	}
	// If one has most, it has the median.
	busiest, inside, count := regionOf(slices.Sorted(slices.Values(windows))[len(windows)/2]), slices.Clone(windows), 0
	for i, w := range windows {
		if regionOf(w) == busiest {
			count++
		} else {
			inside[i] = -1
		}
	}
	if 2*count < len(windows) {
		return nil
	}
	return inside
}

// planDials returns the dial for each access to a window that is not -1, and whether it must be turned first.
// As in allocating registers, the window that is wanted last is given up, or never taken.
func planDials(windows []int32) (plan []uint8, turned []bool) {
	again := nextAccesses(windows)
	plan, turned = make([]uint8, len(windows)), make([]bool, len(windows))
	// due has the next access that each dial serves as it stands.
	due := []int32{never, never, never, never}
	for at, window := range windows {
		dial := slices.Index(due, int32(at))
		if turned[at] = dial < 0; turned[at] {
			dial = slices.Index(due, slices.Max(due))
		}
		if plan[at] = noDial; window >= 0 && (!turned[at] || again[at] < due[dial]) {
			plan[at], due[dial] = uint8(dial), again[at]
		}
	}
	return plan, turned
}
