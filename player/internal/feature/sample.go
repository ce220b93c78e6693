package feature

import (
	"context"
	"math/bits"
	"math/rand/v2"
	"slices"

	"throng/internal/circuit"
	"throng/internal/engine"
	"throng/player/internal/sample"
)

const (
	// pairs is the number of sampled positions. Each comes with the one that followed it.
	pairs = 1024
	// sampledGames are played at once, for up to sampledSteps.
	sampledGames, sampledSteps = 128, 300
)

// A column has a wire's value in each sampled position, and then in each one's successor.
type column [2 * pairs / 64]uint64

// beforeSteps marks the positions that come with a joint move.
var beforeSteps = column(append(slices.Repeat([]uint64{^uint64(0)}, pairs/64), make([]uint64, pairs/64)...))

func (c column) count() (ones int) {
	for _, word := range c {
		ones += bits.OnesCount64(word)
	}
	return ones
}

// changes counts the steps that change the wire.
func (c column) changes() (count int) {
	for i, word := range c[:pairs/64] {
		count += bits.OnesCount64(word ^ c[pairs/64+i])
	}
	return count
}

// isLost reports whether a step makes the wire false.
func (c column) isLost() bool {
	for i, word := range c[:pairs/64] {
		if word&^c[pairs/64+i] != 0 {
			return true
		}
	}
	return false
}

func (c column) and(other column) column {
	for i := range c {
		c[i] &= other[i]
	}
	return c
}

func (c column) or(other column) column { return c.not().and(other.not()).not() }

func (c column) xor(other column) column {
	for i := range c {
		c[i] ^= other[i]
	}
	return c
}

func (c column) not() column {
	for i := range c {
		c[i] = ^c[i]
	}
	return c
}

// samples evaluates wires on positions from random games.
type samples struct {
	*gates
	steps   []sample.Step
	columns []*column // by node, or nil until asked for
}

func (s *samples) of(w circuit.Wire) column {
	s.columns = append(s.columns, make([]*column, len(s.nodes)-len(s.columns))...)
	if w.Inverted() {
		return s.evaluate(w.Node()).not()
	}
	return *s.evaluate(w.Node())
}

// forget drops the gates from a node on.
func (s *samples) forget(first int) {
	s.nodes, s.columns = s.nodes[:first], s.columns[:min(first, len(s.columns))]
}

func (s *samples) evaluate(node int) *column {
	if s.columns[node] == nil {
		all := new(column{}.not())
		for _, input := range s.nodes[node] {
			c, invert := s.evaluate(input.Node()), -uint64(input&1)
			for i := range all {
				all[i] &= c[i] ^ invert
			}
		}
		s.columns[node] = all
	}
	return s.columns[node]
}

// drawSamples keeps the last step of each game, and draws the rest from the others.
func drawSamples(ctx context.Context, e engine.Engine, g *gates) *samples {
	random, network := rand.New(rand.NewPCG(0, 0)), e.Network()
	steps, others := lastAndOtherSteps(ctx, e)
	for len(steps) < pairs && len(others) > 0 {
		steps = append(steps, others[random.IntN(len(others))])
	}
	s := &samples{g, steps, make([]*column, len(g.nodes))}
	for node := 0; node < len(g.nodes) && len(g.nodes[node]) == 0; node++ {
		s.columns[node] = new(column)
	}
	set := func(w circuit.Wire, at int) { s.columns[w.Node()][at/64] |= 1 << (at % 64) }
	for i := 0; i < pairs && len(steps) > 0; i++ {
		step := steps[i%len(steps)]
		for role, move := range step.Joint {
			set(network.Roles[role].Moves[move].Does, i)
		}
		for half, state := range []engine.State{step.From, step.To} {
			for fact := range state.Ones {
				set(network.Facts[fact].Now, half*pairs+i)
			}
		}
	}
	return s
}

func lastAndOtherSteps(ctx context.Context, e engine.Engine) (last, others []sample.Step) {
	for _, s := range slices.Concat(sample.Games(ctx, e, sampledGames, sampledSteps)...) {
		if s.Ends {
			last = append(last, s)
		} else {
			others = append(others, s)
		}
	}
	return last, others
}
