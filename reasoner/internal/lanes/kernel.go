// Package lanes runs a circuit on hundreds of games at once.
//
// Memory is an array of planes. A plane is one vector register wide and holds
// one wire, a bit for each game. A Kernel reads and writes planes. Compile maps
// its gates to what the CPU offers, allocates registers and emits machine code.
package lanes

import (
	"throng/reasoner/internal/budget"
	"throng/reasoner/internal/gateset"
	"throng/reasoner/internal/grow"
)

// Plane numbers a vector in memory.
type Plane int32

// Memory starts with constant planes.
const (
	Zeros Plane = iota
	Ones
	// rotatedBytes says where each byte of a rotated word comes from.
	rotatedBytes
	firstMask
	// FirstPlane is the first that kernels may use as they like.
	FirstPlane = firstMask + Plane(len(masks))
)

// Bit is a gate's value or its inverse: twice the gate, plus one if inverted.
type Bit int32

// Gate 0 is the constant.
const (
	False Bit = 0
	True  Bit = 1
)

// Not returns the inverse.
func (b Bit) Not() Bit { return b ^ 1 }

func (b Bit) gate() int32    { return int32(b >> 1) }
func (b Bit) inverted() bool { return b&1 == 1 }

// gate is a load, whose a is the plane, an and, a xor, or an operation on fields.
type gate struct {
	op       opcode
	distance uint8
	a, b     Bit
}

func (g gate) isLogic() bool { return g.op == opAnd || g.op == opXor }

type write struct {
	plane Plane
	value Bit
	// after is the number of gates made before it.
	after int32
}

// Kernel is a straight-line program of two-input gates. Gates run in the order
// in which they were made, so build what belongs together together. Equal gates
// are made once, constants fold, and unused gates cost nothing. Once it has passed
// its limits it is garbage, and Compile fails.
type Kernel struct {
	*budget.Meter
	gates  []gate
	writes []write
	known  gateset.Set
	reads  map[Plane]Bit
	// random planes, from firstRandom on, are renewed before anything else runs.
	firstRandom Plane
	random      int
	// aside is the range of gates that are in no hurry.
	aside [2]int32
	// guard and next place it in a chain.
	guard Plane
	next  *Kernel
}

// NewKernel returns an empty kernel whose random bits live from this plane on.
func NewKernel(limits budget.Limits, firstRandom Plane) *Kernel {
	// The other half is for the graph that the kernel is made from.
	return newKernel(limits.Meter(2), firstRandom)
}

func newKernel(meter *budget.Meter, firstRandom Plane) *Kernel {
	return &Kernel{
		Meter: meter, gates: []gate{{op: opLoad, a: Bit(Zeros)}},
		known: gateset.New(0), reads: map[Plane]Bit{}, firstRandom: firstRandom, guard: Ones,
	}
}

// gateBytes is about what a gate or a write takes at the peak of Compile.
const gateBytes = 128

// Read returns what a plane held when the kernel started.
func (k *Kernel) Read(p Plane) Bit {
	if k.reads[p] == False {
		k.reads[p], k.gates = Bit(len(k.gates)<<1), grow.Append(k.gates, gate{op: opLoad, a: Bit(p)})
		k.Take(gateBytes)
	}
	return k.reads[p]
}

// Write sets a plane. No plane may be written twice.
func (k *Kernel) Write(p Plane, value Bit) {
	if g := k.gates[value.gate()]; g.op != opLoad || Plane(g.a) != p || value.inverted() {
		k.writes = grow.Append(k.writes, write{p, value, int32(len(k.gates))})
		k.Take(gateBytes)
	}
}

// Random returns a fair bit that is new in every lane and run. Its plane must
// have been seeded, as must the first MinRandom.
func (k *Kernel) Random() Bit {
	k.random++
	return k.Read(k.firstRandom + Plane(k.random-1))
}

// And returns the conjunction.
func (k *Kernel) And(a, b Bit) Bit {
	a, b = min(a, b), max(a, b)
	switch {
	case a == False || a == b.Not():
		return False
	case a == True || a == b:
		return b
	}
	if x, y := k.gates[a.gate()], k.gates[b.gate()]; a.inverted() && b.inverted() &&
		x.op == opAnd && y.op == opAnd && x.a == y.a.Not() && x.b == y.b.Not() {
		return k.Xor(x.a, x.b)
	}
	return k.intern(gate{op: opAnd, a: a, b: b})
}

// Or returns the disjunction.
func (k *Kernel) Or(a, b Bit) Bit { return k.And(a.Not(), b.Not()).Not() }

// Xor returns whether the two differ.
func (k *Kernel) Xor(a, b Bit) Bit {
	parity := (a ^ b) & 1
	switch a, b = min(a, b)&^1, max(a, b)&^1; a {
	case b:
		return parity
	case False:
		return b | parity
	}
	return k.intern(gate{op: opXor, a: a, b: b}) | parity
}

// Mux returns yes where the condition holds and no elsewhere.
func (k *Kernel) Mux(condition, yes, no Bit) Bit {
	if yes == no {
		return yes
	}
	return k.Or(k.And(condition, yes), k.And(condition.Not(), no))
}

func (k *Kernel) intern(g gate) Bit {
	if !k.Work(1) {
		return False
	}
	fresh, hash := int32(len(k.gates)), gateset.Hash(gateset.Hash(uint64(g.op)<<32, int32(g.a)), int32(g.b))
	n := k.known.Intern(int(g.b.gate()), hash, fresh, func(n int32) bool { return k.gates[n] == g })
	if n == fresh {
		k.gates = grow.Append(k.gates, g)
		k.Take(gateBytes)
	}
	return Bit(n << 1)
}
