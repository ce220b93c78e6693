#include "textflag.h"

// Go's assembler lacks these instructions on four floats. They take register
// numbers, with the destination last.
#define ENCODE(op, m, n, d) WORD $((op) | ((m)<<16) | ((n)<<5) | (d))
#define ADD4(m, n, d) ENCODE(0x4e20d400, m, n, d) // FADD
#define ADD_PAIRS4(m, n, d) ENCODE(0x6e20d400, m, n, d) // FADDP
#define MUL4(m, n, d) ENCODE(0x6e20dc00, m, n, d) // FMUL
#define MAX4(m, n, d) ENCODE(0x4e20f400, m, n, d) // FMAX
#define INVERSE_ROOT4(n, d) ENCODE(0x6ea1d800, 0, n, d) // FRSQRTE
#define ROOT_STEP4(m, n, d) ENCODE(0x4ea0fc00, m, n, d) // FRSQRTS

// A row is taken a part at a time, in V0 to V15. R4 is the part's offset, and R11 the row's size.
#define PART 256
#define QUARTERS(DO) \
	DO(V0.S4, V1.S4, V2.S4, V3.S4); \
	DO(V4.S4, V5.S4, V6.S4, V7.S4); \
	DO(V8.S4, V9.S4, V10.S4, V11.S4); \
	DO(V12.S4, V13.S4, V14.S4, V15.S4)

#define SPARE [V16.S4, V17.S4, V18.S4, V19.S4]
#define LOAD(a, b, c, d) VLD1.P 64(R0), [a, b, c, d]
#define STORE(a, b, c, d) VST1.P [a, b, c, d], 64(R1)

#define ADD_ROW(a, b, c, d) \
	VLD1.P 64(R6), SPARE; \
	VFMLA  V20.S4, V16.S4, a; \
	VFMLA  V20.S4, V17.S4, b; \
	VFMLA  V20.S4, V18.S4, c; \
	VFMLA  V20.S4, V19.S4, d

#define ADD_TO_ROW(a, b, c, d) \
	VLD1   (R6), SPARE; \
	VFMLA  V20.S4, a, V16.S4; \
	VFMLA  V20.S4, b, V17.S4; \
	VFMLA  V20.S4, c, V18.S4; \
	VFMLA  V20.S4, d, V19.S4; \
	VST1.P SPARE, 64(R6)

// EACH_CHANGE takes the R9 changes at R3, with the sign in V20 and the row, of those at R2, in R6.
#define EACH_CHANGE(DO) \
	MOVW $0x3f800000, R10; \
	ADD  R4, R2, R12; \
	MOVD ZR, R5; \
	B    test; \
next: \
	MOVWU (R3)(R5<<2), R6; \
	ORRW  R6<<31, R10, R7; \
	VDUP  R7, V20.S4; \
	LSR   $1, R6; \
	MADD  R11, R12, R6, R6; \
	QUARTERS(DO); \
	ADD   $1, R5; \
test: \
	CMP R9, R5; \
	BLT next

#define NEXT_PART(step) ADD $(step), R4; CMP R11, R4; BLT again

TEXT ·shiftVectors(SB), NOSPLIT, $0-56
	MOVD to+0(FP), R1
	MOVD from+8(FP), R0
	MOVD rows+16(FP), R2
	MOVD changes_base+24(FP), R3
	MOVD changes_len+32(FP), R9
	MOVD size+48(FP), R11
	MOVD ZR, R4

again:
	QUARTERS(LOAD)
	EACH_CHANGE(ADD_ROW)
	QUARTERS(STORE)
	NEXT_PART(PART)
	RET

// ACTIVATE squares what is positive in four registers, from number n on. V31 is zero.
#define ACTIVATE(n) \
	MAX4(31, n, n); MAX4(31, n+1, n+1); MAX4(31, n+2, n+2); MAX4(31, n+3, n+3); \
	MUL4(n, n, n); MUL4(n+1, n+1, n+1); MUL4(n+2, n+2, n+2); MUL4(n+3, n+3, n+3)

// WEIGH adds products with the head at R1 to partial sums in V24 to V27.
#define WEIGH(a, b, c, d) \
	VLD1.P 64(R1), SPARE; \
	VFMLA  V16.S4, a, V24.S4; \
	VFMLA  V17.S4, b, V25.S4; \
	VFMLA  V18.S4, c, V26.S4; \
	VFMLA  V19.S4, d, V27.S4

TEXT ·outputVectors(SB), NOSPLIT, $0-28
	MOVD  sums+0(FP), R0
	MOVD  head+8(FP), R1
	MOVD  size+16(FP), R11
	MOVD  ZR, R4
	VMOVI $0, V24.B16
	VMOVI $0, V25.B16
	VMOVI $0, V26.B16
	VMOVI $0, V27.B16
	VMOVI $0, V31.B16

again:
	QUARTERS(LOAD)
	ACTIVATE(0)
	ACTIVATE(4)
	ACTIVATE(8)
	ACTIVATE(12)
	QUARTERS(WEIGH)
	NEXT_PART(PART)
	ADD4(25, 24, 24)
	ADD4(27, 26, 26)
	ADD4(26, 24, 0)
	ADD_PAIRS4(0, 0, 0)
	ADD_PAIRS4(0, 0, 0)
	FMOVS F0, ret+24(FP)
	RET

TEXT ·backpropagateVectors(SB), NOSPLIT, $0-44
	MOVD  ofSums+0(FP), R0
	MOVD  ofHead+8(FP), R1
	MOVD  sums+16(FP), R2
	MOVD  head+24(FP), R3
	MOVD  size+32(FP), R11
	FMOVS miss+40(FP), F20
	VDUP  V20.S[0], V20.S4
	VMOVI $0, V31.B16
	MOVD  ZR, R4

again:
	VLD1   (R0), [V0.S4]
	VLD1   (R1), [V1.S4]
	VLD1.P 16(R2), [V2.S4]
	VLD1.P 16(R3), [V3.S4]
	MAX4(31, 2, 2)
	MUL4(20, 2, 4)
	VFMLA  V2.S4, V4.S4, V1.S4
	ADD4(4, 4, 4)
	VFMLA  V3.S4, V4.S4, V0.S4
	VST1.P [V0.S4], 16(R0)
	VST1.P [V1.S4], 16(R1)
	NEXT_PART(16)
	RET

TEXT ·spreadVectors(SB), NOSPLIT, $0-48
	MOVD gradient+0(FP), R0
	MOVD rows+8(FP), R2
	MOVD changes_base+16(FP), R3
	MOVD changes_len+24(FP), R9
	MOVD size+40(FP), R11
	MOVD ZR, R4

again:
	QUARTERS(LOAD)
	EACH_CHANGE(ADD_TO_ROW)
	NEXT_PART(PART)
	RET

TEXT ·addScaledVectors(SB), NOSPLIT, $0-28
	MOVD  to+0(FP), R6
	MOVD  from+8(FP), R0
	MOVD  size+16(FP), R11
	FMOVS factor+24(FP), F20
	VDUP  V20.S[0], V20.S4
	MOVD  ZR, R4

again:
	QUARTERS(LOAD)
	QUARTERS(ADD_TO_ROW)
	NEXT_PART(PART)
	RET

TEXT ·adamStepVectors(SB), NOSPLIT, $0-44
	MOVD    weights+0(FP), R0
	MOVD    gradient+8(FP), R1
	MOVD    mean+16(FP), R2
	MOVD    square+24(FP), R3
	MOVD    size+32(FP), R11
	MOVD    $·adamFactors(SB), R5
	VLD3R.P 12(R5), [V16.S4, V17.S4, V18.S4] // for the mean
	VLD3R   (R5), [V21.S4, V22.S4, V23.S4]   // for the square
	FMOVS   rate+40(FP), F20
	VDUP    V20.S[0], V20.S4
	VMOVI   $0, V31.B16
	MOVD    ZR, R4

again:
	VLD1   (R0), [V0.S4]
	VLD1   (R1), [V1.S4]
	VLD1   (R2), [V2.S4]
	VLD1   (R3), [V3.S4]
	VST1.P [V31.S4], 16(R1)

	VMOV   V18.B16, V4.B16
	VFMLA  V17.S4, V1.S4, V4.S4
	VFMLA  V16.S4, V2.S4, V4.S4
	VST1.P [V4.S4], 16(R2)

	VMOV   V23.B16, V5.B16
	VFMLA  V1.S4, V1.S4, V5.S4
	MUL4(22, 5, 5)
	VFMLA  V21.S4, V3.S4, V5.S4
	VST1.P [V5.S4], 16(R3)

	// The estimate has 8 bits, and one step of Newton's method doubles them.
	INVERSE_ROOT4(5, 6)
	MUL4(6, 5, 7)
	ROOT_STEP4(6, 7, 7)
	MUL4(7, 6, 6)
	MUL4(20, 4, 4)
	VFMLA  V6.S4, V4.S4, V0.S4
	VST1.P [V0.S4], 16(R0)
	NEXT_PART(16)
	RET
