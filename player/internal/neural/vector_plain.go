package neural

import "math"

// These are the plain forms of the vector code. Here and in the tree, a product is
// converted before it is added, so that no CPU fuses the two and rounds otherwise.

func shiftPlainly[R anyRow](to, from *R, rows []R, changes []change) {
	*to = *from
	for _, c := range changes {
		addScaledPlainly(to, &rows[c>>1], c.sign())
	}
}

func outputPlainly[R anyRow](from, head *R, rows []R, changes []change) (output float32) {
	var sums R
	shiftPlainly(&sums, from, rows, changes)
	for i := range len(sums) {
		active := positive(sums[i])
		output += float32(active * active * (*head)[i])
	}
	return output
}

// positive is max(x, 0) without a branch or a care for NaN.
func positive(x float32) float32 {
	bits := math.Float32bits(x)
	return math.Float32frombits(bits &^ uint32(int32(bits)>>31))
}

func backpropagatePlainly[R anyRow](ofSums, ofHead, sums, head *R, miss float32) {
	for i := range len(*sums) {
		active := positive((*sums)[i])
		(*ofSums)[i] += float32(2 * miss * active * (*head)[i])
		(*ofHead)[i] += float32(miss * active * active)
	}
}

func spreadPlainly[R anyRow](gradient *R, rows []R, changes []change) {
	for _, c := range changes {
		addScaledPlainly(&rows[c>>1], gradient, c.sign())
	}
}

func addScaledPlainly[R anyRow](to, from *R, factor float32) {
	for i := range len(*to) {
		(*to)[i] += float32(factor * (*from)[i])
	}
}

func adamStepPlainly[R anyRow](weights, gradient, mean, square []R, rate float32) {
	for r := range weights {
		for i := range len(weights[r]) {
			g := gradient[r][i]
			// The least values keep both averages clear of slow subnormal numbers.
			m := float32(meanDecay*mean[r][i]) + float32((1-meanDecay)*g) + minSquare*minSquare
			s := float32(squareDecay*square[r][i]) + float32((1-squareDecay)*(float32(g*g)+minSquare))
			weights[r][i] += rate * m / float32(math.Sqrt(float64(s)))
			mean[r][i], square[r][i], gradient[r][i] = m, s, 0
		}
	}
}
