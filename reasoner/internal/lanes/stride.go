package lanes

import (
	"math/bits"
	"runtime"
)

// A Stride runs a ring of programs, and between them only counts the lanes that are still busy.
// A small game's step takes under 50 ns, and a loop in Go would add a tenth to that.
type Stride struct {
	// Turn comes next, and Turns is the most that are left to take.
	Turn  *Turn
	Turns int
	// Each turn adds the lanes that it leaves Busy to Sum, and takes the rest of those Started from Credit.
	Started, Busy, Sum, Credit int
}

// Turn is a place in the ring. All its programs must be of one back end, and be closed together.
type Turn struct {
	Program *Program
	Next    *Turn
	// Allowance is added to the credit each time.
	Allowance int
	// MayStop lets a stride that has no credit left stop before this turn.
	MayStop bool
}

// Run takes at least one turn, and stops early if no lane of the plane is busy, or when it is Spent.
// The memory must be enough for every program.
func (s *Stride) Run(memory []uint64, busy Plane) {
	p := s.Turn.Program
	p.check(memory)
	if plane := memory[int(busy)*p.words:][:p.words]; p.code == nil || !s.runNatively(memory, plane) {
		s.runPlainly(memory, plane)
	}
	runtime.KeepAlive(p)
}

// Spent reports whether the credit is used up, at a turn that allows a stop.
func (s *Stride) Spent() bool { return s.Credit < 0 && s.Turn.MayStop }

func (s *Stride) runPlainly(memory, busy []uint64) {
	for {
		s.Turn.Program.Run(memory)
		s.Busy = 0
		for _, word := range busy {
			s.Busy += bits.OnesCount64(word)
		}
		s.Sum, s.Credit = s.Sum+s.Busy, s.Credit+s.Turn.Allowance+s.Busy-s.Started
		if s.Turn, s.Turns = s.Turn.Next, s.Turns-1; s.Turns == 0 || s.Busy == 0 || s.Spent() {
			return
		}
	}
}
