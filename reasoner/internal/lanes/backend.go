package lanes

import (
	"fmt"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sys/cpu"

	"throng/reasoner/internal/budget"
)

// Backend is one way to run kernels.
type Backend struct {
	Name string
	// Words is the size of a plane; there are 64 lanes to a word.
	Words int

	architecture string
	hasFeatures  bool
	registers    int
	// fromMemory says that a gate can take an input straight from memory.
	fromMemory bool
	// These are nil for the interpreter.
	schedule func(*Kernel) *schedule
	encode   func(*budget.Meter, []instruction) []byte
	// shorten may rename planes and registers to suit the encoder. It returns the end of the planes.
	shorten func(code []instruction, firstScratch Plane) Plane
	// regions is nil unless the code has dials.
	regions *regions
}

// Portable runs everywhere, since it generates no code.
var Portable = &Backend{Name: "portable", Words: portableWords}

// Backends lists every back end, the fastest first.
var Backends = []*Backend{
	{"avx512", 8, "amd64", cpu.X86.HasAVX512F && cpu.X86.HasAVX512BW, 32, true, mapToTriples, encodeAVX512, nil, nil},
	{"avx2", 4, "amd64", cpu.X86.HasAVX2, 16, true, mapToPairs, encodeAVX2, shortenAVX2, nil},
	{"neon", 2, "arm64", true, neonSpare, false, mapToPairs, encodeNEON, nil, nil},
	Portable,
}

// Named returns the back end of this name, or nil.
func Named(name string) *Backend {
	if i := slices.IndexFunc(Backends, func(b *Backend) bool { return b.Name == name }); i >= 0 {
		return Backends[i]
	}
	return nil
}

// Suits reports whether this CPU and system have the back end's instructions.
func (b *Backend) Suits() bool {
	return b.encode == nil || b.architecture == runtime.GOARCH && b.hasFeatures
}

// Usable says why the back end cannot run here, if it cannot.
func (b *Backend) Usable() error {
	switch {
	case !b.Suits():
		return fmt.Errorf("this CPU cannot run the %s back end", b.Name)
	case b.encode != nil && mayGenerateCode() != nil:
		return fmt.Errorf("the system refuses the generated code of the %s back end: %w", b.Name, mayGenerateCode())
	}
	return nil
}

var mayGenerateCode = sync.OnceValue(func() error {
	pages, err := mapCode([]byte{0})
	if err == nil {
		unmapCode(pages)
	}
	return err
})
