#include "textflag.h"

#define WORDS_ARGUMENTS \
	MOVQ words_base+0(FP), DI; \
	MOVQ bounds_base+24(FP), R11; \
	MOVQ bounds_len+32(FP), R13; \
	MOVQ pivot_base+48(FP), R9; \
	MOVQ pivot_len+56(FP), R12; \
	MOVQ states_base+72(FP), SI

// NEXT_STATE stores the count in DX as a state's bound, and goes on to the next if there is one.
#define NEXT_STATE \
	LEAQ (SI)(R12*8), SI; \
	ADDQ $4, R11; \
	MOVL DX, (R11); \
	DECQ R13; \
	JNE  state

// BITS_ARGUMENTS leaves R13 at the last of the words, which is spare.
#define BITS_ARGUMENTS \
	MOVQ changes_base+0(FP), DI; \
	MOVQ words_base+24(FP), R11; \
	MOVQ words_len+32(FP), R13; \
	MOVQ pivot_base+48(FP), R9; \
	MOVQ states_base+72(FP), SI; \
	LEAQ -4(R11)(R13*4), R13

// EACH_WORD begins the loop over the words. AX has one's place among all the states' words, and BX among the pivot's.
#define EACH_WORD \
	XORL    DX, DX; \
	CMPQ    R11, R13; \
	JEQ     done; \
word: \
	MOVL    (R11), AX; \
	MOVBLZX AX, BX; \
	SHRL    $9, AX

// NEXT_WORD ends that loop, and stores the count in DX in the spare word.
#define NEXT_WORD \
	ADDQ $4, R11; \
	CMPQ R11, R13; \
	JNE  word; \
done: \
	MOVL DX, (R11)

// LIST_WORDS appends those of eight words that differ, of the ones in mask. Y0 has their entries, and DX counts the list.
#define LIST_WORDS(mask) \
	VMOVDQU64.Z   (SI)(AX*8), mask, Z1; \
	VPCMPQ        $4, (R9)(AX*8), Z1, mask, K2; \
	VPCOMPRESSD.Z Y0, K2, Y1; \
	VMOVDQU       Y1, (DI)(DX*4); \
	KMOVW         K2, BX; \
	POPCNTL       BX, BX; \
	ADDQ          BX, DX

TEXT ·findWords512(SB), NOSPLIT, $0-104
	WORDS_ARGUMENTS

	// A state's last one to eight words, from R8 on, are those of K1.
	LEAQ  -1(R12), R8
	ANDQ  $-8, R8
	MOVQ  R12, CX
	SUBQ  R8, CX
	MOVL  $255, BX
	KMOVW BX, K3
	BZHIL CX, BX, BX
	KMOVW BX, K1

	// Y3 has the entries of a state's first words. Y4 leads to those of the next eight, and Y5 to the next state's.
	MOVQ         $0x0706050403020100, BX
	VMOVQ        BX, X3
	VPMOVZXBD    X3, Y3
	VPSLLD       $9, Y3, Y4
	VPADDD       Y4, Y3, Y3
	MOVL         $0x1008, BX
	VPBROADCASTD BX, Y4
	VPBROADCASTD R12, Y5
	VPSLLD       $9, Y5, Y5
	XORL         DX, DX
	DECQ         R13

state:
	XORL    AX, AX
	VMOVDQA Y3, Y0
	TESTQ   R8, R8
	JEQ     last

eight:
	LIST_WORDS(K3)
	VPADDD Y4, Y0, Y0
	ADDQ   $8, AX
	CMPQ   AX, R8
	JNE    eight

last:
	LIST_WORDS(K1)
	VPADDD Y5, Y3, Y3
	NEXT_STATE
	MOVQ DX, ret+96(FP)
	VZEROUPPER
	RET

// The change of each bit of a word, if it is gained.
#define EIGHT_BITS(i) DATA gains<>+(8*i)(SB)/8, $(0x0e0c0a0806040200+i*0x1010101010101010)
EIGHT_BITS(0); EIGHT_BITS(1); EIGHT_BITS(2); EIGHT_BITS(3); EIGHT_BITS(4); EIGHT_BITS(5); EIGHT_BITS(6); EIGHT_BITS(7)
GLOBL gains<>(SB), RODATA|NOPTR, $64

TEXT ·findBits512(SB), NOSPLIT, $0-104
	BITS_ARGUMENTS
	VMOVDQU64  gains<>(SB), Z2
	VPTERNLOGQ $0xff, Z3, Z3, Z3
	VPSUBB     Z3, Z2, Z3

	EACH_WORD
	VPBROADCASTW  (R11), Y4
	KMOVQ         (R9)(BX*8), K1
	KMOVQ         (SI)(AX*8), K2
	MOVQ          (SI)(AX*8), AX
	XORQ          (R9)(BX*8), AX
	KXORQ         K1, K2, K2
	VPBLENDMB     Z3, Z2, K1, Z0
	VPCOMPRESSB   Z0, K2, Z0
	VPSLLW        $7, Y4, Y4
	MOVL          DX, (R11)
	MOVQ          DX, CX
	POPCNTQ       AX, AX
	ADDQ          AX, DX

sixteen:
	VPMOVZXBW X0, Y1
	VPADDW    Y4, Y1, Y1
	VMOVDQU   Y1, (DI)(CX*2)
	SUBL      $16, AX
	JGT       more

	NEXT_WORD
	MOVQ DX, ret+96(FP)
	VZEROUPPER
	RET

more:
	VALIGNQ $2, Z0, Z0, Z0
	ADDQ    $16, CX
	JMP     sixteen

// LIST_FOUR appends those of four words that differ in Y1 and Y2. X0 has the first one's entry, and DX counts the list.
#define LIST_FOUR \
	VPCMPEQQ  Y1, Y2, Y1; \
	VMOVMSKPD Y1, BX; \
	XORL      $15, BX; \
	POPCNTL   BX, CX; \
	ADDL      BX, BX; \
	VPADDD    (R10)(BX*8), X0, X1; \
	VMOVDQU   X1, (DI)(DX*4); \
	ADDQ      CX, DX

DATA places<>+0(SB)/8, $0
DATA places<>+8(SB)/8, $1
DATA places<>+16(SB)/8, $2
DATA places<>+24(SB)/8, $3
GLOBL places<>(SB), RODATA|NOPTR, $32

TEXT ·findWords256(SB), NOSPLIT, $0-104
	WORDS_ARGUMENTS
	LEAQ ·entriesOfFour(SB), R10

	// A state's last one to four words, from R8 on, are those of Y6. Y7 has the pivot's.
	LEAQ         -1(R12), R8
	ANDQ         $-4, R8
	MOVQ         R12, CX
	SUBQ         R8, CX
	VMOVQ        CX, X6
	VPBROADCASTQ X6, Y6
	VPCMPGTQ     places<>(SB), Y6, Y6
	VPMASKMOVQ   (R9)(R8*8), Y6, Y7

	// X3 has the entry of a state's first word. X4 leads to that of the next four, and X5 to the next state's.
	VPXOR        X3, X3, X3
	MOVL         $0x804, BX
	VMOVD        BX, X4
	VPBROADCASTD X4, X4
	VMOVD        R12, X5
	VPBROADCASTD X5, X5
	VPSLLD       $9, X5, X5
	XORL         DX, DX
	DECQ         R13

state:
	XORL    AX, AX
	VMOVDQA X3, X0
	TESTQ   R8, R8
	JEQ     last

four:
	VMOVDQU (SI)(AX*8), Y1
	VMOVDQU (R9)(AX*8), Y2
	LIST_FOUR
	VPADDD  X4, X0, X0
	ADDQ    $4, AX
	CMPQ    AX, R8
	JNE     four

last:
	VPMASKMOVQ (SI)(AX*8), Y6, Y1
	VMOVDQA    Y7, Y2
	LIST_FOUR
	VPADDD     X5, X3, X3
	NEXT_STATE
	MOVQ DX, ret+96(FP)
	VZEROUPPER
	RET

// LOWEST_CHANGE is lowestChange, with first in BX, before in R8 and differ in AX.
#define LOWEST_CHANGE(at) \
	TZCNTQ AX, R10; \
	BTQ    R10, R8; \
	ADCL   R10, R10; \
	ADDL   BX, R10; \
	MOVW   R10, at(CX); \
	BLSRQ  AX, AX

TEXT ·findBitsBMI(SB), NOSPLIT, $0-104
	BITS_ARGUMENTS

	EACH_WORD
	MOVQ    (R9)(BX*8), R8
	MOVQ    (SI)(AX*8), AX
	XORQ    R8, AX
	SHLL    $7, BX
	MOVL    DX, (R11)
	LEAQ    (DI)(DX*2), CX
	POPCNTQ AX, R12
	ADDQ    R12, DX

four:
	LOWEST_CHANGE(0)
	LOWEST_CHANGE(2)
	LOWEST_CHANGE(4)
	LOWEST_CHANGE(6)
	LEAQ 8(CX), CX
	JNE  four

	NEXT_WORD
	MOVQ DX, ret+96(FP)
	RET
