package engine

import (
	"math"
	"strconv"

	"throng/internal/term"
)

// GoalValue reads a goal as Batch.Goal scores it, and reports whether it is a
// whole number from 0 to 100.
func GoalValue(goal term.Term) (value int, sound bool) {
	number, err := strconv.ParseFloat(string(goal), 64)
	if err != nil || math.IsNaN(number) || math.IsInf(number, 0) {
		return 0, false
	}
	value = int(math.Round(min(max(number, 0), 100)))
	return value, float64(value) == number
}
