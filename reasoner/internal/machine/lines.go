package machine

import (
	"math/bits"
	"slices"

	"throng/internal/engine"
	"throng/reasoner/internal/kernel"
)

// lines holds the moves of one playout in each lane.
type lines struct {
	// movers marks the lanes that moved at each ply, and moves holds every lane's
	// move for each ply and role.
	movers []mask
	moves  []engine.Move
	// before is Work as the latest step found it.
	before []uint64
}

func (l *lines) reset() { l.movers, l.moves = l.movers[:0], l.moves[:0] }

// remember is called before a step whose marks have facts.
func (b *batch) remember() {
	b.before = append(b.before[:0], b.planeRun(b.game.Work, len(b.game.Net.Facts))...)
}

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
		for row, cells := range choice.Grid.Rows {
			for w, inRow := range b.plane(choice.Rows[row].Plane) {
				// In a meaningless state the chosen column may miss the row.
				for i := 0; inRow != 0 && i < len(cells); i++ {
					chose := b.marked(&choice.Columns[cells[i].Column], w, inRow)
					for inRow &^= chose; chose != 0; chose &= chose - 1 {
						moves[w<<6|bits.TrailingZeros64(chose)] = choice.Moves[cells[i].Move]
					}
				}
			}
		}
	}
}

// marked returns those of a word's lanes that a mark shows.
func (b *batch) marked(m *kernel.Mark, word int, among uint64) uint64 {
	among &= b.memory[int(m.Plane)*b.words+word]
	for i := 0; among != 0 && i < len(m.Unless); i++ {
		held := among
		for _, w := range m.Unless[i] {
			held &= b.before[(w.Node()-1)*b.words+word] ^ -uint64(w&1)
		}
		among &^= held
	}
	return among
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
