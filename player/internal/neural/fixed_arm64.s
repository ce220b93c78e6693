#include "textflag.h"

// Go's assembler lacks these instructions on eight halfwords. They take register
// numbers, with the destination last.
#define ENCODE(op, m, n, d) WORD $((op) | ((m)<<16) | ((n)<<5) | (d))
#define MUL8(m, n, d) ENCODE(0x4e609c00, m, n, d) // MUL
#define ADD8(m, n, d) ENCODE(0x4e600c00, m, n, d) // SQADD
#define MAX8(m, n, d) ENCODE(0x4e606400, m, n, d) // SMAX
#define MUL_HIGH8(m, n, d) ENCODE(0x6e60b400, m, n, d) // SQRDMULH
#define ADD_PRODUCTS8(m, n, d) ENCODE(0x0e608000, m, n, d); ENCODE(0x4e608000, m, n, d+1) // SMLAL, SMLAL2

// A row is taken a part at a time, in V0 to V15. R4 is the part's offset, and R11 the row's size.
// R1 has the row to store or the head, R0 the sums, and R2 the inputs' rows.
#define PART 256
#define SPARE [V16.H8, V17.H8, V18.H8, V19.H8]
#define FOUR(DO, n) DO(16, n); DO(17, n+1); DO(18, n+2); DO(19, n+3)
#define WITH_ROW(row, DO) \
	VLD1.P 64(row), SPARE; FOUR(DO, 0); \
	VLD1.P 64(row), SPARE; FOUR(DO, 4); \
	VLD1.P 64(row), SPARE; FOUR(DO, 8); \
	VLD1.P 64(row), SPARE; FOUR(DO, 12)

#define ADD_ROW(spare, n) MUL8(20, spare, spare); ADD8(spare, n, n)
#define WEIGH(spare, n) MAX8(31, n, n); MUL_HIGH8(n, spare, spare); ADD_PRODUCTS8(spare, n, 24)

// SHIFT loads a part, and follows the changes at R3 between the bounds at R9. For each it has the sign in V20, and the row in R6.
#define SHIFT \
	VLD1.P 64(R0), [V0.H8, V1.H8, V2.H8, V3.H8]; \
	VLD1.P 64(R0), [V4.H8, V5.H8, V6.H8, V7.H8]; \
	VLD1.P 64(R0), [V8.H8, V9.H8, V10.H8, V11.H8]; \
	VLD1.P 64(R0), [V12.H8, V13.H8, V14.H8, V15.H8]; \
	ADD  R4, R2, R12; \
	LDPW (R9), (R5, R8); \
	CMP  R8, R5; \
	BEQ  done; \
change: \
	MOVHU (R3)(R5<<1), R6; \
	SBFX  $0, R6, $1, R7; \
	ORR   $1, R7; \
	VDUP  R7, V20.H8; \
	LSR   $1, R6; \
	MADD  R11, R12, R6, R6; \
	WITH_ROW(R6, ADD_ROW); \
	ADD   $1, R5; \
	CMP   R8, R5; \
	BNE   change; \
done:

#define NEXT_PART ADD $PART, R4; CMP R11, R4; BLT again

#define ARGUMENTS \
	MOVD first+0(FP), R1; \
	MOVD from+8(FP), R0; \
	MOVD rows+16(FP), R2; \
	MOVD changes+24(FP), R3; \
	MOVD bounds+32(FP), R9; \
	MOVD size+40(FP), R11; \
	MOVD ZR, R4

TEXT ·shiftFixedVectors(SB), NOSPLIT, $0-48
	ARGUMENTS

again:
	SHIFT
	VST1.P [V0.H8, V1.H8, V2.H8, V3.H8], 64(R1)
	VST1.P [V4.H8, V5.H8, V6.H8, V7.H8], 64(R1)
	VST1.P [V8.H8, V9.H8, V10.H8, V11.H8], 64(R1)
	VST1.P [V12.H8, V13.H8, V14.H8, V15.H8], 64(R1)
	NEXT_PART
	RET

TEXT ·outputsFixedVectors(SB), NOSPLIT, $0-76
	ARGUMENTS
	MOVD  logits_base+48(FP), R19
	MOVD  logits_len+56(FP), R20
	FMOVS unit+72(FP), F30
	VMOVI $0, V31.B16

state:
	VMOVI $0, V24.B16
	VMOVI $0, V25.B16

again:
	SHIFT
	WITH_ROW(R1, WEIGH)
	NEXT_PART
	VADD    V25.S4, V24.S4, V24.S4
	VADDV   V24.S4, V0
	VMOV    V0.S[0], R6
	SCVTFWS R6, F0
	FMULS   F30, F0
	FMOVS.P F0, 4(R19)
	ADD     $4, R9
	SUB     R11, R0
	SUB     R11, R1
	MOVD    ZR, R4
	SUB     $1, R20
	CBNZ    R20, state
	RET
