package neural

import "math"

// hidden is the number of units between the inputs and the output. The vector
// code takes any multiple of 128.
const hidden = 128

// A row has a number for each hidden unit.
type row [hidden]float32

// A change is twice an input's number, plus one if the input is lost.
type change uint32

func (c change) sign() float32 { return 1 - 2*float32(c&1) }

// The constants of Kingma and Ba's Adam (2015).
const (
	meanDecay   = 0.9
	squareDecay = 0.998
	minSquare   = 1e-8
)

// These are the plain forms of the vector code. Here and in the tree, a product is
// converted before it is added, so that no CPU fuses the two and rounds otherwise.

// shiftPlainly sets to to from, with the rows of the changed inputs added or taken away.
func shiftPlainly(to, from *row, rows []row, changes []change) {
	*to = *from
	for _, c := range changes {
		sign, r := c.sign(), &rows[c>>1]
		for i := range to {
			to[i] += sign * r[i]
		}
	}
}

// outputPlainly shifts the sums likewise, and weighs the squares of the positive ones by head.
func outputPlainly(from, head *row, rows []row, changes []change) (output float32) {
	var sums row
	shiftPlainly(&sums, from, rows, changes)
	for i, sum := range &sums {
		active := positive(sum)
		output += float32(active * active * head[i])
	}
	return output
}

// positive is max(x, 0) without a branch or a care for NaN.
func positive(x float32) float32 {
	bits := math.Float32bits(x)
	return math.Float32frombits(bits &^ uint32(int32(bits)>>31))
}

// backpropagatePlainly adds the output's gradients, times miss, to those of the sums and of the head.
func backpropagatePlainly(ofSums, ofHead, sums, head *row, miss float32) {
	for i, sum := range sums {
		active := positive(sum)
		ofSums[i] += float32(2 * miss * active * head[i])
		ofHead[i] += float32(miss * active * active)
	}
}

// spreadPlainly adds a gradient to the rows of the inputs gained, and takes it from those lost.
func spreadPlainly(gradient *row, rows []row, changes []change) {
	for _, c := range changes {
		sign, r := c.sign(), &rows[c>>1]
		for i, g := range gradient {
			r[i] += sign * g
		}
	}
}

// adamStepPlainly takes one step of Adam, and clears the gradient.
func adamStepPlainly(weights, gradient, mean, square []row, rate float32) {
	for r := range weights {
		for i, g := range &gradient[r] {
			// The least values keep both averages clear of slow subnormal numbers.
			m := float32(meanDecay*mean[r][i]) + float32((1-meanDecay)*g) + minSquare*minSquare
			s := float32(squareDecay*square[r][i]) + float32((1-squareDecay)*(float32(g*g)+minSquare))
			weights[r][i] += rate * m / float32(math.Sqrt(float64(s)))
			mean[r][i], square[r][i], gradient[r][i] = m, s, 0
		}
	}
}

// UsePlainVectors turns the vector code off, for a test whose results must be the same on every CPU.
func UsePlainVectors() (restore func()) {
	was := vectorBits
	vectorBits = 0
	return func() { vectorBits = was }
}
