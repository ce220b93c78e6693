package neural

// classes moves the rows of like inputs together, such as those of a white knight on each
// square. So the worth of a piece is learnt once, long before each square has been seen enough.
type classes struct {
	members [][]change
	// These have a row for each class.
	mean, square table
	// Scratch space.
	change, gradient row
}

func newClasses(inputs [][]int, width int) *classes {
	c := &classes{make([][]change, len(inputs)), newTable(len(inputs), width), newTable(len(inputs), width), make(row, width), make(row, width)}
	for class, members := range inputs {
		for _, input := range members {
			c.members[class] = append(c.members[class], change(input)<<1)
		}
	}
	return c
}

// step takes one step of Adam for each class, with the sum of its members' gradients.
func (c *classes) step(weights, gradient table, rate float32) {
	for class, members := range c.members {
		clear(c.change)
		shift(c.gradient, c.gradient, gradient.all, members)
		adamStep(c.change, c.gradient, c.mean.row(class), c.square.row(class), rate)
		spread(c.change, weights.all, members)
	}
}
