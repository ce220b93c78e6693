package lanes

import (
	"math/bits"
	"unsafe"
)

// The portable back end interprets a schedule. Its planes are wide, so that one
// dispatch pays for many words.
const portableWords = 8

type vector [portableWords]uint64

// portableOp computes plane dst from planes a and b. opAdd stands for a whole
// step of the random generator.
type portableOp struct {
	op        opcode
	distance  uint8
	dst, a, b Plane
}

// assignPlanes gives every value a plane, since the interpreter has no registers.
func assignPlanes(k *Kernel, s *schedule, firstScratch Plane) (ops []portableOp, end Plane) {
	ops = make([]portableOp, 0, len(s.steps))
	k.eachRandom(func(plane, added, xored Plane) {
		ops = append(ops, portableOp{op: opAdd, dst: plane, a: added, b: xored})
	})
	pool, reader := scratch{start: firstScratch, end: firstScratch}, s.readers()
	next, again := s.nextUses()
	needed := func(p Plane) (value, bool) {
		old, read := reader[p]
		return old, read && next[old] != never && s.homes[old] == p
	}
	for i, step := range s.steps {
		if !s.Work(1) {
			break
		}
		op := portableOp{op: step.op, distance: step.table, a: s.homes[step.in[0]], b: s.homes[step.in[step.inputs-1]]}
		if step.op == opStore {
			if old, live := needed(Plane(step.out)); live {
				s.homes[old] = pool.take()
				ops = append(ops, portableOp{op: opOr, dst: s.homes[old], a: Plane(step.out), b: Plane(step.out)})
			}
		}
		for j, v := range step.in[:step.inputs] {
			if next[v] != never && again[i][j] == never {
				pool.release(s.homes[v])
			}
			next[v] = again[i][j]
		}
		if step.op == opStore {
			op.op, op.dst = opOr, Plane(step.out)
			if op.dst != op.a {
				ops = append(ops, op)
			}
			continue
		}
		// A value that is written at once is computed in place.
		op.dst = noPlane
		if then := s.steps[i+1]; then.op == opStore && then.in[0] == step.out {
			if _, live := needed(Plane(then.out)); !live {
				op.dst = Plane(then.out)
			}
		}
		if op.dst == noPlane {
			op.dst = pool.take()
		}
		s.homes[step.out] = op.dst
		ops = append(ops, op)
	}
	return ops, pool.end
}

func interpret(ops []portableOp, memory []uint64) {
	planes := unsafe.Slice((*vector)(unsafe.Pointer(&memory[0])), len(memory)/portableWords)
	for at := 0; at < len(ops); at++ {
		op := &ops[at]
		if op.op == opSkip {
			if planes[op.a] == (vector{}) {
				at += int(op.dst)
			}
			continue
		}
		d, a, b := &planes[op.dst], &planes[op.a], &planes[op.b]
		// Go does not unroll loops, and a loop here would halve the speed.
		switch op.op {
		case opAnd:
			d[0] = a[0] & b[0]
			d[1] = a[1] & b[1]
			d[2] = a[2] & b[2]
			d[3] = a[3] & b[3]
			d[4] = a[4] & b[4]
			d[5] = a[5] & b[5]
			d[6] = a[6] & b[6]
			d[7] = a[7] & b[7]
		case opOr:
			d[0] = a[0] | b[0]
			d[1] = a[1] | b[1]
			d[2] = a[2] | b[2]
			d[3] = a[3] | b[3]
			d[4] = a[4] | b[4]
			d[5] = a[5] | b[5]
			d[6] = a[6] | b[6]
			d[7] = a[7] | b[7]
		case opXor:
			d[0] = a[0] ^ b[0]
			d[1] = a[1] ^ b[1]
			d[2] = a[2] ^ b[2]
			d[3] = a[3] ^ b[3]
			d[4] = a[4] ^ b[4]
			d[5] = a[5] ^ b[5]
			d[6] = a[6] ^ b[6]
			d[7] = a[7] ^ b[7]
		case opAndNot:
			d[0] = b[0] &^ a[0]
			d[1] = b[1] &^ a[1]
			d[2] = b[2] &^ a[2]
			d[3] = b[3] &^ a[3]
			d[4] = b[4] &^ a[4]
			d[5] = b[5] &^ a[5]
			d[6] = b[6] &^ a[6]
			d[7] = b[7] &^ a[7]
		default:
			op.calculate(d, a, b)
		}
	}
}

// calculate does the operations that are not gates.
func (op *portableOp) calculate(d, a, b *vector) {
	type fields [len(vector{}) * 64 / FieldBits]uint16
	z, x, y := (*fields)(unsafe.Pointer(d)), (*fields)(unsafe.Pointer(a)), (*fields)(unsafe.Pointer(b))
	distance := op.distance % FieldBits
	switch op.op {
	case opAdd:
		for i := range d {
			d[i] = bits.RotateLeft64(d[i]+a[i], rotation) ^ b[i]
		}
	case opShiftLeft:
		kept := uint64(^uint16(0)<<distance) * eachField
		for i := range d {
			d[i] = a[i] << distance & kept
		}
	case opShiftRight:
		kept := uint64(^uint16(0)>>distance) * eachField
		for i := range d {
			d[i] = a[i] >> distance & kept
		}
	case opAddFields:
		const tops = eachField << (FieldBits - 1)
		for i := range d {
			d[i] = (a[i]&^tops + b[i]&^tops) ^ (a[i]^b[i])&tops
		}
	case opMultiplyLow:
		for i := range z {
			z[i] = x[i] * y[i]
		}
	case opMultiplyHigh:
		for i := range z {
			z[i] = uint16(uint32(x[i]) * uint32(y[i]) >> FieldBits)
		}
	}
}
