package neural

// classes moves the rows of like inputs together, such as those of a white knight on each
// square. So the worth of a piece is learnt once, long before each square has been seen enough.
type classes struct {
	members [][]change
	// These have a row for each class.
	steps, gradient, mean, square []row
}

func newClasses(inputs [][]int) *classes {
	rows := func() []row { return make([]row, len(inputs)) }
	c := &classes{make([][]change, len(inputs)), rows(), rows(), rows(), rows()}
	for class, members := range inputs {
		for _, input := range members {
			c.members[class] = append(c.members[class], change(input)<<1)
		}
	}
	return c
}

// step takes one step of Adam for each class, with the sum of its members' gradients.
func (c *classes) step(weights, gradient []row, rate float32) {
	for class, members := range c.members {
		c.steps[class] = row{}
		shift(&c.gradient[class], &c.gradient[class], gradient, members)
		adamStep(c.steps[class:class+1], c.gradient[class:], c.mean[class:], c.square[class:], rate)
		spread(&c.steps[class], weights, members)
	}
}
