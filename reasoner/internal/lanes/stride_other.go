//go:build !amd64

package lanes

func (s *Stride) runNatively(memory, busy []uint64) bool { return false }
