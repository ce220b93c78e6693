// Package gateset finds the gate that a circuit already has for some inputs.
//
// On large circuits a plain hash table spends most of compiling on cache misses.
// Most gates are the only one whose latest input is a given node, and that node
// is usually recent; so such a gate is filed under it, and only the rest are hashed.
package gateset

// Set holds gates by their numbers, which must be above 0.
type Set struct {
	first []int32
	// slots is open-addressed. An entry has 32 bits of hash above the gate.
	slots  []uint64
	hashed int
}

// New returns a set with room for this many nodes.
func New(nodes int) Set { return Set{first: make([]int32, nodes), slots: make([]uint64, 64)} }

// Hash mixes one more input into a gate's hash.
func Hash(hash uint64, input int32) uint64 {
	return (hash>>29 ^ hash + uint64(input)) * 0x9e3779b97f4a7c15
}

// Intern returns the gate for which same is true. If there is none it adds fresh, and returns that.
func (s *Set) Intern(latestInput int, hash uint64, fresh int32, same func(gate int32) bool) int32 {
	if latestInput >= len(s.first) {
		s.first = append(s.first, make([]int32, latestInput+1)...)
	}
	if first := s.first[latestInput]; first == 0 {
		s.first[latestInput] = fresh
		return fresh
	} else if same(first) {
		return first
	}
	if 2*s.hashed >= len(s.slots) {
		s.grow()
	}
	tag, mask := hash>>32, uint64(len(s.slots)-1)
	for i := tag & mask; ; i = (i + 1) & mask {
		if slot := s.slots[i]; slot == 0 {
			s.slots[i] = tag<<32 | uint64(fresh)
			s.hashed++
			return fresh
		} else if slot>>32 == tag && same(int32(slot)) {
			return int32(slot)
		}
	}
}

func (s *Set) grow() {
	old := s.slots
	s.slots = make([]uint64, 4*len(old))
	mask := uint64(len(s.slots) - 1)
	for _, slot := range old {
		i := slot >> 32 & mask
		for slot != 0 && s.slots[i] != 0 {
			i = (i + 1) & mask
		}
		s.slots[i] |= slot
	}
}
