#include "textflag.h"

// The frame restores BP, and Go's wrapper X15.
TEXT ·enter(SB), NOSPLIT, $8-16
	MOVQ code+0(FP), AX
	MOVQ memory+8(FP), DI
	CALL AX
	RET
