package lanes

import "iter"

// Kernels can be chained into one program. They share nothing but memory, so one
// that has nothing to do in any lane can be jumped over.

// Then returns an empty kernel that runs after this one, unless its guard is
// false in every lane. Ones guards nothing.
func (k *Kernel) Then(guard Plane) *Kernel {
	k.next = newKernel(k.Meter, k.firstRandom)
	k.next.guard = guard
	return k.next
}

// chain yields this kernel and those that follow it.
func (k *Kernel) chain() iter.Seq[*Kernel] {
	return func(yield func(*Kernel) bool) {
		for ; k != nil && yield(k); k = k.next {
		}
	}
}

// Writes yields each plane that a chain writes, after the guard of its kernel.
func (k *Kernel) Writes() iter.Seq2[Plane, Plane] {
	return func(yield func(guard, plane Plane) bool) {
		for k := range k.chain() {
			for _, w := range k.writes {
				if !yield(k.guard, w.plane) {
					return
				}
			}
		}
	}
}

// instructions returns those of a chain, and the end of the planes that they use.
func (b *Backend) instructions(first *Kernel, firstScratch Plane) (all []instruction, end Plane) {
	for k := range first.chain() {
		// Polish would add a tenth to the time that a huge kernel takes to compile.
		s, polish := b.schedule(k), len(k.gates) <= hugeKernel
		if polish {
			s = s.weave(k.aside[0], k.aside[1]).hoist()
		}
		code, used := allocate(s, b.registers, b.fromMemory, firstScratch)
		if polish && b.shorten != nil && k.Err() == nil {
			used = b.shorten(code, firstScratch)
		}
		if k.random > 0 {
			code = append(renewRandom(k, b.fromMemory), code...)
		}
		if end = max(end, used); k.guard != Ones {
			all, code = append(all, instruction{op: opLoad, b: operand(k.guard)}, instruction{op: opSkip, b: inRegister(0)}), append(code, instruction{op: opResume, b: inRegister(0)})
		}
		all = append(all, code...)
	}
	return all, end
}

// portableOps is like instructions. A skip has its guard in a, and in dst how many operations it jumps over.
func portableOps(first *Kernel, firstScratch Plane) (all []portableOp, end Plane) {
	for k := range first.chain() {
		ops, used := assignPlanes(k, mapToPairs(k), firstScratch)
		if end = max(end, used); k.guard != Ones {
			all = append(all, portableOp{op: opSkip, a: k.guard, dst: Plane(len(ops))})
		}
		all = append(all, ops...)
	}
	return all, end
}
