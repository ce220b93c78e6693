package lanes

import "slices"

// instruction is one machine instruction. dst and a are registers. A shift has its distance in table.
type instruction struct {
	op            opcode
	table, dst, a uint8
	b             operand
}

// operand is a plane, or if negative the complement of a register's number.
type operand int32

func inRegister(r uint8) operand   { return ^operand(r) }
func (o operand) isRegister() bool { return o < 0 }
func (o operand) register() uint8  { return uint8(^o) }

const (
	noRegister uint8 = 0xff
	noValue    value = -1
)

// allocator assigns registers in one pass. With the whole future known, it
// evicts the value whose next use is farthest, as Belady did.
type allocator struct {
	*schedule
	scratch
	// fromMemory says that an instruction's last input may be a plane.
	fromMemory bool
	code       []instruction
	now        int32
	next       []int32
	again      [][3]int32
	registerOf []uint8
	holds      []value
	// reader holds the value that each plane of the caller's starts with.
	reader map[Plane]value
}

// scratch hands out planes for values that do not fit in registers. The last
// one freed is the first reused, which keeps the working set in cache.
type scratch struct {
	start, end Plane
	free       []Plane
}

func (s *scratch) take() Plane {
	if n := len(s.free) - 1; n >= 0 {
		p := s.free[n]
		s.free = s.free[:n]
		return p
	}
	s.end++
	return s.end - 1
}

func (s *scratch) release(p Plane) {
	if p >= s.start {
		s.free = append(s.free, p)
	}
}

func (s *schedule) readers() map[Plane]value {
	reader := map[Plane]value{}
	for v, home := range s.homes {
		if home != noPlane {
			reader[home] = value(v)
		}
	}
	return reader
}

// allocate returns a schedule's instructions and the end of the planes that they use.
func allocate(s *schedule, registers int, fromMemory bool, firstScratch Plane) ([]instruction, Plane) {
	a := allocator{
		schedule: s, scratch: scratch{start: firstScratch, end: firstScratch}, fromMemory: fromMemory,
		code: make([]instruction, 0, len(s.steps)*3/2), reader: s.readers(),
		registerOf: make([]uint8, len(s.homes)), holds: make([]value, registers),
	}
	for v := range a.registerOf {
		a.registerOf[v] = noRegister
	}
	for r := range a.holds {
		a.holds[r] = noValue
	}
	a.next, a.again = s.nextUses()
	for i, step := range s.steps {
		a.now = int32(i)
		switch {
		case !s.Work(1):
			return nil, a.end
		case step.op == opStore:
			a.write(step, a.again[i])
		case step.inputs == 1:
			a.shift(step, a.again[i])
		case step.inputs == 3:
			a.triple(step, a.again[i])
		default:
			a.pair(step, a.again[i])
		}
	}
	return a.code, a.end
}

func (a *allocator) shift(s step, again [3]int32) {
	r := a.load(s.in[0])
	a.retire(s, again)
	a.define(s.out, instruction{op: s.op, table: s.table, dst: a.vacate(), a: r, b: inRegister(r)})
}

func (a *allocator) pair(s step, again [3]int32) {
	x, y := 0, 1
	if a.awaited(s.in[0], again[0]) > a.awaited(s.in[1], again[1]) && s.op != opAndNot {
		x, y = 1, 0
	}
	next := instruction{op: s.op, a: a.load(s.in[x])}
	next.b = a.operand(s.in[y])
	var tables [3]uint8
	tables[x], tables[y] = leafTables[1], leafTables[2]
	next.table = compose(s.table, tables)
	a.retire(s, again)
	next.dst = a.vacate()
	a.define(s.out, next)
}

// triple has to overwrite its first input, so it puts there one that is dying,
// or else absent, or else not wanted for the longest time.
func (a *allocator) triple(s step, again [3]int32) {
	last, first, bestScore := 0, 0, int64(-1)
	for i := range 3 {
		if a.awaited(s.in[i], again[i]) > a.awaited(s.in[last], again[last]) {
			last = i
		}
	}
	for i, v := range s.in {
		score := int64(again[i])
		if resident := a.registerOf[v] != noRegister; resident && again[i] == never {
			score += 2
		} else if !resident && i != last {
			score = int64(never) + 1
		}
		if score > bestScore {
			first, bestScore = i, score
		}
	}
	if last == first {
		last = (first + 1) % 3
	}
	middle := 3 - first - last
	next := instruction{op: opTable, a: a.load(s.in[middle])}
	next.b = a.operand(s.in[last])
	if next.dst = a.registerOf[s.in[first]]; next.dst == noRegister || again[first] != never {
		source := a.place(s.in[first])
		a.next[s.in[first]] = again[first]
		if next.dst = a.vacate(); source != inRegister(next.dst) {
			a.code = append(a.code, instruction{op: opLoad, dst: next.dst, b: source})
		}
	}
	var tables [3]uint8
	tables[first], tables[middle], tables[last] = leafTables[0], leafTables[1], leafTables[2]
	next.table = compose(s.table, tables)
	a.retire(s, again)
	a.define(s.out, next)
}

func (a *allocator) write(s step, again [3]int32) {
	v, plane := s.in[0], Plane(s.out)
	r := a.load(v)
	if old, read := a.reader[plane]; read && a.next[old] != never && a.homes[old] == plane {
		a.load(old)
		a.homes[old] = noPlane
	}
	a.code = append(a.code, instruction{op: opStore, a: r, b: operand(plane)})
	if a.homes[v] == noPlane {
		a.homes[v] = plane
	}
	a.retire(s, again)
}

// awaited ranks inputs by how well they suit the place that can read memory.
func (a *allocator) awaited(v value, again int32) int32 {
	if a.registerOf[v] != noRegister {
		return -1
	}
	return again
}

func (a *allocator) place(v value) operand {
	if r := a.registerOf[v]; r != noRegister {
		return inRegister(r)
	}
	return operand(a.homes[v])
}

func (a *allocator) operand(v value) operand {
	if !a.fromMemory || a.busy(v) {
		a.load(v)
	}
	return a.place(v)
}

// soon is how many steps ahead busy looks.
const soon = 60

// busy reports whether a value is read twice more soon. A CPU does fewer loads than gates, so it is worth a register.
func (a *allocator) busy(v value) bool {
	at := a.now
	for range 2 {
		if at = a.again[at][slices.Index(a.steps[at].in[:], v)]; at-a.now >= soon {
			return false
		}
	}
	return true
}

func (a *allocator) load(v value) uint8 {
	if a.registerOf[v] == noRegister {
		r := a.vacate()
		a.code = append(a.code, instruction{op: opLoad, dst: r, b: operand(a.homes[v])})
		a.registerOf[v], a.holds[r] = r, v
	}
	return a.registerOf[v]
}

// vacate returns an empty register. The inputs of the present step are safe
// from it, since their next use is now.
func (a *allocator) vacate() uint8 {
	best, farthest := 0, int64(-1)
	for r, v := range a.holds {
		if v == noValue {
			return uint8(r)
		}
		distance := int64(a.next[v] - a.now)
		if a.homes[v] != noPlane {
			distance *= cleanBonus
		}
		if distance > farthest {
			best, farthest = r, distance
		}
	}
	v := a.holds[best]
	if a.homes[v] == noPlane {
		a.homes[v] = a.take()
		a.code = append(a.code, instruction{op: opStore, a: uint8(best), b: operand(a.homes[v])})
	}
	a.registerOf[v], a.holds[best] = noRegister, noValue
	return uint8(best)
}

// cleanBonus favours evicting a value that needs no store.
const cleanBonus = 2

// retire notes that a step's inputs have been read, and frees the registers of the dead.
func (a *allocator) retire(s step, again [3]int32) {
	for i, v := range s.in[:s.inputs] {
		if a.next[v] = again[i]; again[i] == never && a.registerOf[v] != noRegister {
			a.holds[a.registerOf[v]], a.registerOf[v] = noValue, noRegister
		}
	}
	if s.op == opStore {
		a.releaseDead(s)
	}
}

// releaseDead frees scratch planes, which must wait until the step that reads them is emitted.
func (a *allocator) releaseDead(s step) {
	for _, v := range s.in[:s.inputs] {
		if a.next[v] == never && a.homes[v] != noPlane {
			a.release(a.homes[v])
			a.homes[v] = noPlane
		}
	}
}

func (a *allocator) define(v value, next instruction) {
	a.code = append(a.code, next)
	a.registerOf[v], a.holds[next.dst] = next.dst, v
	a.releaseDead(a.steps[a.now])
}
