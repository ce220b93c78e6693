package lanes

import (
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"
)

// example is a random kernel, with the memory that it must turn into want.
type example struct {
	kernel      *Kernel
	end         Plane
	start, want []uint64
}

// newExample computes every gate the obvious way as it makes it. Planes are
// both read and written, and lie far enough apart to need every kind of address.
func newExample(seed uint64, words int) example {
	random := rand.New(rand.NewPCG(seed, 1))
	planes, spacing := 3+random.IntN(90), Plane([]int{1, 1, 37, 150}[seed%4])
	firstRandom := FirstPlane + Plane(planes)*spacing
	e := example{kernel: NewKernel(ample, firstRandom), end: firstRandom + MinRandom + 4}
	e.start = (&Backend{Words: words}).NewMemory(int(e.end))
	for i := int(FirstPlane) * words; i < len(e.start); i++ {
		e.start[i] = random.Uint64()
	}
	e.want = slices.Clone(e.start)
	plane := func(memory []uint64, p Plane) []uint64 { return memory[int(p)*words:][:words] }

	k := e.kernel
	made, values := []Bit{False}, [][]uint64{plane(e.start, Zeros)}
	count := random.IntN(2) * (MinRandom - 3 + random.IntN(8))
	for i, n := 0, max(count, MinRandom); count > 0 && i < n; i++ {
		at := func(lag int) []uint64 { return plane(e.want, firstRandom+Plane((i+n-lag)%n)) }
		for w := range words {
			at(0)[w] = bits.RotateLeft64(at(0)[w]+at(5)[w], 24) ^ at(7)[w]
		}
		if i < count {
			made, values = append(made, k.Random()), append(values, at(0))
		}
	}
	pick := func() (Bit, []uint64) {
		i := random.IntN(len(made))
		if random.IntN(3) > 0 {
			i = len(made) - 1 - random.IntN(min(4, len(made)))
		}
		if random.IntN(2) == 0 {
			return made[i], values[i]
		}
		inverse := slices.Clone(values[i])
		for w := range inverse {
			inverse[w] = ^inverse[w]
		}
		return made[i].Not(), inverse
	}
	unwritten := random.Perm(planes)
	for len(unwritten) > planes/4 {
		if random.IntN(40) == 0 {
			k.aside = [2]int32{k.aside[1], int32(len(k.gates))}
		}
		a, x := pick()
		b, y := pick()
		c, z := pick()
		bit, value := False, make([]uint64, words)
		kind, distance := random.IntN(14), 1+random.IntN(15)
		for w := range value {
			switch kind / 2 {
			case 0:
				bit, value[w] = k.And(a, b), x[w]&y[w]
			case 1:
				bit, value[w] = k.Or(a, b), x[w]|y[w]
			case 2:
				bit, value[w] = k.Xor(a, b), x[w]^y[w]
			case 3:
				bit, value[w] = k.Mux(a, b, c), x[w]&y[w]|^x[w]&z[w]
			case 6:
				bit, value[w] = k.calculate(opUpright+opcode(len(made)%6), a, b, distance), calculate(opUpright+opcode(len(made)%6), x[w], y[w], distance)
			}
		}
		if kind == 11 {
			p := FirstPlane + Plane(unwritten[0])*spacing
			k.Write(p, a)
			copy(plane(e.want, p), x)
			unwritten = unwritten[1:]
			continue
		} else if kind >= 8 && kind < 11 {
			p := FirstPlane + Plane(random.IntN(planes))*spacing
			bit, value = k.Read(p), plane(e.start, p)
		}
		made, values = append(made, bit), append(values, value)
	}
	return e
}

func (k *Kernel) calculate(op opcode, a, b Bit, distance int) Bit {
	return map[opcode]func() Bit{
		opUpright:      func() Bit { return k.Upright(a) },
		opShiftLeft:    func() Bit { return k.ShiftLeft(a, distance) },
		opShiftRight:   func() Bit { return k.ShiftRight(a, distance) },
		opAddFields:    func() Bit { return k.Add(a, b) },
		opMultiplyLow:  func() Bit { return k.MultiplyLow(a, b) },
		opMultiplyHigh: func() Bit { return k.MultiplyHigh(a, b) },
	}[op]()
}

// calculate does an operation on the fields of a word.
func calculate(op opcode, a, b uint64, distance int) (result uint64) {
	for at := 0; at < 64; at += FieldBits {
		x, y := a>>at&0xffff, b>>at&0xffff
		result |= [...]uint64{x, x << distance, x >> distance, x + y, x * y, x * y >> 16}[op-opUpright] & 0xffff << at
	}
	return result
}

func (e example) check(t *testing.T, b *Backend, planes int, run func(memory []uint64)) {
	t.Helper()
	memory := b.NewMemory(planes)
	copy(memory, e.start)
	run(memory)
	for i, want := range e.want {
		if memory[i] != want {
			t.Fatalf("plane %d, word %d is %016x, want %016x", i/b.Words, i%b.Words, memory[i], want)
		}
	}
}

func TestBackendsComputeRandomKernels(t *testing.T) {
	for _, b := range Backends {
		t.Run(b.Name, func(t *testing.T) {
			if !b.Suits() {
				t.Skip("this CPU lacks the instructions")
			}
			for seed := range uint64(100) {
				e := newExample(seed, b.Words)
				p, err := b.Compile(e.kernel, e.end)
				if err != nil {
					t.Fatal(err)
				}
				e.check(t, b, p.Planes, p.Run)
				p.Close()
			}
			if mapped := MappedBytes(); mapped != 0 {
				t.Errorf("%d bytes are still mapped", mapped)
			}
		})
	}
}

// chained returns kernels that each invert a plane, far from the last, unless their guard is clear.
func chained(words int) example {
	const kernels, spacing = 24, 700
	e := example{kernel: NewKernel(ample, noPlane), end: FirstPlane + kernels*spacing}
	e.start = (&Backend{Words: words}).NewMemory(int(e.end))
	e.want = slices.Clone(e.start)
	k := e.kernel
	for i := range kernels {
		guard, lane := FirstPlane+Plane(i*spacing), i*37%(64*words)
		if i%3 > 0 {
			e.start[int(guard)*words+lane/64], e.want[int(guard)*words+lane/64] = 1<<(lane%64), 1<<(lane%64)
		}
		k = k.Then(guard)
		for p := guard + 1; p < guard+9; p++ {
			k.Write(p, k.Read(p).Not())
			for w := 0; w < words && i%3 > 0; w++ {
				e.want[int(p)*words+w] = ^uint64(0)
			}
		}
		// This one must not rely on addresses that the last would have set up.
		k = k.Then(Ones)
		k.Write(guard+10, k.Read(guard+1))
		copy(e.want[int(guard+10)*words:][:words], e.want[int(guard+1)*words:])
	}
	return e
}

func TestBackendsSkipKernelsWhoseGuardIsClear(t *testing.T) {
	for _, b := range Backends {
		e := chained(b.Words)
		if b.architecture == "amd64" {
			code, end := b.instructions(e.kernel, e.end)
			e.check(t, b, int(end), func(memory []uint64) { emulateX86(t, b, code, memory) })
		}
		if b.Suits() {
			p, err := b.Compile(e.kernel, e.end)
			if err != nil {
				t.Fatal(err)
			}
			e.check(t, b, p.Planes, p.Run)
			p.Close()
		}
	}
}

func TestFullAdderIsTwoInstructionsOnAVX512(t *testing.T) {
	k := NewKernel(ample, FirstPlane+10)
	a, b, c := k.Read(FirstPlane), k.Read(FirstPlane+1), k.Read(FirstPlane+2)
	half := k.Xor(a, b)
	k.Write(FirstPlane+3, k.Or(k.And(a, b), k.And(half, c)))
	k.Write(FirstPlane+4, k.Xor(half, c))
	if steps := mapToTriples(k).steps; len(steps) != 4 {
		t.Errorf("got %d steps, want two gates and two writes", len(steps))
	}
}

func TestSupposeFalse(t *testing.T) {
	k := NewKernel(ample, FirstPlane+10)
	condition, x, y := k.Read(FirstPlane).Not(), k.Read(FirstPlane+1), k.Read(FirstPlane+2)
	s := k.SupposeFalse(condition)
	for bit, want := range map[Bit]Bit{
		k.And(condition, x):                 False,
		k.Or(y, k.And(condition, x)):        y,
		k.Mux(condition, x, y.Not()):        y.Not(),
		k.And(x, y):                         k.And(x, y),
		k.And(x, k.Or(y, condition)):        Unknown,
		k.And(condition.Not(), k.Xor(x, y)): k.Xor(x, y),
	} {
		if got := s.Value(bit); got != want {
			t.Errorf("bit %d reduces to %d, want %d", bit, got, want)
		}
	}
}

// Every 12 bits in a row that a lane draws must be uniform, across runs too.
func TestRandomBitsAreUniformWithinALane(t *testing.T) {
	const firstRandom, drawn, window, runs = FirstPlane, MinRandom, 12, 400
	k := NewKernel(ample, firstRandom)
	for range drawn {
		k.Random()
	}
	p, err := Portable.Compile(k, firstRandom+drawn)
	if err != nil {
		t.Fatal(err)
	}
	memory, seeds := Portable.NewMemory(p.Planes), rand.New(rand.NewPCG(1, 2))
	for i := int(firstRandom) * portableWords; i < len(memory); i++ {
		memory[i] = seeds.Uint64()
	}
	var history [64 * portableWords]uint64
	// The masks pick bits in a row, and the bits that the recurrence links.
	masks := []uint64{1<<window - 1, 1 | 1<<5 | 1<<7 | 1<<11 | 1<<10 | 1<<14 | 1<<22 | 1<<12 | 1<<16 | 1<<18 | 1<<20 | 1<<28}
	counts := []map[uint64]float64{{}, {}}
	for run := range 3 * runs {
		p.Run(memory)
		for lane := range history {
			for i := range drawn {
				history[lane] = history[lane]<<1 | memory[(int(firstRandom)+i)*portableWords+lane/64]>>(lane%64)&1
			}
			for i := 0; run%3 == 2 && i < len(masks); i++ {
				counts[i][history[lane]&masks[i]]++
			}
		}
	}
	for i := range masks {
		expected, chiSquare := float64(runs*len(history))/(1<<window), 0.0
		for _, count := range counts[i] {
			chiSquare += (count - expected) * (count - expected) / expected
		}
		// 4095 degrees of freedom have a standard deviation of 90.5.
		if len(counts[i]) != 1<<window || chiSquare < 3700 || chiSquare > 4500 {
			t.Errorf("mask %x: %d patterns, chi-square %.0f", masks[i], len(counts[i]), chiSquare)
		}
	}
}
