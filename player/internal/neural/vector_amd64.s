#include "textflag.h"

// Each routine is written once, over registers V0 to V15 of WIDTH bytes, and
// assembled for AVX-512 and for AVX2. A row is taken eight registers at a time,
// with its offset in AX and its size in R12.

#define EIGHT(DO) DO(0, V0); DO(1, V1); DO(2, V2); DO(3, V3); DO(4, V4); DO(5, V5); DO(6, V6); DO(7, V7)

#define LOAD(i, v) VMOVUPS (i*WIDTH)(SI)(AX*1), v
#define STORE(i, v) VMOVUPS v, (i*WIDTH)(DI)(AX*1)
#define ADD_ROW(i, v) VFMADD231PS (i*WIDTH)(DX), V8, v
#define ADD_TO_ROW(i, v) VMOVUPS (i*WIDTH)(DX), V9; VFMADD231PS v, V8, V9; VMOVUPS V9, (i*WIDTH)(DX)
#define WEIGH(i, v) VMAXPS V15, v, v; VMULPS v, v, v; VMULPS (i*WIDTH)(DI)(AX*1), v, v

// EACH_CHANGE takes the R10 changes at R9, with the sign in V8 and the row, of those at R8, in DX.
#define EACH_CHANGE(DO) \
	LEAQ ·signs(SB), R11; \
	XORL CX, CX; \
	JMP  test; \
next: \
	MOVL (R9)(CX*4), DX; \
	MOVL DX, BX; \
	ANDL $1, BX; \
	VBROADCASTSS (R11)(BX*4), V8; \
	SHRL $1, DX; \
	IMULQ R12, DX; \
	ADDQ R8, DX; \
	ADDQ AX, DX; \
	EIGHT(DO); \
	INCQ CX; \
test: \
	CMPQ CX, R10; \
	JLT  next

#define NEXT_PART(step) ADDQ $(step), AX; CMPQ AX, R12; JLT again

#define SHIFT \
	XORL AX, AX; \
again: \
	EIGHT(LOAD); \
	EACH_CHANGE(ADD_ROW); \
	EIGHT(STORE); \
	NEXT_PART(8*WIDTH)

// OUTPUT leaves partial sums in V14.
#define OUTPUT \
	XORL AX, AX; \
	VXORPS X14, X14, X14; \
	VXORPS X15, X15, X15; \
again: \
	EIGHT(LOAD); \
	EIGHT(WEIGH); \
	VADDPS V1, V0, V0; VADDPS V3, V2, V2; VADDPS V5, V4, V4; VADDPS V7, V6, V6; \
	VADDPS V2, V0, V0; VADDPS V6, V4, V4; VADDPS V0, V14, V14; VADDPS V4, V14, V14; \
	NEXT_PART(8*WIDTH)

#define TOTAL_OF_Y14 \
	VEXTRACTF128 $1, Y14, X0; \
	VADDPS X14, X0, X0; \
	VMOVHLPS X0, X0, X1; \
	VADDPS X1, X0, X0; \
	VMOVSHDUP X0, X1; \
	VADDSS X1, X0, X0

// BACKPROPAGATE has the miss in V8.
#define BACKPROPAGATE \
	XORL AX, AX; \
	VXORPS X15, X15, X15; \
again: \
	VMAXPS (SI)(AX*1), V15, V0; \
	VMULPS V8, V0, V1; \
	VFMADD213PS (R8)(AX*1), V1, V0; \
	VMOVUPS V0, (R8)(AX*1); \
	VADDPS V1, V1, V1; \
	VMOVUPS (R9)(AX*1), V2; \
	VFMADD213PS (DI)(AX*1), V1, V2; \
	VMOVUPS V2, (DI)(AX*1); \
	NEXT_PART(WIDTH)

#define SPREAD \
	XORL AX, AX; \
again: \
	EIGHT(LOAD); \
	EACH_CHANGE(ADD_TO_ROW); \
	NEXT_PART(8*WIDTH)

// ADD_SCALED has the factor in V8.
#define ADD_SCALED \
	XORL AX, AX; \
again: \
	EIGHT(LOAD); \
	LEAQ (DI)(AX*1), DX; \
	EIGHT(ADD_TO_ROW); \
	NEXT_PART(8*WIDTH)

// ADAM_STEP has the rate in V8.
#define ADAM_STEP \
	XORL AX, AX; \
	VXORPS X15, X15, X15; \
	VBROADCASTSS ·adamFactors+0(SB), V9; \
	VBROADCASTSS ·adamFactors+4(SB), V10; \
	VBROADCASTSS ·adamFactors+8(SB), V11; \
	VBROADCASTSS ·adamFactors+12(SB), V12; \
	VBROADCASTSS ·adamFactors+16(SB), V13; \
	VBROADCASTSS ·adamFactors+20(SB), V14; \
again: \
	VMOVUPS (SI)(AX*1), V0; \
	VMOVUPS V15, (SI)(AX*1); \
	VMOVAPS V11, V1; \
	VFMADD231PS V0, V10, V1; \
	VFMADD231PS (R8)(AX*1), V9, V1; \
	VMOVUPS V1, (R8)(AX*1); \
	VFMADD213PS V14, V0, V0; \
	VMULPS V13, V0, V0; \
	VFMADD231PS (R9)(AX*1), V12, V0; \
	VMOVUPS V0, (R9)(AX*1); \
	INVERSE_ROOT V0, V0; \
	VMULPS V8, V1, V1; \
	VFMADD213PS (DI)(AX*1), V0, V1; \
	VMOVUPS V1, (DI)(AX*1); \
	NEXT_PART(WIDTH)

// UNLESS_512 goes on in the AVX2 form of a routine, with the same registers and arguments.
#define UNLESS_512(narrow) CMPQ ·vectorBits(SB), $512; JEQ 2(PC); JMP narrow(SB)

#define WIDTH 64
#define INVERSE_ROOT VRSQRT14PS
#define V0 Z0
#define V1 Z1
#define V2 Z2
#define V3 Z3
#define V4 Z4
#define V5 Z5
#define V6 Z6
#define V7 Z7
#define V8 Z8
#define V9 Z9
#define V10 Z10
#define V11 Z11
#define V12 Z12
#define V13 Z13
#define V14 Z14
#define V15 Z15

TEXT ·shiftVectors(SB), NOSPLIT, $0-56
	MOVQ to+0(FP), DI
	MOVQ from+8(FP), SI
	MOVQ rows+16(FP), R8
	MOVQ changes_base+24(FP), R9
	MOVQ changes_len+32(FP), R10
	MOVQ size+48(FP), R12
	UNLESS_512(shift256<>)
	SHIFT
	VZEROUPPER
	RET

TEXT ·outputVectors(SB), NOSPLIT, $0-28
	MOVQ sums+0(FP), SI
	MOVQ head+8(FP), DI
	MOVQ size+16(FP), R12
	UNLESS_512(output256<>)
	OUTPUT
	VEXTRACTF64X4 $1, Z14, Y0
	VADDPS Y0, Y14, Y14
	TOTAL_OF_Y14
	VMOVSS X0, ret+24(FP)
	VZEROUPPER
	RET

TEXT ·backpropagateVectors(SB), NOSPLIT, $0-44
	MOVQ ofSums+0(FP), DI
	MOVQ ofHead+8(FP), R8
	MOVQ sums+16(FP), SI
	MOVQ head+24(FP), R9
	MOVQ size+32(FP), R12
	UNLESS_512(backpropagate256<>)
	VBROADCASTSS miss+40(FP), V8
	BACKPROPAGATE
	VZEROUPPER
	RET

TEXT ·spreadVectors(SB), NOSPLIT, $0-48
	MOVQ gradient+0(FP), SI
	MOVQ rows+8(FP), R8
	MOVQ changes_base+16(FP), R9
	MOVQ changes_len+24(FP), R10
	MOVQ size+40(FP), R12
	UNLESS_512(spread256<>)
	SPREAD
	VZEROUPPER
	RET

TEXT ·addScaledVectors(SB), NOSPLIT, $0-28
	MOVQ to+0(FP), DI
	MOVQ from+8(FP), SI
	MOVQ size+16(FP), R12
	UNLESS_512(addScaled256<>)
	VBROADCASTSS factor+24(FP), V8
	ADD_SCALED
	VZEROUPPER
	RET

TEXT ·adamStepVectors(SB), NOSPLIT, $0-44
	MOVQ weights+0(FP), DI
	MOVQ gradient+8(FP), SI
	MOVQ mean+16(FP), R8
	MOVQ square+24(FP), R9
	MOVQ size+32(FP), R12
	UNLESS_512(adamStep256<>)
	VBROADCASTSS rate+40(FP), V8
	ADAM_STEP
	VZEROUPPER
	RET

#undef WIDTH
#undef INVERSE_ROOT
#undef V0
#undef V1
#undef V2
#undef V3
#undef V4
#undef V5
#undef V6
#undef V7
#undef V8
#undef V9
#undef V10
#undef V11
#undef V12
#undef V13
#undef V14
#undef V15

#define WIDTH 32
#define INVERSE_ROOT VRSQRTPS
#define V0 Y0
#define V1 Y1
#define V2 Y2
#define V3 Y3
#define V4 Y4
#define V5 Y5
#define V6 Y6
#define V7 Y7
#define V8 Y8
#define V9 Y9
#define V10 Y10
#define V11 Y11
#define V12 Y12
#define V13 Y13
#define V14 Y14
#define V15 Y15

TEXT shift256<>(SB), NOSPLIT, $0-56
	SHIFT
	VZEROUPPER
	RET

TEXT output256<>(SB), NOSPLIT, $0-28
	OUTPUT
	TOTAL_OF_Y14
	VMOVSS X0, ret+24(FP)
	VZEROUPPER
	RET

TEXT backpropagate256<>(SB), NOSPLIT, $0-44
	VBROADCASTSS miss+40(FP), V8
	BACKPROPAGATE
	VZEROUPPER
	RET

TEXT spread256<>(SB), NOSPLIT, $0-48
	SPREAD
	VZEROUPPER
	RET

TEXT addScaled256<>(SB), NOSPLIT, $0-28
	VBROADCASTSS factor+24(FP), V8
	ADD_SCALED
	VZEROUPPER
	RET

TEXT adamStep256<>(SB), NOSPLIT, $0-44
	VBROADCASTSS rate+40(FP), V8
	ADAM_STEP
	VZEROUPPER
	RET
