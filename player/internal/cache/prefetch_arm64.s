#include "textflag.h"

// func Prefetch(slot *uint32)
TEXT ·Prefetch(SB), NOSPLIT, $0-8
	MOVD slot+0(FP), R0
	PRFM (R0), PLDL1KEEP
	RET

// func PrefetchBytes(slot *uint32, count int)
TEXT ·PrefetchBytes(SB), NOSPLIT, $0-16
	MOVD slot+0(FP), R0
	MOVD count+8(FP), R1
	PRFM (R0), PLDL1KEEP

more:
	PRFM 64(R0), PLDL1KEEP
	PRFM 128(R0), PLDL1KEEP
	PRFM 192(R0), PLDL1KEEP
	ADD  $192, R0
	SUBS $192, R1
	BGT  more
	RET
