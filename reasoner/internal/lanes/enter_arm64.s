#include "textflag.h"

// The generated code returns straight to Go.
TEXT ·enter(SB), NOSPLIT|NOFRAME, $0-16
	MOVD code+0(FP), R1
	MOVD memory+8(FP), R0
	JMP  (R1)
