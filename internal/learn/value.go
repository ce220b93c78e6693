// Package learn fits a value function to a compiled game by playing it.
package learn

import (
	"math/bits"

	"throng/internal/engine"
)

// Value estimates the first role's goal, in a game of two roles whose goals add
// up to 100, as the logistic function of a weighted sum of the facts.
type Value struct {
	weights []float32 // by fact
	bias    float32
	// Length is the mean number of steps in the games that it was learnt from.
	Length int
}

// Sum is the weighted sum for a state.
func (v *Value) Sum(state engine.State) float32 {
	sum := v.bias
	for i, word := range state {
		sum += v.sumOf(i, word)
	}
	return sum
}

// Change is the difference between two states' sums. It is quick where they are alike.
func (v *Value) Change(from, to engine.State) (change float32) {
	for i, word := range to {
		if word != from[i] {
			change += v.sumOf(i, word&^from[i]) - v.sumOf(i, from[i]&^word)
		}
	}
	return change
}

func (v *Value) sumOf(word int, facts uint64) (sum float32) {
	for ; facts != 0; facts &= facts - 1 {
		sum += v.weights[64*word+bits.TrailingZeros64(facts)]
	}
	return sum
}

// nudge adds to the weights of the facts gained, and takes from those lost.
func (v *Value) nudge(from, to engine.State, by float32) {
	for i, word := range to {
		for changed := word ^ from[i]; changed != 0; changed &= changed - 1 {
			bit := bits.TrailingZeros64(changed)
			v.weights[64*i+bit] += by * float32(2*int(word>>bit&1)-1)
		}
	}
}

// Share turns a sum into an estimate from 0 to 1.
func Share(sum float32) float32 {
	e := 1 + min(max(sum, -sum), 16)/16 // to the 16th power this is near enough to e^|sum|
	for range 4 {
		e *= e
	}
	if sum < 0 {
		return 1 / (1 + e)
	}
	return e / (1 + e)
}
