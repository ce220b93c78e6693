#include "go_asm.h"
#include "textflag.h"

#define COUNT(offset) \
	POPCNTQ offset(SI), CX; \
	ADDQ    CX, AX

// Generated code keeps no register but SP and R14, so the turn lives in the result.
TEXT ·stride(SB), NOSPLIT, $8-48
	MOVQ s+0(FP), DI
	MOVQ Stride_Turn(DI), BX
	MOVQ BX, ret+40(FP)

again:
	MOVQ Turn_Program(BX), AX
	MOVQ memory+8(FP), DI
	MOVQ Program_code(AX), AX
	CALL AX

	MOVQ busy_base+16(FP), SI
	XORL AX, AX
	COUNT(0)
	COUNT(8)
	COUNT(16)
	COUNT(24)
	CMPQ busy_len+24(FP), $4
	JEQ  counted
	COUNT(32)
	COUNT(40)
	COUNT(48)
	COUNT(56)

counted:
	MOVQ  s+0(FP), DI
	MOVQ  ret+40(FP), BX
	MOVQ  AX, Stride_Busy(DI)
	ADDQ  AX, Stride_Sum(DI)
	MOVQ  Stride_Credit(DI), CX
	ADDQ  Turn_Allowance(BX), CX
	SUBQ  Stride_Started(DI), CX
	ADDQ  AX, CX
	MOVQ  CX, Stride_Credit(DI)
	MOVQ  Turn_Next(BX), BX
	MOVQ  BX, ret+40(FP)
	DECQ  Stride_Turns(DI)
	JEQ   done
	TESTQ AX, AX
	JEQ   done

	// One branch for both conditions is easier to predict.
	SHRQ  $63, CX
	TESTB CX, Turn_MayStop(BX)
	JEQ   again

done:
	RET
