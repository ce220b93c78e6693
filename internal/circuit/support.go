package circuit

// Support reports which nodes these wires depend on.
func Support(nodes [][]Wire, wires []Wire) []bool {
	needed := make([]bool, len(nodes))
	for _, w := range wires {
		needed[w.Node()] = true
	}
	for n := len(nodes) - 1; n > 0; n-- {
		if needed[n] {
			for _, w := range nodes[n] {
				needed[w.Node()] = true
			}
		}
	}
	return needed
}
