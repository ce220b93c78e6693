package lanes

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"runtime"

	"golang.org/x/arch/arm64/arm64asm"
	"golang.org/x/arch/x86/x86asm"
)

var portableSigns = [...]string{
	opAnd: "and", opOr: "or", opXor: "xor", opAndNot: "andn", opAdd: "random",
	opShiftLeft: "shl", opShiftRight: "shr", opAddFields: "add", opMultiplyLow: "mul", opMultiplyHigh: "mulh",
}

// Write lists a program: machine code as it disassembles, or the interpreter's operations on planes.
func (p *Program) Write(w io.Writer) error {
	out := bufio.NewWriter(w)
	for _, op := range p.ops {
		if op.op == opSkip {
			fmt.Fprintf(out, "\tskip %d unless p%d\n", op.dst, op.a)
			continue
		}
		last := fmt.Sprint("p", op.b)
		if op.op.isShift() {
			last = fmt.Sprint(op.distance)
		}
		fmt.Fprintf(out, "\t%s p%d, p%d, %s\n", portableSigns[op.op], op.dst, op.a, last)
	}
	for code := p.code; len(code) > 0; {
		text, size, err := disassemble(runtime.GOARCH, code)
		if err != nil {
			return fmt.Errorf("cannot disassemble % x: %w", code[:min(len(code), 15)], err)
		}
		fmt.Fprintf(out, "\t%s\n", text)
		code = code[size:]
	}
	return out.Flush()
}

func disassemble(architecture string, code []byte) (text string, size int, err error) {
	if architecture == "arm64" {
		instruction, err := arm64asm.Decode(code)
		return arm64asm.GNUSyntax(instruction), 4, err
	}
	if bytes.HasPrefix(code, vzeroupper) {
		// The decoder would take the next byte for an operand.
		return "vzeroupper", len(vzeroupper), nil
	}
	instruction, err := x86asm.Decode(code, 64)
	return x86asm.IntelSyntax(instruction, 0, nil), instruction.Len, err
}
