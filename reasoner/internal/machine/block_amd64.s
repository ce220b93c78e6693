#include "textflag.h"

#define EIGHT(DO) DO(0, Z0); DO(1, Z1); DO(2, Z2); DO(3, Z3); DO(4, Z4); DO(5, Z5); DO(6, Z6); DO(7, Z7)

#define LOAD_PLACE(i, v) MOVQ (8*i)(SI), DX; VMOVDQU64 (DX)(AX*1), v
#define STORE_PLACE(i, v) MOVQ (8*i)(DI), DX; VMOVDQU64 v, (DX)(AX*1)

// WORDS gives c the even words of a and b, and d the odd ones. PAIRS does so with pairs of words.
#define WORDS(a, b, c, d) VPUNPCKLQDQ b, a, c; VPUNPCKHQDQ b, a, d
#define PAIRS(a, b, c, d) VSHUFI64X2 $0x88, b, a, c; VSHUFI64X2 $0xdd, b, a, d
#define MASKED_PAIRS(a, b, c, d) VSHUFI64X2.Z $0x88, b, a, K1, c; VSHUFI64X2.Z $0xdd, b, a, K1, d

TEXT ·transposeWords(SB), NOSPLIT, $0-40
	MOVQ   to+0(FP), DI
	MOVQ   from+8(FP), SI
	MOVQ   first+16(FP), AX
	MOVQ   end+24(FP), CX
	SHLQ   $6, AX
	SHLQ   $6, CX
	MOVQ   mask+32(FP), DX
	KMOVW  DX, K1

row:
	EIGHT(LOAD_PLACE)
	WORDS(Z0, Z1, Z8, Z9)
	WORDS(Z2, Z3, Z10, Z11)
	WORDS(Z4, Z5, Z12, Z13)
	WORDS(Z6, Z7, Z14, Z15)
	PAIRS(Z8, Z10, Z16, Z18)
	PAIRS(Z9, Z11, Z17, Z19)
	PAIRS(Z12, Z14, Z20, Z22)
	PAIRS(Z13, Z15, Z21, Z23)
	MASKED_PAIRS(Z16, Z20, Z0, Z4)
	MASKED_PAIRS(Z17, Z21, Z1, Z5)
	MASKED_PAIRS(Z18, Z22, Z2, Z6)
	MASKED_PAIRS(Z19, Z23, Z3, Z7)
	EIGHT(STORE_PLACE)
	ADDQ $64, AX
	CMPQ AX, CX
	JLT  row
	VZEROUPPER
	RET

// As swap in transpose.go.
#define SWAP(a, b, shift, mask) \
	VPSRLQ     $shift, a, Z8; \
	VPSLLQ     $shift, b, Z9; \
	VPTERNLOGQ $0xd8, mask, Z8, b; \
	VPTERNLOGQ $0xe4, mask, Z9, a

// SWAPS exchanges blocks of three sizes among eight rows.
#define SWAPS(large, medium, small) \
	SWAP(Z0, Z4, large, Z13); SWAP(Z1, Z5, large, Z13); SWAP(Z2, Z6, large, Z13); SWAP(Z3, Z7, large, Z13); \
	SWAP(Z0, Z2, medium, Z12); SWAP(Z1, Z3, medium, Z12); SWAP(Z4, Z6, medium, Z12); SWAP(Z5, Z7, medium, Z12); \
	SWAP(Z0, Z1, small, Z11); SWAP(Z2, Z3, small, Z11); SWAP(Z4, Z5, small, Z11); SWAP(Z6, Z7, small, Z11)

#define MASK(bits, v) MOVQ $bits, DX; VPBROADCASTQ DX, v
#define NEAR_MASKS MASK(0x0f0f0f0f0f0f0f0f, Z13); MASK(0x3333333333333333, Z12); MASK(0x5555555555555555, Z11)

#define LOAD_FAR(i, v) VMOVDQU64 (512*i)(SI)(AX*1), v
#define STORE_FAR(i, v) VMOVDQU64 v, (512*i)(SI)(AX*1)

// FAR exchanges the blocks of a slab that are a byte wide or more.
#define FAR \
	MASK(0x00000000ffffffff, Z13); \
	MASK(0x0000ffff0000ffff, Z12); \
	MASK(0x00ff00ff00ff00ff, Z11); \
	XORL AX, AX; \
far: \
	EIGHT(LOAD_FAR); \
	SWAPS(32, 16, 8); \
	EIGHT(STORE_FAR); \
	ADDQ $64, AX; \
	CMPQ AX, $512; \
	JLT  far

#define LOAD_NEAR(i, v) VMOVDQU64 (64*i)(SI), v
#define STORE_ROW(i, v) VMOVDQU64 v, K1, (DI); ADDQ BX, DI; DECQ CX; JEQ done

TEXT ·slabToRows(SB), NOSPLIT, $0-40
	MOVQ  slab+0(FP), SI
	MOVQ  rows+8(FP), DI
	MOVQ  stride+16(FP), BX
	MOVQ  count+24(FP), CX
	MOVQ  mask+32(FP), DX
	KMOVW DX, K1
	SHLQ  $3, BX
	FAR
	NEAR_MASKS

near:
	EIGHT(LOAD_NEAR)
	SWAPS(4, 2, 1)
	EIGHT(STORE_ROW)
	ADDQ $512, SI
	JMP  near

done:
	VZEROUPPER
	RET

#define CLEAR(i, v) VPXORQ v, v, v
#define LOAD_STATE(i, v) CMPQ CX, $i; JLE loaded; MOVQ (24*i)(DI), DX; VMOVDQU64.Z (DX)(BX*8), K1, v
#define STORE_NEAR(i, v) VMOVDQU64 v, (64*i)(SI)(AX*1)

TEXT ·slabFromStates(SB), NOSPLIT, $0-40
	MOVQ  slab+0(FP), SI
	MOVQ  states+8(FP), DI
	MOVQ  first+16(FP), BX
	MOVQ  count+24(FP), CX
	MOVQ  mask+32(FP), DX
	KMOVW DX, K1
	NEAR_MASKS
	XORL  AX, AX

near:
	EIGHT(CLEAR)
	EIGHT(LOAD_STATE)

loaded:
	SWAPS(4, 2, 1)
	EIGHT(STORE_NEAR)
	ADDQ $(8*24), DI
	SUBQ $8, CX
	ADDQ $512, AX
	CMPQ AX, $4096
	JLT  near
	FAR
	VZEROUPPER
	RET
