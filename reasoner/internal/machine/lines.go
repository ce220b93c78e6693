package machine

import (
	"math/bits"
	"slices"

	"throng/internal/engine"
	"throng/reasoner/internal/kernel"
	"throng/reasoner/internal/lanes"
)

// lines holds the moves of one playout in each lane.
type lines struct {
	// movers marks the lanes that moved at each ply, and moves holds every lane's
	// move for each ply and role.
	movers []mask
	moves  []engine.Move
}

func (l *lines) reset() { l.movers, l.moves = l.movers[:0], l.moves[:0] }

// record notes the joint moves of the step just taken.
func (b *batch) record(choices []kernel.Choice) {
	var movers mask
	copy(movers[:], b.plane(b.game.Running))
	b.movers = append(b.movers, movers)
	for _, choice := range choices {
		start := len(b.moves)
		b.moves = slices.Grow(b.moves, b.Lanes())[:start+b.Lanes()]
		moves := b.moves[start:]
		if choice.Grid == nil {
			for lane := range moves {
				moves[lane] = choice.Moves[0]
			}
			continue
		}
		rows, columns := choice.Marks, choice.Marks+lanes.Plane(len(choice.Grid.Rows))
		if len(choice.Grid.Rows) == 1 {
			rows, columns = b.game.Running, choice.Marks
		}
		for row, cells := range choice.Grid.Rows {
			for w, inRow := range b.plane(rows + lanes.Plane(row)) {
				// In a meaningless state the chosen column may miss the row.
				for i := 0; inRow != 0 && i < len(cells); i++ {
					chose := inRow & b.memory[(int(columns)+cells[i].Column)*b.words+w]
					for inRow &^= chose; chose != 0; chose &= chose - 1 {
						moves[w<<6|bits.TrailingZeros64(chose)] = choice.Moves[cells[i].Move]
					}
				}
			}
		}
	}
}

func (b *batch) Line(lane int, into []engine.Move) []engine.Move {
	roles := len(b.legal)
	for ply := range b.movers {
		if hasBit(b.movers[ply][:], lane) {
			for role := range roles {
				into = append(into, b.moves[(ply*roles+role)*b.Lanes()+lane])
			}
		}
	}
	return into
}
