package machine

import "golang.org/x/sys/cpu"

// countEach adds to each count the lanes that are both marked and set in its plane.
// Go would test for POPCNT again at every word.
func countEach(counts []int64, planes, marked []uint64) {
	if cpu.X86.HasPOPCNT && len(counts) > 0 {
		countEachPOPCNT(counts, planes[:len(counts)*len(marked)], marked)
	} else {
		countEachPlainly(counts, planes, marked)
	}
}

// countEachPOPCNT needs planes of a multiple of four words.
//
//go:noescape
func countEachPOPCNT(counts []int64, planes, marked []uint64)
