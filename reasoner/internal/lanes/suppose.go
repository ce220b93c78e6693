package lanes

// Suppose tells what bits reduce to where one condition is false.
type Suppose struct {
	kernel    *Kernel
	condition Bit
	values    []Bit
}

// Unknown is what Suppose gives for a bit that reduces to no existing one.
const Unknown Bit = -1

// SupposeFalse starts such reasoning. It covers gates made later too.
func (k *Kernel) SupposeFalse(condition Bit) *Suppose {
	return &Suppose{kernel: k, condition: condition}
}

// Value returns a bit that equals b where the condition is false, or Unknown.
func (s *Suppose) Value(b Bit) Bit {
	for n := int32(len(s.values)); n <= b.gate(); n++ {
		s.values = append(s.values, s.reduce(n))
	}
	if v := s.values[b.gate()]; v != Unknown {
		return v ^ b&1
	}
	return Unknown
}

func (s *Suppose) reduce(n int32) Bit {
	g := s.kernel.gates[n]
	if n == s.condition.gate() && n != 0 {
		return s.condition & 1
	}
	if g.op == opLoad {
		return Bit(n << 1)
	}
	a, b := s.Value(g.a), s.Value(g.b)
	switch {
	case a == g.a && b == g.b:
		return Bit(n << 1)
	case g.op != opAnd:
		return Unknown
	case a == False || b == False:
		return False
	case a == True:
		return b
	case b == True:
		return a
	}
	return Unknown
}
