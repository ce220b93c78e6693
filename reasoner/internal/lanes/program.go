package lanes

import (
	"errors"
	"fmt"
	"math/bits"
	"runtime"
	"sync/atomic"
	"unsafe"
)

// Program is a kernel that is ready to run.
type Program struct {
	// Planes is how much memory it needs, scratch included.
	Planes       int
	Instructions int
	CodeBytes    int

	words   int
	ops     []portableOp
	code    []byte
	cleanup runtime.Cleanup
}

// Offsets must fit in the 32 bits that an instruction has for them.
const maxPlanes = 1 << 24

var mappedBytes atomic.Int64

// MappedBytes returns how much generated code the process holds.
func MappedBytes() int64 { return mappedBytes.Load() }

// Compile makes a program that uses the planes from firstScratch on as it
// likes. The back end must be usable.
func (b *Backend) Compile(k *Kernel, firstScratch Plane) (*Program, error) {
	if k.Err() != nil {
		return nil, k.Err()
	}
	p := &Program{words: b.Words}
	if b.encode == nil {
		ops, end := portableOps(k, firstScratch)
		p.ops, p.Planes, p.Instructions = ops, int(end), len(ops)
		return p, k.Err()
	}
	instructions, end := b.instructions(k, firstScratch)
	if end > maxPlanes {
		return nil, errors.New("the circuit has too many wires for generated code")
	}
	code := b.encode(k.Meter, instructions)
	if k.Err() != nil {
		return nil, k.Err()
	}
	p.Planes, p.Instructions, p.CodeBytes = int(end), len(instructions), len(code)
	if err := p.load(code); err != nil {
		return nil, fmt.Errorf("cannot map generated code: %w", err)
	}
	return p, nil
}

func (p *Program) load(code []byte) error {
	pages, err := mapCode(code)
	if err == nil {
		mappedBytes.Add(int64(len(pages)))
		p.code, p.cleanup = pages, runtime.AddCleanup(p, release, pages)
	}
	return err
}

// Bytes is the memory that the program itself takes.
func (p *Program) Bytes() int64 {
	return int64(len(p.code) + cap(p.ops)*int(unsafe.Sizeof(portableOp{})))
}

func release(pages []byte) {
	mappedBytes.Add(-int64(len(pages)))
	unmapCode(pages)
}

// Run runs the program on memory from NewMemory. Go cannot preempt generated
// code, but this call gives it the chance each time round.
//
//go:noinline
func (p *Program) Run(memory []uint64) {
	if p.check(memory); p.code == nil {
		interpret(p.ops, memory)
		return
	}
	enter(&p.code[0], &memory[0])
	runtime.KeepAlive(p)
}

func (p *Program) check(memory []uint64) {
	if len(memory) < p.Planes*p.words {
		panic("lanes: a program ran after Close, or on too little memory")
	}
}

// Close unmaps the code at once, where the garbage collector would do so later.
func (p *Program) Close() {
	if p.code != nil {
		p.cleanup.Stop()
		release(p.code)
	}
	p.code, p.ops, p.Planes = nil, nil, maxPlanes
}

// NewMemory returns this many planes, aligned, with the constant ones set.
func (b *Backend) NewMemory(planes int) []uint64 {
	alignment, origin := uintptr(64), uintptr(0)
	if b.regions != nil {
		alignment, origin = regionBytes, uintptr(b.regions.origin)
	}
	words := make([]uint64, planes*b.Words+int(alignment/8))
	skip := -(uintptr(unsafe.Pointer(&words[0])) + origin) % alignment / 8
	words = words[skip:][:planes*b.Words]
	for i := range b.Words {
		words[int(Ones)*b.Words+i] = ^uint64(0)
		words[int(rotatedBytes)*b.Words+i] = bits.RotateLeft64(0x0706050403020100+0x0808080808080808*uint64(i%2), rotation)
		for m, mask := range masks {
			words[(int(firstMask)+m)*b.Words+i] = uint64(mask) * eachField
		}
	}
	return words
}
