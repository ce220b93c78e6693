#include "textflag.h"

// These take a row eight registers at a time, with its offset in AX and its size in R12.
// DI has the row to store or the head, SI the sums, and R8 the inputs' rows.

#define EIGHT_512(DO) DO(0, Z0); DO(64, Z1); DO(128, Z2); DO(192, Z3); DO(256, Z4); DO(320, Z5); DO(384, Z6); DO(448, Z7)
#define EIGHT_256(DO) DO(0, Y0); DO(32, Y1); DO(64, Y2); DO(96, Y3); DO(128, Y4); DO(160, Y5); DO(192, Y6); DO(224, Y7)

#define LOAD(at, v) VMOVUPS at(SI)(AX*1), v
#define STORE(at, v) VMOVUPS v, at(DI)(AX*1)
#define ADD_ROW_512(at, v) VPMULLW at(DX), Z8, Z9; VPADDSW Z9, v, v
#define ADD_ROW_256(at, v) VPMULLW at(DX), Y8, Y9; VPADDSW Y9, v, v
#define WEIGH_512(at, v) VPMAXSW Z15, v, v; VPMULHRSW at(DI)(AX*1), v, Z9; VPMADDWD Z9, v, v; VPADDD v, Z14, Z14
#define WEIGH_256(at, v) VPMAXSW Y15, v, v; VPMULHRSW at(DI)(AX*1), v, Y9; VPMADDWD Y9, v, v; VPADDD v, Y14, Y14

// EACH_CHANGE compares the R10 words at R9 with those at R11. For each bit that differs it has the sign in sign, and the row in DX.
#define EACH_CHANGE(sign, EIGHT, DO) \
	LEAQ ·fixedSigns(SB), R14; \
	XORL CX, CX; \
	JMP  test; \
word: \
	MOVQ (R9)(CX*8), R13; \
	XORQ (R11)(CX*8), R13; \
	JEQ  done; \
bit: \
	TZCNTQ R13, DX; \
	MOVQ   (R9)(CX*8), BX; \
	SHRXQ  DX, BX, BX; \
	ANDL   $1, BX; \
	VPBROADCASTD (R14)(BX*4), sign; \
	MOVQ   CX, BX; \
	SHLQ   $6, BX; \
	ADDQ   BX, DX; \
	IMULQ  R12, DX; \
	ADDQ   R8, DX; \
	ADDQ   AX, DX; \
	EIGHT(DO); \
	BLSRQ  R13, R13; \
	JNE    bit; \
done: \
	INCQ CX; \
test: \
	CMPQ CX, R10; \
	JLT  word

#define NEXT_PART(step) ADDQ $(step), AX; CMPQ AX, R12; JLT again

#define ARGUMENTS \
	MOVQ first+0(FP), DI; \
	MOVQ from+8(FP), SI; \
	MOVQ rows+16(FP), R8; \
	MOVQ before_base+24(FP), R9; \
	MOVQ before_len+32(FP), R10; \
	MOVQ after+48(FP), R11; \
	MOVQ size+56(FP), R12; \
	XORL AX, AX; \
	VPXOR X14, X14, X14; \
	VPXOR X15, X15, X15

#define UNLESS_512(narrow) CMPQ ·vectorBits(SB), $512; JEQ 2(PC); JMP narrow(SB)

#define TOTAL_OF_Y14 \
	VEXTRACTI128 $1, Y14, X0; \
	VPADDD  X14, X0, X0; \
	VPSHUFD $0x4e, X0, X1; \
	VPADDD  X1, X0, X0; \
	VPSHUFD $0xb1, X0, X1; \
	VPADDD  X1, X0, X0

TEXT ·shiftFixedVectors(SB), NOSPLIT, $0-64
	ARGUMENTS
	UNLESS_512(shiftFixed256<>)

again:
	EIGHT_512(LOAD)
	EACH_CHANGE(Z8, EIGHT_512, ADD_ROW_512)
	EIGHT_512(STORE)
	NEXT_PART(512)
	VZEROUPPER
	RET

TEXT shiftFixed256<>(SB), NOSPLIT, $0-64
again:
	EIGHT_256(LOAD)
	EACH_CHANGE(Y8, EIGHT_256, ADD_ROW_256)
	EIGHT_256(STORE)
	NEXT_PART(256)
	VZEROUPPER
	RET

TEXT ·outputFixedVectors(SB), NOSPLIT, $0-68
	ARGUMENTS
	UNLESS_512(outputFixed256<>)

again:
	EIGHT_512(LOAD)
	EACH_CHANGE(Z8, EIGHT_512, ADD_ROW_512)
	EIGHT_512(WEIGH_512)
	NEXT_PART(512)
	VEXTRACTI64X4 $1, Z14, Y0
	VPADDD        Y0, Y14, Y14
	TOTAL_OF_Y14
	VMOVSS X0, ret+64(FP)
	VZEROUPPER
	RET

TEXT outputFixed256<>(SB), NOSPLIT, $0-68
again:
	EIGHT_256(LOAD)
	EACH_CHANGE(Y8, EIGHT_256, ADD_ROW_256)
	EIGHT_256(WEIGH_256)
	NEXT_PART(256)
	TOTAL_OF_Y14
	VMOVSS X0, ret+64(FP)
	VZEROUPPER
	RET
