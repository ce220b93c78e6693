#include "textflag.h"

#define COUNT(offset) \
	MOVQ    offset(SI), DX; \
	ANDQ    offset(BX), DX; \
	POPCNTQ DX, DX; \
	ADDQ    DX, AX

TEXT ·countEachPOPCNT(SB), NOSPLIT, $0-72
	MOVQ counts_base+0(FP), DI
	MOVQ counts_len+8(FP), CX
	MOVQ planes_base+24(FP), SI
	MOVQ marked_base+48(FP), R8
	MOVQ marked_len+56(FP), R9
	LEAQ (R8)(R9*8), R9

plane:
	MOVQ (DI), AX
	MOVQ R8, BX

four:
	COUNT(0)
	COUNT(8)
	COUNT(16)
	COUNT(24)
	ADDQ $32, SI
	ADDQ $32, BX
	CMPQ BX, R9
	JB   four
	MOVQ AX, (DI)
	ADDQ $8, DI
	DECQ CX
	JNZ  plane
	RET
