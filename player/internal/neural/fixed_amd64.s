#include "textflag.h"

// These take a row eight registers at a time, with its offset in AX and its size in R12.
// DI has the row to store or the head, SI the sums, and R8 that part of the inputs' rows.

#define EIGHT_512(DO) DO(0, Z0); DO(64, Z1); DO(128, Z2); DO(192, Z3); DO(256, Z4); DO(320, Z5); DO(384, Z6); DO(448, Z7)
#define EIGHT_256(DO) DO(0, Y0); DO(32, Y1); DO(64, Y2); DO(96, Y3); DO(128, Y4); DO(160, Y5); DO(192, Y6); DO(224, Y7)

#define LOAD(at, v) VMOVUPS at(SI)(AX*1), v
#define STORE(at, v) VMOVUPS v, at(DI)(AX*1)
#define ADD_ROW_512(at, v) VPMULLW at(DX), Z8, Z9; VPADDSW Z9, v, v
#define ADD_ROW_256(at, v) VPMULLW at(DX), Y8, Y9; VPADDSW Y9, v, v
#define WEIGH_512(at, v) VPMAXSW Z15, v, v; VPMULHRSW at(DI)(AX*1), v, Z9; VPMADDWD Z9, v, v; VPADDD v, Z14, Z14
#define WEIGH_256(at, v) VPMAXSW Y15, v, v; VPMULHRSW at(DI)(AX*1), v, Y9; VPMADDWD Y9, v, v; VPADDD v, Y14, Y14

// EACH_CHANGE follows those at R9 between the bounds at R11. For each it has the sign in sign, and the row in DX.
#define EACH_CHANGE(sign, EIGHT, DO) \
	MOVL (R11), CX; \
	MOVL 4(R11), R13; \
	CMPL CX, R13; \
	JEQ  done; \
change: \
	MOVWLZX (R9)(CX*2), DX; \
	MOVL    DX, BX; \
	ANDL    $1, BX; \
	VPBROADCASTD (R10)(BX*4), sign; \
	SHRL    $1, DX; \
	IMULQ   R12, DX; \
	ADDQ    R8, DX; \
	EIGHT(DO); \
	INCL    CX; \
	CMPL    CX, R13; \
	JNE     change; \
done:

#define NEXT_PART(step) ADDQ $(step), AX; ADDQ $(step), R8; CMPQ AX, R12; JLT again

#define ARGUMENTS \
	MOVQ first+0(FP), DI; \
	MOVQ from+8(FP), SI; \
	MOVQ rows+16(FP), R8; \
	MOVQ changes+24(FP), R9; \
	MOVQ bounds+32(FP), R11; \
	MOVQ size+40(FP), R12; \
	LEAQ ·fixedSigns(SB), R10; \
	XORL AX, AX; \
	VPXOR X14, X14, X14; \
	VPXOR X15, X15, X15

#define UNLESS_512(narrow) CMPQ ·vectorBits(SB), $512; JEQ 2(PC); JMP narrow(SB)

#define LOGITS MOVQ logits_base+48(FP), R14; MOVQ logits_len+56(FP), R15

// NEXT_STATE stores the total of Y14 in the logit at R14, of which R15 are left.
#define NEXT_STATE \
	VEXTRACTI128 $1, Y14, X0; \
	VPADDD    X14, X0, X0; \
	VPSHUFD   $0x4e, X0, X1; \
	VPADDD    X1, X0, X0; \
	VPSHUFD   $0xb1, X0, X1; \
	VPADDD    X1, X0, X0; \
	VCVTDQ2PS X0, X0; \
	VMULSS    unit+72(FP), X0, X0; \
	VMOVSS    X0, (R14); \
	ADDQ      $4, R14; \
	ADDQ      $4, R11; \
	SUBQ      AX, R8; \
	XORL      AX, AX; \
	VPXOR     X14, X14, X14; \
	DECQ      R15; \
	JNE       again

TEXT ·shiftFixedVectors(SB), NOSPLIT, $0-48
	ARGUMENTS
	UNLESS_512(shiftFixed256<>)

again:
	EIGHT_512(LOAD)
	EACH_CHANGE(Z8, EIGHT_512, ADD_ROW_512)
	EIGHT_512(STORE)
	NEXT_PART(512)
	VZEROUPPER
	RET

TEXT shiftFixed256<>(SB), NOSPLIT, $0-48
again:
	EIGHT_256(LOAD)
	EACH_CHANGE(Y8, EIGHT_256, ADD_ROW_256)
	EIGHT_256(STORE)
	NEXT_PART(256)
	VZEROUPPER
	RET

TEXT ·outputsFixedVectors(SB), NOSPLIT, $0-76
	ARGUMENTS
	UNLESS_512(outputsFixed256<>)
	LOGITS

again:
	EIGHT_512(LOAD)
	EACH_CHANGE(Z8, EIGHT_512, ADD_ROW_512)
	EIGHT_512(WEIGH_512)
	NEXT_PART(512)
	VEXTRACTI64X4 $1, Z14, Y0
	VPADDD        Y0, Y14, Y14
	NEXT_STATE
	VZEROUPPER
	RET

TEXT outputsFixed256<>(SB), NOSPLIT, $0-76
	LOGITS

again:
	EIGHT_256(LOAD)
	EACH_CHANGE(Y8, EIGHT_256, ADD_ROW_256)
	EIGHT_256(WEIGH_256)
	NEXT_PART(256)
	NEXT_STATE
	VZEROUPPER
	RET

// As Share in net.go, eight at a time.
TEXT ·share256(SB), NOSPLIT, $0-24
	MOVQ logits_base+0(FP), SI
	MOVQ logits_len+8(FP), CX
	VBROADCASTSS ·shareFactors+0(SB), Y8
	VBROADCASTSS ·shareFactors+4(SB), Y9
	VBROADCASTSS ·shareFactors+8(SB), Y10
	VBROADCASTSS ·shareFactors+12(SB), Y11
	VBROADCASTSS ·shareFactors+16(SB), Y12
	VPCMPEQD Y13, Y13, Y13
	VPSLLD   $31, Y13, Y13

eight:
	VANDPS  (SI), Y13, Y2
	VANDNPS (SI), Y13, Y0
	VMINPS  Y8, Y0, Y0
	VMULPS  Y9, Y0, Y1
	VADDPS  Y10, Y1, Y1
	VMULPS  Y1, Y0, Y0
	VADDPS  Y11, Y0, Y0
	VMULPS  Y0, Y0, Y0
	VMULPS  Y0, Y0, Y0
	VMULPS  Y0, Y0, Y0
	VMULPS  Y0, Y0, Y0
	VADDPS  Y11, Y0, Y0
	VDIVPS  Y0, Y11, Y0
	VSUBPS  Y0, Y12, Y0
	VORPS   Y2, Y0, Y0
	VADDPS  Y12, Y0, Y0
	VMOVUPS Y0, (SI)
	ADDQ    $32, SI
	SUBQ    $8, CX
	JGT     eight
	VZEROUPPER
	RET
