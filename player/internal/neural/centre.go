package neural

// centreSpan is about how many updates the inputs' means reach back.
const centreSpan = 50

// A centre has the mean of each input, so that a step can be taken as if the inputs were measured from it.
// Otherwise the rows of all the usual inputs move with the biases, by far more than is meant. That limits
// the learning rate, and drives hidden units below zero, where they learn no more.
type centre struct {
	means []float32
	// sums has each input's total over the pending turns, counted from the initial state.
	sums []int32
}

func newCentre(inputs int) centre { return centre{make([]float32, inputs), make([]int32, inputs)} }

// note is told of changes that last for this many turns.
func (c *centre) note(changes []change, turns int) {
	for _, change := range changes {
		c.sums[change>>1] += int32(turns) * int32(change.sign())
	}
}

// follow takes the pending turns into the means.
func (c *centre) follow(turns, updates int) {
	recency := 1 / float32(min(updates, centreSpan))
	for input, sum := range c.sums {
		c.means[input] += float32(recency * (float32(sum)/float32(turns) - c.means[input]))
		if c.sums[input] = 0; max(c.means[input], -c.means[input]) < minSquare {
			c.means[input] = 0 // before it is a slow subnormal number
		}
	}
}

// subtract takes the means' share of the biases' gradient from the inputs'.
func (c *centre) subtract(gradient *Net) {
	for input, mean := range c.means {
		if mean != 0 {
			addScaled(gradient.row(input), gradient.bias(), -mean)
		}
	}
}

// addToBias adds a multiple of the mean input's rows. To add it before a step and take it away
// after leaves the mean input's sums to the biases alone.
func (c *centre) addToBias(net *Net, factor float32) {
	for input, mean := range c.means {
		if mean != 0 {
			addScaled(net.bias(), net.row(input), factor*mean)
		}
	}
}
