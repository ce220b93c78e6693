// Package neural learns a value function for a compiled game by playing it.
//
// The function is a network with one hidden layer. Each true input adds its row
// of weights to the hidden sums, so the sums of a position follow from those of
// a near one in a few vector additions.
package neural

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"

	"throng/internal/engine"
	"throng/player/internal/feature"
	"throng/player/internal/rivalry"
)

// Net estimates each player's goal, from 0 to 1, after a joint move. It has a head for each player
// and each mover. That is the one role that had a choice, or several, or chance beside at most one other.
type Net struct {
	// The table has a row for each input, then the hidden units' biases, then the heads.
	table
	*shape
	// fixed is the table as it was last rounded.
	fixed []int16
}

// shape is what the copies of a net share.
type shape struct {
	// The sums of the initial state are the biases. Others count by how their inputs differ from its.
	inputs  *feature.Set
	roles   int
	players []int
	// teams is nil unless the players are opposed, so that one head tells all their goals.
	teams rivalry.Teams
	// learnt lists, for each mover, the players whose heads are in use.
	learnt [][]int
}

func newShape(inputs *feature.Set, roles int, players []int, teams rivalry.Teams) *shape {
	s := &shape{inputs, roles, players, teams, slices.Repeat([][]int{players}, roles+1)}
	for mover := 0; s.opposed() && mover <= roles; mover++ {
		own := max(slices.Index(players, mover), 0)
		s.learnt[mover] = players[own : own+1]
	}
	return s
}

// several is the mover where more than one role has a choice.
func (s *shape) several() int { return s.roles }

func (s *shape) opposed() bool { return s.teams != nil }

func (s *shape) biasRow() int                { return len(s.inputs.Names) }
func (s *shape) headRow(mover, role int) int { return s.biasRow() + 1 + mover*s.roles + role }
func (s *shape) rowCount() int               { return s.headRow(s.roles+1, 0) }

// The first weights of inputs have this standard deviation, and those of the heads this size.
const firstSpread, firstHead = 0.07, 0.15

func newNet(s *shape, width int, random *rand.Rand) *Net {
	n := &Net{table: newTable(s.rowCount(), width), shape: s}
	for i := range s.biasRow() * width {
		n.all[i] = firstSpread * float32(random.NormFloat64())
	}
	// Each hidden unit starts out for one player and against the others.
	head := firstHead / float32(math.Sqrt(float64(width/slab)))
	for mover := range s.roles + 1 {
		for seat, role := range s.players {
			seats := max(len(s.players), 2)
			if s.opposed() {
				seat, seats = int(1-s.teams[role])/2, 2
			}
			for i := range width {
				n.head(mover, role)[i] = -head / float32(seats-1)
				if i%seats == seat {
					n.head(mover, role)[i] = head
				}
			}
		}
	}
	newTie(s).impose(n)
	return n
}

func (n *Net) bias() row                { return n.row(n.biasRow()) }
func (n *Net) head(mover, role int) row { return n.row(n.headRow(mover, role)) }
func (n *Net) clone() *Net              { return &Net{table: n.table.clone(), shape: n.shape} }

// appendChanges lists the inputs in which two states differ.
func appendChanges(changes []change, from, to engine.State) []change {
	for i, before := range from {
		for differ := before ^ to[i]; differ != 0; differ &= differ - 1 {
			bit := bits.TrailingZeros64(differ)
			changes = append(changes, change((64*i+bit)<<1)|change(before>>(bit&63)&1))
		}
	}
	return changes
}

// maxLogit is the logit of a certain win.
const maxLogit = 16

// Share turns a logit into an estimate from 0 to 1.
func Share(logit float32) float32 {
	size := math.Float32frombits(math.Float32bits(logit) &^ (1 << 31))
	if !(size < maxLogit) {
		size = maxLogit
	}
	e := 1 + float32(size*(1.0/16+float32(size*(1.0/512)))) // to the 16th power this is near enough to e^size
	for range 4 {
		e = float32(e * e)
	}
	lead := 0.5 - 1/(1+e)
	return 0.5 + math.Float32frombits(math.Float32bits(lead)|math.Float32bits(logit)&(1<<31))
}

// logitOf is the inverse of Share.
func logitOf(share float32) float32 {
	switch share {
	case 0:
		return -maxLogit
	case 1:
		return maxLogit
	}
	return float32(math.Log(float64(share / (1 - share))))
}
