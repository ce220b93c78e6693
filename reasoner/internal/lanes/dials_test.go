package lanes

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// The planes wander over parts of three regions, and mostly stay in one.
func TestDialsReachTheSamePlanesInFewerBytes(t *testing.T) {
	const planes = 3 * regionPlanes
	for seed := range uint64(20) {
		random := rand.New(rand.NewPCG(seed, 0))
		origin := Plane(random.IntN(regionPlanes))
		b := Named("avx2").withDials(origin)
		memory := b.NewMemory(planes)
		for i := range memory {
			memory[i] = random.Uint64()
		}
		start, want := slices.Clone(memory), slices.Clone(memory)
		var code []instruction
		var recent [12]int
		pick := func() []uint64 {
			at := random.IntN(1 + random.IntN(len(recent)))
			if random.IntN(4) == 0 {
				recent[at] = int(origin) + random.IntN(regionPlanes)
			} else if random.IntN(30) == 0 {
				recent[at] = random.IntN(planes)
			}
			plane := recent[at] ^ random.IntN(windowPlanes)
			code = append(code, instruction{op: [...]opcode{opLoad, opXor, opStore}[len(code)%3], b: operand(plane)})
			return want[plane*b.Words:][:b.Words]
		}
		for range minDialled {
			x, y, to := pick(), pick(), pick()
			for w := range to {
				to[w] = x[w] ^ y[w]
			}
		}
		p, bytes := &Program{Planes: planes, words: b.Words}, b.encode(ample.Meter(1), code)
		if plain := encodeAVX2(ample.Meter(1), code); len(bytes) >= len(plain) {
			t.Errorf("seed %d: %d bytes with dials, and %d without", seed, len(bytes), len(plain))
		}
		if emulateX86(t, b, code, memory); !slices.Equal(memory, want) {
			t.Fatalf("seed %d: wrong when emulated", seed)
		}
		if copy(memory, start); b.Usable() == nil && p.load(bytes) == nil {
			if p.Run(memory); !slices.Equal(memory, want) {
				t.Fatalf("seed %d: wrong when run", seed)
			}
			p.Close()
		}
	}
}
