package lanes

// runNatively is for generated code, whose CPUs all have POPCNT.
func (s *Stride) runNatively(memory, busy []uint64) bool {
	s.Turn = stride(s, &memory[0], busy)
	return true
}

// stride is runPlainly, but returns the next turn, since assembly must not write pointers.
//
//go:noescape
func stride(s *Stride, memory *uint64, busy []uint64) *Turn
