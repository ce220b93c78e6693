package lanes

// fresh is for how many steps a value is taken to have escaped being spilled.
const fresh = 100

// hoister reorders steps. One that is the last to read a fresh value follows the last but one, if
// it can. Its result takes that value's register, and the value is neither stored nor loaded.
type hoister struct {
	*schedule
	order []step
	// unread counts the steps that have yet to read each value. readers xors their numbers, which leaves the last one's.
	unread, readers []int32
	// madeAt is where in the order each value was made, from 1 on.
	madeAt []int32
	taken  []bool
	reader map[Plane]value
}

func (s *schedule) hoist() *schedule {
	values := len(s.homes)
	h := hoister{s, make([]step, 0, len(s.steps)), make([]int32, values), make([]int32, values), make([]int32, values), make([]bool, len(s.steps)), s.readers()}
	for i, x := range s.steps {
		for _, v := range x.in[:x.inputs] {
			h.unread[v], h.readers[v] = h.unread[v]+1, h.readers[v]^int32(i)
		}
	}
	var todo []int32
	for i := int32(0); int(i) < len(s.steps) && s.Work(1); i++ {
		if !h.taken[i] {
			todo = h.take(i, todo)
		}
		for len(todo) > 0 {
			next := todo[len(todo)-1]
			if todo = todo[:len(todo)-1]; !h.taken[next] && h.ready(s.steps[next]) {
				todo = h.take(next, todo)
			}
		}
	}
	s.steps = h.order
	return s
}

// take puts a step in the order, and appends those that may follow it.
func (h *hoister) take(i int32, followers []int32) []int32 {
	x := h.steps[i]
	h.taken[i], h.order = true, append(h.order, x)
	now := int32(len(h.order))
	for _, v := range x.in[:x.inputs] {
		if h.unread[v], h.readers[v] = h.unread[v]-1, h.readers[v]^i; h.unread[v] == 1 && h.madeAt[v] > max(now-fresh, 0) {
			followers = append(followers, h.readers[v])
		}
	}
	if x.op != opStore {
		if h.madeAt[x.out] = now; h.unread[x.out] == 1 {
			followers = append(followers, h.readers[x.out])
		}
	}
	return followers
}

// ready reports whether a step has its inputs, and would overwrite nothing that is still needed.
func (h *hoister) ready(x step) bool {
	for _, v := range x.in[:x.inputs] {
		if h.madeAt[v] == 0 && h.homes[v] == noPlane {
			return false
		}
	}
	if x.op != opStore {
		return true
	}
	old, read := h.reader[Plane(x.out)]
	return !read || h.unread[old] == 0
}
