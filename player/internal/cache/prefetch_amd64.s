#include "textflag.h"

// func Prefetch(slot *uint32)
TEXT ·Prefetch(SB), NOSPLIT, $0-8
	MOVQ       slot+0(FP), AX
	PREFETCHT0 (AX)
	RET

// func PrefetchBytes(slot *uint32, count int)
TEXT ·PrefetchBytes(SB), NOSPLIT, $0-16
	MOVQ       slot+0(FP), AX
	MOVQ       count+8(FP), CX
	PREFETCHT0 (AX)

more:
	PREFETCHT0 64(AX)
	PREFETCHT0 128(AX)
	PREFETCHT0 192(AX)
	ADDQ       $192, AX
	SUBQ       $192, CX
	JGT        more
	RET
