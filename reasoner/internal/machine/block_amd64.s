#include "textflag.h"

// Nine bits number a vector, and nine more a bit in it. Each shuffle of two vectors exchanges one of the
// former for one of the six that number a byte, and GFNI exchanges three of those for the last three.

#define LOW(DO) DO(0, Z0); DO(1, Z1); DO(2, Z2); DO(3, Z3); DO(4, Z4); DO(5, Z5); DO(6, Z6); DO(7, Z7)
#define HIGH(DO) DO(0, Z8); DO(1, Z9); DO(2, Z10); DO(3, Z11); DO(4, Z12); DO(5, Z13); DO(6, Z14); DO(7, Z15)

// BACKWARDS is the order in which GFNI takes the rows of a square.
#define BACKWARDS(DO) DO(0, Z7); DO(1, Z6); DO(2, Z5); DO(3, Z4); DO(4, Z3); DO(5, Z2); DO(6, Z1); DO(7, Z0)

#define BYTES(a, b, c, d) VPUNPCKLBW b, a, c; VPUNPCKHBW b, a, d

// INTERLEAVE gives each word of the high vectors a byte from each of the low ones.
#define INTERLEAVE \
	BYTES(Z0, Z4, Z8, Z12); BYTES(Z1, Z5, Z9, Z13); BYTES(Z2, Z6, Z10, Z14); BYTES(Z3, Z7, Z11, Z15); \
	BYTES(Z8, Z10, Z0, Z2); BYTES(Z9, Z11, Z1, Z3); BYTES(Z12, Z14, Z4, Z6); BYTES(Z13, Z15, Z5, Z7); \
	BYTES(Z0, Z1, Z8, Z9); BYTES(Z2, Z3, Z10, Z11); BYTES(Z4, Z5, Z12, Z13); BYTES(Z6, Z7, Z14, Z15)

// A slab is at DI, and its vectors lie 128 bytes apart.
#define START_SLAB MOVQ $0x8040201008040201, DX; VPBROADCASTQ DX, Z16; XORL AX, AX
#define STORE_TURNED(i, v) VGF2P8AFFINEQB $0, v, Z16, v; VMOVDQU64 v, (1024*i)(DI)(AX*1)
#define LOAD_SLAB(i, v) VMOVDQU64 (128*i)(DI), v
#define STORE_SLAB(i, v) VMOVDQU64 v, (128*i)(DI)

// FINISH_SLAB follows the loading of eight rows, and goes back for the next eight until it has had all.
#define FINISH_SLAB \
	INTERLEAVE; \
	HIGH(STORE_TURNED); \
	ADDQ $128, AX; \
	CMPQ AX, $1024; \
	JLT  eight; \
again: \
	LOW(LOAD_SLAB); \
	INTERLEAVE; \
	HIGH(STORE_SLAB); \
	ADDQ $1024, DI; \
	SUBQ $128, AX; \
	JNE  again; \
	VZEROUPPER

#define LOAD_PLANE(i, v) VMOVDQU64 (64*i)(SI)(AX*4), v

TEXT ·slabOfPlanes(SB), NOSPLIT, $0-16
	MOVQ slab+0(FP), DI
	MOVQ planes+8(FP), SI
	START_SLAB

eight:
	BACKWARDS(LOAD_PLANE)
	FINISH_SLAB
	RET

#define CLEAR(i, v) VPXORQ v, v, v
#define LOAD_STATE(i, v) MOVQ (24*i)(SI), DX; VMOVDQU64.Z (DX)(BX*8), K1, v
#define LOAD_ANY_STATE(i, v) CMPQ CX, $i; JLE loaded; LOAD_STATE(i, v)

TEXT ·slabOfStates(SB), NOSPLIT, $0-40
	MOVQ  slab+0(FP), DI
	MOVQ  states+8(FP), SI
	MOVQ  count+16(FP), CX
	MOVQ  first+24(FP), BX
	MOVQ  mask+32(FP), DX
	KMOVW DX, K1
	START_SLAB

eight:
	CMPQ CX, $8
	JLT  few
	BACKWARDS(LOAD_STATE)

loaded:
	ADDQ $(8*24), SI
	SUBQ $8, CX
	FINISH_SLAB
	RET

few:
	LOW(CLEAR)
	BACKWARDS(LOAD_ANY_STATE)
	JMP loaded

// WORDS gives c the even words of a and b, and d the odd ones. PAIRS does so with pairs of words.
#define WORDS(a, b, c, d) VPUNPCKLQDQ b, a, c; VPUNPCKHQDQ b, a, d
#define PAIRS(a, b, c, d) VSHUFI64X2 $0x88, b, a, c; VSHUFI64X2 $0xdd, b, a, d
#define MASKED_PAIRS(a, b, c, d) VSHUFI64X2.Z $0x88, b, a, K1, c; VSHUFI64X2.Z $0xdd, b, a, K1, d

#define LOAD_EACH_SLAB(i, v) VMOVDQU64 (8192*(i/2)+64*(i%2))(SI), v

// STORE_ROWS writes the two that come so many after the first at DX, as far as CX are left.
#define STORE_ROWS(after, a, b) \
	CMPQ      CX, $after; \
	JLE       next; \
	VMOVDQU64 a, K2, (DX); \
	CMPQ      CX, $(after+1); \
	JEQ       next; \
	VMOVDQU64 b, K2, (DX)(BX*1); \
	ADDQ      R8, DX

TEXT ·joinSlabs(SB), NOSPLIT, $0-48
	MOVQ  rows+0(FP), DI
	MOVQ  slabs+8(FP), SI
	MOVQ  stride+16(FP), BX
	MOVQ  count+24(FP), CX
	MOVQ  filled+32(FP), DX
	KMOVW DX, K1
	MOVQ  mask+40(FP), DX
	KMOVW DX, K2
	SHLQ  $3, BX
	IMUL3Q $128, BX, R8
	MOVL  $64, AX

eight:
	LOW(LOAD_EACH_SLAB)
	WORDS(Z0, Z1, Z8, Z9); WORDS(Z2, Z3, Z10, Z11); WORDS(Z4, Z5, Z12, Z13); WORDS(Z6, Z7, Z14, Z15)
	PAIRS(Z8, Z10, Z0, Z2); PAIRS(Z9, Z11, Z1, Z3); PAIRS(Z12, Z14, Z4, Z6); PAIRS(Z13, Z15, Z5, Z7)
	MASKED_PAIRS(Z0, Z4, Z8, Z12); MASKED_PAIRS(Z1, Z5, Z9, Z13); MASKED_PAIRS(Z2, Z6, Z10, Z14); MASKED_PAIRS(Z3, Z7, Z11, Z15)
	MOVQ DI, DX
	STORE_ROWS(0, Z8, Z9)
	STORE_ROWS(128, Z10, Z11)
	STORE_ROWS(256, Z12, Z13)
	STORE_ROWS(384, Z14, Z15)

next:
	ADDQ $128, SI
	LEAQ (DI)(BX*2), DI
	SUBQ $2, CX
	JLE  done
	DECQ AX
	JNE  eight

done:
	VZEROUPPER
	RET
