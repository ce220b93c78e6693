// Package disjoint keeps numbers in sets that can be joined, as a union-find structure does.
package disjoint

// Sets has a parent for each number.
type Sets []int

// New puts each number below count in a set of its own.
func New(count int) Sets {
	s := make(Sets, count)
	for i := range s {
		s[i] = i
	}
	return s
}

// First returns the lowest number in a member's set.
func (s Sets) First(member int) int {
	for ; s[member] != member; member = s[member] {
		s[member] = s[s[member]]
	}
	return member
}

// Join makes one set of those of two members.
func (s Sets) Join(a, b int) {
	a, b = s.First(a), s.First(b)
	s[max(a, b)] = min(a, b)
}
