#include "textflag.h"

// func Prefetch(slot *uint32)
TEXT ·Prefetch(SB), NOSPLIT, $0-8
	MOVD slot+0(FP), R0
	PRFM (R0), PLDL1KEEP
	RET

// func PrefetchLines(slot *uint32)
TEXT ·PrefetchLines(SB), NOSPLIT, $0-8
	MOVD slot+0(FP), R0
	PRFM (R0), PLDL1KEEP
	PRFM 64(R0), PLDL1KEEP
	PRFM 128(R0), PLDL1KEEP
	RET
