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
)

// Net estimates each player's goal, from 0 to 1, after a joint move. It has a head for each player
// and each mover. That is the one role that had a choice, or several, or chance beside at most one other.
type Net struct {
	// rows has one for each input, then the hidden units' biases, then the heads.
	rows []row
	*shape
}

// shape is what the copies of a net share.
type shape struct {
	// The sums of the initial state are the biases. Others count by how their inputs differ from its.
	inputs  *feature.Set
	roles   int
	players []int
	// opposed says that two players share 100 points, so that one head tells both their goals.
	opposed bool
	// learnt lists, for each mover, the players whose heads are in use.
	learnt [][]int
	// images has the game itself, and then one for each symmetry.
	images []image
}

func newShape(inputs *feature.Set, roles int, players []int, opposed bool) *shape {
	s := &shape{inputs, roles, players, opposed, slices.Repeat([][]int{players}, roles+1), imagesOf(inputs, roles)}
	for mover := 0; opposed && mover <= roles; mover++ {
		own := max(slices.Index(players, mover), 0)
		s.learnt[mover] = players[own : own+1]
	}
	return s
}

// several is the mover where more than one role has a choice.
func (s *shape) several() int { return s.roles }

// othersErr says that a player's value allows for the others' random moves. Among three or more,
// a move that harms one is often no mistake of the mover's, so best play is a poor guide.
func (s *shape) othersErr() bool { return len(s.players) > 2 }

// The first weights of inputs have this standard deviation, and those of the heads this size.
const firstSpread, firstHead = 0.07, 0.15

func newNet(s *shape, random *rand.Rand) *Net {
	n := &Net{make([]row, len(s.inputs.Names)+1+(s.roles+1)*s.roles), s}
	for r := range len(s.inputs.Names) {
		for i := range hidden {
			n.rows[r][i] = firstSpread * float32(random.NormFloat64())
		}
	}
	// Each hidden unit starts out for one player and against the others.
	for mover := range s.roles + 1 {
		for seat, role := range s.players {
			for i := range hidden {
				n.head(mover, role)[i] = -firstHead / float32(max(len(s.players)-1, 1))
				if i%max(len(s.players), 2) == seat {
					n.head(mover, role)[i] = firstHead
				}
			}
		}
	}
	return n
}

func (n *Net) bias() *row                { return &n.rows[len(n.inputs.Names)] }
func (n *Net) head(mover, role int) *row { return &n.rows[len(n.inputs.Names)+1+mover*n.roles+role] }
func (n *Net) clone() *Net               { return &Net{slices.Clone(n.rows), n.shape} }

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

// accumulator applies a Net on one goroutine.
type accumulator struct {
	focusSums, sums, childSums *row
	net                        *Net
	focus, pivot               engine.State
	changes                    []change
}

// focusOn takes up a net, for states that are near this one. It must be called
// again when the net has learnt more.
func (a *accumulator) focusOn(net *Net, state engine.State) {
	if a.sums == nil {
		a.focusSums, a.sums, a.childSums = new(row), new(row), new(row) // which aligns them with the cache
	}
	a.net, a.focus = net, append(a.focus[:0], state...)
	a.changes = appendChanges(a.changes[:0], net.inputs.Initial, state)
	shift(a.focusSums, net.bias(), net.rows, a.changes)
}

// pivotOn readies it for some states, which follow one another in children. What
// most of them have, as three of them vote, is added only once.
func (a *accumulator) pivotOn(children []uint64) {
	words := len(a.focus)
	middle, last := children[len(children)/words/2*words:], children[len(children)-words:]
	a.pivot = a.pivot[:0]
	for i, first := range children[:words] {
		a.pivot = append(a.pivot, first&middle[i]|last[i]&(first|middle[i]))
	}
	a.changes = appendChanges(a.changes[:0], a.focus, a.pivot)
	shift(a.sums, a.focusSums, a.net.rows, a.changes)
}

// logit returns a head's output for one of those states.
func (a *accumulator) logit(child engine.State, head *row) float32 {
	a.changes = appendChanges(a.changes[:0], a.pivot, child)
	return output(a.sums, head, a.net.rows, a.changes)
}

// evaluate sets the players' values for some of those states, one after another.
func (a *accumulator) evaluate(values []float32, children []uint64, mover int) {
	n, words := a.net, len(a.pivot)
	learnt, count := n.learnt[mover], len(children)/words
	for i := range count {
		a.changes = appendChanges(a.changes[:0], a.pivot, children[i*words:])
		if len(learnt) == 1 {
			values[i*n.roles+learnt[0]] = output(a.sums, n.head(mover, learnt[0]), n.rows, a.changes)
			continue
		}
		shift(a.childSums, a.sums, n.rows, a.changes)
		for _, role := range learnt {
			values[i*n.roles+role] = output(a.childSums, n.head(mover, role), nil, nil)
		}
	}
	// In a loop of their own, the CPU works on several of these at once.
	for _, role := range learnt {
		for at := 0; at < count*n.roles; at += n.roles {
			share := Share(values[at+role])
			if values[at+role] = share; n.opposed {
				values[at+n.players[0]+n.players[1]-role] = 1 - share
			}
		}
	}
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
