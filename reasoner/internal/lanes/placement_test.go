package lanes

import (
	"testing"
	"time"
)

func TestTheFastestCopyIsFoundDespiteNoise(t *testing.T) {
	usual, calls := []time.Duration{115, 130, 100, 115}, 0
	got := fastest(len(usual), func(i int) time.Duration {
		switch calls++; {
		case calls == 2:
			return 50 // a slow copy has one quiet moment
		case calls == 7:
			return 5000 // the fast one is interrupted
		case calls > 12:
			return 2 * usual[i] // the machine gets busy
		}
		return usual[i]
	})
	if got != 2 {
		t.Errorf("chose copy %d of %v", got, usual)
	}
}

func TestPlacedProgramsStillRunAndLeaveNoCopies(t *testing.T) {
	for _, b := range Backends {
		if b.Usable() != nil {
			continue
		}
		var ring []*Program
		for i := range Plane(3) {
			k := NewKernel(ample, 0)
			k.Write(FirstPlane+i+1, k.Read(FirstPlane+i).Not())
			p, err := b.Compile(k, FirstPlane+4)
			if err != nil {
				t.Fatal(err)
			}
			defer p.Close()
			ring = append(ring, p)
		}
		// The garbage collector may free the code of other tests meanwhile.
		before := MappedBytes()
		for range 10 {
			b.Place(ring)
		}
		memory := b.NewMemory(ring[0].Planes + 8)
		memory[int(FirstPlane)*b.Words] = 5
		for _, p := range ring {
			p.Run(memory)
		}
		if got := memory[int(FirstPlane+3)*b.Words]; got != ^uint64(5) || MappedBytes() > before {
			t.Errorf("%s: got %#x, and %d more bytes are mapped", b.Name, got, MappedBytes()-before)
		}
	}
}
