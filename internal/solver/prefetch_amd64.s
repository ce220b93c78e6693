#include "textflag.h"

// func prefetch(slot *uint32)
TEXT ·prefetch(SB), NOSPLIT, $0-8
	MOVQ       slot+0(FP), AX
	PREFETCHT0 (AX)
	RET
