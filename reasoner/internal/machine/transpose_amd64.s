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

// EIGHT swaps blocks of three sizes among the eight rows that lie gap bytes apart from SI.
#define EIGHT(gap, large, medium, small) \
	VMOVDQU (0*gap)(SI), Y0; \
	VMOVDQU (1*gap)(SI), Y1; \
	VMOVDQU (2*gap)(SI), Y2; \
	VMOVDQU (3*gap)(SI), Y3; \
	VMOVDQU (4*gap)(SI), Y4; \
	VMOVDQU (5*gap)(SI), Y5; \
	VMOVDQU (6*gap)(SI), Y6; \
	VMOVDQU (7*gap)(SI), Y7; \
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

// func transposeAVX2(t *tile)
TEXT ·transposeAVX2(SB), NOSPLIT, $0-8
	MOVQ t+0(FP), SI
	MASK(0x00000000ffffffff, X13, Y13)
	MASK(0x0000ffff0000ffff, X12, Y12)
	MASK(0x00ff00ff00ff00ff, X11, Y11)
	MOVQ $8, CX

far:
	EIGHT(256, 32, 16, 8)
	ADDQ $32, SI
	DECQ CX
	JNZ  far

	MOVQ t+0(FP), SI
	MASK(0x0f0f0f0f0f0f0f0f, X13, Y13)
	MASK(0x3333333333333333, X12, Y12)
	MASK(0x5555555555555555, X11, Y11)
	MOVQ $8, CX

near:
	EIGHT(32, 4, 2, 1)
	ADDQ $256, SI
	DECQ CX
	JNZ  near
	VZEROUPPER
	RET
