package matrix

import "slices"

// ZeroSum solves a step between two opposed players, by the simplex method.
type ZeroSum struct {
	// Payoffs has the first player's value of each joint move, from 0 to 1, with a row for each of its moves.
	Payoffs []float32
	// These have the rows and then the columns: the probability to play each, and its value against the other's strategy.
	Strategies, Worth []float32

	// tableau has one more row and column, for the costs and the bounds.
	tableau []float64
	// labels has the move, as a place in Strategies, that each row and then each column of the tableau stands for.
	labels []int
}

const (
	// tiny is more than the rounding of a pivot, and nudge keeps the bounds from tying, which could make pivots cycle.
	tiny, nudge = 1e-10, 1e-8
	// maxPivots for each move is far more than it takes.
	maxPivots = 20
)

// Solve finds an equilibrium, and returns the first player's value.
func (z *ZeroSum) Solve(rows, columns int) (value float32) {
	z.Strategies, z.Worth = append(z.Strategies[:0], make([]float32, rows+columns)...), append(z.Worth[:0], make([]float32, rows+columns)...)
	if !z.findSaddle(rows, columns) {
		z.mix(rows, columns)
	}
	theirs, theirWorth := z.Strategies[rows:], z.Worth[rows:]
	for i, own := range z.Strategies[:rows] {
		var worth float32
		for j, payoff := range z.Payoffs[i*columns:][:columns] {
			worth += float32(theirs[j] * payoff)
			theirWorth[j] += float32(own * (1 - payoff))
		}
		z.Worth[i], value = worth, value+float32(own*worth)
	}
	return min(value, 1)
}

// findSaddle plays the row whose least payoff is highest, if some column holds every row to that.
func (z *ZeroSum) findSaddle(rows, columns int) bool {
	row, value := 0, float32(-1)
	for i := range rows {
		if least := slices.Min(z.Payoffs[i*columns:][:columns]); least > value {
			row, value = i, least
		}
	}
	for column := range columns {
		at := column
		for at < len(z.Payoffs) && z.Payoffs[at] <= value {
			at += columns
		}
		if at >= len(z.Payoffs) {
			z.Strategies[row], z.Strategies[rows+column] = 1, 1
			return true
		}
	}
	return false
}

// mix solves the second player's linear program, whose dual is the first's.
func (z *ZeroSum) mix(rows, columns int) {
	z.tableau, z.labels = z.tableau[:0], z.labels[:0]
	for i := range rows {
		for _, payoff := range z.Payoffs[i*columns:][:columns] {
			z.tableau = append(z.tableau, 1+float64(payoff)) // the value must be positive
		}
		z.tableau = append(z.tableau, 1+float64(nudge*float64(i*i%61)))
	}
	for range columns {
		z.tableau = append(z.tableau, -1)
	}
	z.tableau = append(z.tableau, 0)
	for move := range rows + columns {
		z.labels = append(z.labels, move)
	}
	for pivots := 0; pivots < maxPivots*len(z.labels) && z.pivot(rows, columns); pivots++ {
	}
	costs := z.tableau[rows*(columns+1):]
	for at, move := range z.labels {
		if at < rows && move >= rows {
			z.Strategies[move] = float32(z.tableau[at*(columns+1)+columns] / costs[columns])
		} else if at >= rows && move < rows {
			z.Strategies[move] = float32(costs[at-rows] / costs[columns])
		}
		z.Strategies[move] = min(max(z.Strategies[move], 0), 1)
	}
}

// pivot brings in the column of least cost, or reports false at the optimum.
func (z *ZeroSum) pivot(rows, columns int) bool {
	t, width := z.tableau, columns+1
	row, column, least := -1, 0, 0.0
	costs := t[rows*width:][:columns]
	for j, cost := range costs {
		if cost < costs[column] {
			column = j
		}
	}
	for i := 0; i < rows && costs[column] < -tiny; i++ {
		if entry, bound := t[i*width+column], t[i*width+columns]; entry > tiny && (row < 0 || bound < least*entry) {
			row, least = i, bound/entry
		}
	}
	if row < 0 {
		return false
	}
	pivot, scale := t[row*width:][:width], 1/t[row*width+column]
	pivot[column] = 1
	for j := range pivot {
		pivot[j] *= scale
	}
	for i := range rows + 1 {
		if other, factor := t[i*width:][:width], t[i*width+column]; i != row {
			other[column] = 0
			for j, entry := range pivot {
				other[j] -= float64(factor * entry)
			}
		}
	}
	z.labels[row], z.labels[rows+column] = z.labels[rows+column], z.labels[row]
	return true
}
