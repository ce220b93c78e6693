package neural

import "math"

// These are the plain forms of the vector code. Here and in the tree, a product is
// converted before it is added, so that no CPU fuses the two and rounds otherwise.

func shiftPlainly(to, from row, inputs []float32, changes []change) {
	copy(to, from)
	for _, c := range changes {
		addScaledPlainly(to, inputs[int(c>>1)*len(to):], c.sign())
	}
}

func outputPlainly(sums, head row) (output float32) {
	for i, sum := range sums {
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

func backpropagatePlainly(ofSums, ofHead, sums, head row, miss float32) {
	for i := range ofSums {
		active := positive(sums[i])
		ofSums[i] += float32(2 * miss * active * head[i])
		ofHead[i] += float32(miss * active * active)
	}
}

func spreadPlainly(gradient row, inputs []float32, changes []change) {
	for _, c := range changes {
		addScaledPlainly(inputs[int(c>>1)*len(gradient):][:len(gradient)], gradient, c.sign())
	}
}

func addScaledPlainly(to, from row, factor float32) {
	for i, x := range from[:len(to)] {
		to[i] += float32(factor * x)
	}
}

func adamStepPlainly(weights, gradient, mean, square row, rate float32) {
	for i, g := range gradient[:len(weights)] {
		// The least values keep both averages clear of slow subnormal numbers.
		m := float32(meanDecay*mean[i]) + float32((1-meanDecay)*g) + minSquare*minSquare
		s := float32(squareDecay*square[i]) + float32((1-squareDecay)*(float32(g*g)+minSquare))
		weights[i] += rate * m / float32(math.Sqrt(float64(s)))
		mean[i], square[i], gradient[i] = m, s, 0
	}
}
