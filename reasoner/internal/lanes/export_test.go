package lanes

import (
	"context"
	"testing"

	"throng/reasoner/internal/budget"
)

var ample = budget.Limits{Context: context.Background(), Memory: 1 << 30}

// EmulateAVX512 runs a kernel's AVX-512 code on a copy of memory, and counts its instructions.
func EmulateAVX512(t *testing.T, k *Kernel, firstScratch Plane, start []uint64) (memory []uint64, instructions int) {
	b := Named("avx512")
	code, end := b.instructions(k, firstScratch)
	memory = b.NewMemory(int(end))
	copy(memory, start)
	emulateX86(t, b, code, memory)
	return memory, len(code)
}
