package lanes

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestBackendsStrideAsThePlainLoopDoes(t *testing.T) {
	const busy, firstRandom = FirstPlane, FirstPlane + 1
	random := rand.New(rand.NewPCG(1, 2))
	for _, b := range slices.DeleteFunc(slices.Clone(Backends), func(b *Backend) bool { return !b.Suits() }) {
		k := NewKernel(ample, firstRandom)
		k.Write(busy, k.And(k.Read(busy), k.Or(k.Random(), k.Random())))
		p, err := b.Compile(k, firstRandom+MinRandom)
		if err != nil {
			t.Fatal(err)
		}
		for range 200 {
			ring, memory := make([]Turn, 1+random.IntN(3)), b.NewMemory(p.Planes)
			for i := range ring {
				ring[i] = Turn{p, &ring[(i+1)%len(ring)], random.IntN(50), random.IntN(2) == 0}
			}
			for i := int(busy) * b.Words; i < len(memory); i++ {
				memory[i] = random.Uint64()
			}
			got := Stride{Turn: &ring[0], Turns: 1 + random.IntN(30), Started: 32 * b.Words, Credit: random.IntN(600 * b.Words)}
			want, plain := got, b.NewMemory(p.Planes)
			copy(plain, memory)
			got.Run(memory, busy)
			if want.runPlainly(plain, plain[int(busy)*b.Words:][:b.Words]); got != want {
				t.Fatalf("%s: got %+v, want %+v", b.Name, got, want)
			}
		}
		p.Close()
	}
}
