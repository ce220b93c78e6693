//go:build amd64 || arm64

package lanes

// enter calls generated code with the address of its memory.
func enter(code *byte, memory *uint64)
