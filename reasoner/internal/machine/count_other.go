//go:build !amd64

package machine

func countEach(counts []int64, planes, marked []uint64) { countEachPlainly(counts, planes, marked) }
