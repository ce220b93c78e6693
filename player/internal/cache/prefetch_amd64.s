#include "textflag.h"

// func Prefetch(slot *uint32)
TEXT ·Prefetch(SB), NOSPLIT, $0-8
	MOVQ       slot+0(FP), AX
	PREFETCHT0 (AX)
	RET

// func PrefetchLines(slot *uint32)
TEXT ·PrefetchLines(SB), NOSPLIT, $0-8
	MOVQ       slot+0(FP), AX
	PREFETCHT0 (AX)
	PREFETCHT0 64(AX)
	PREFETCHT0 128(AX)
	RET
