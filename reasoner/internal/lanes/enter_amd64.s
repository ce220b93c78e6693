#include "textflag.h"

// The generated code returns straight to Go, whose wrapper restores X15.
TEXT ·enter(SB), NOSPLIT, $0-16
	MOVQ code+0(FP), AX
	MOVQ memory+8(FP), DI
	JMP  AX
