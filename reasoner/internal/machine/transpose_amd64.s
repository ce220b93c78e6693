#include "textflag.h"

// As swap in transpose.go.
#define SWAP(a, b, shift, mask) \
	VPSRLQ $shift, a, Y8; \
	VPXOR  b, Y8, Y8; \
	VPAND  mask, Y8, Y8; \
	VPXOR  Y8, b, b; \
	VPSLLQ $shift, Y8, Y8; \
	VPXOR  Y8, a, a

#define MASK(bits, x, y) \
	MOVQ         $bits, DX; \
	VMOVQ        DX, x; \
	VPBROADCASTQ x, y

// EIGHT swaps blocks of three sizes among eight rows. It reads them AX bytes apart
// from DI, and writes them gap bytes apart from SI.
#define EIGHT(gap, large, medium, small) \
	LEAQ    (AX)(AX*2), BX; \
	LEAQ    (DI)(AX*4), DX; \
	VMOVDQU (DI), Y0; \
	VMOVDQU (DI)(AX*1), Y1; \
	VMOVDQU (DI)(AX*2), Y2; \
	VMOVDQU (DI)(BX*1), Y3; \
	VMOVDQU (DX), Y4; \
	VMOVDQU (DX)(AX*1), Y5; \
	VMOVDQU (DX)(AX*2), Y6; \
	VMOVDQU (DX)(BX*1), Y7; \
	SWAP(Y0, Y4, large, Y13); \
	SWAP(Y1, Y5, large, Y13); \
	SWAP(Y2, Y6, large, Y13); \
	SWAP(Y3, Y7, large, Y13); \
	SWAP(Y0, Y2, medium, Y12); \
	SWAP(Y1, Y3, medium, Y12); \
	SWAP(Y4, Y6, medium, Y12); \
	SWAP(Y5, Y7, medium, Y12); \
	SWAP(Y0, Y1, small, Y11); \
	SWAP(Y2, Y3, small, Y11); \
	SWAP(Y4, Y5, small, Y11); \
	SWAP(Y6, Y7, small, Y11); \
	VMOVDQU Y0, (0*gap)(SI); \
	VMOVDQU Y1, (1*gap)(SI); \
	VMOVDQU Y2, (2*gap)(SI); \
	VMOVDQU Y3, (3*gap)(SI); \
	VMOVDQU Y4, (4*gap)(SI); \
	VMOVDQU Y5, (5*gap)(SI); \
	VMOVDQU Y6, (6*gap)(SI); \
	VMOVDQU Y7, (7*gap)(SI)

// func transposeAVX2(t *tile, from *uint64, words int)
TEXT ·transposeAVX2(SB), NOSPLIT, $0-24
	MOVQ t+0(FP), SI
	MOVQ from+8(FP), DI
	MOVQ words+16(FP), R8
	SHLQ $3, R8
	MOVQ R8, AX
	SHLQ $3, AX
	MASK(0x00000000ffffffff, X13, Y13)
	MASK(0x0000ffff0000ffff, X12, Y12)
	MASK(0x00ff00ff00ff00ff, X11, Y11)
	MOVQ $8, CX

far:
	EIGHT(256, 32, 16, 8)
	ADDQ $32, SI
	ADDQ R8, DI
	DECQ CX
	JNZ  far

	MOVQ t+0(FP), SI
	MASK(0x0f0f0f0f0f0f0f0f, X13, Y13)
	MASK(0x3333333333333333, X12, Y12)
	MASK(0x5555555555555555, X11, Y11)
	MOVQ $8, CX
	MOVQ $32, AX

near:
	MOVQ SI, DI
	EIGHT(32, 4, 2, 1)
	ADDQ $256, SI
	DECQ CX
	JNZ  near
	VZEROUPPER
	RET
