package hidden

import (
	"math"
	"math/bits"
	"math/rand/v2"

	"throng/internal/engine"
	"throng/player/internal/neural"
)

// policy is one role's way of playing: a softmax over what a net makes of the things that the role knows.
type policy struct {
	*sight
	// net is nil, and the policy uniform, until it has learnt.
	net *neural.Policy
	// greed multiplies the net's logits.
	greed float32
}

// sight is what a role can read from a state.
type sight struct {
	// known marks the facts that it can always tell, and is empty on the prover.
	known engine.State
	// first is the first state. A fact counts where it differs from that, which few do.
	first engine.State
}

// A net's outputs below goalOutput are the logits of the moves, which share them if there are more.
const goalOutput = 512

func outputOf(move engine.Move) int { return int(move) % goalOutput }

// choice is a role's decision in one position.
type choice struct {
	features              []feature
	pass                  neural.Pass
	legal                 []engine.Move
	logits, probabilities []float32
}

// feed gives the net what the role knows.
func (p *policy) feed(c *choice, r *recall, state engine.State) {
	c.features = append(append(c.features[:0], featureOf(biasKind, 0)), r.features[:r.size]...)
	for _, f := range r.features[r.size-r.latest : r.size] {
		c.features = append(c.features, featureOf(latestKind, uint64(f)))
	}
	for i, known := range p.known {
		for word := (state[i] ^ p.first[i]) & known; word != 0; word &= word - 1 {
			c.features = append(c.features, featureOf(factKind, uint64(i<<6|bits.TrailingZeros64(word))))
		}
	}
	p.net.Feed(&c.pass, c.features)
}

// weigh fills in a choice whose legal moves are set.
func (p *policy) weigh(c *choice, r *recall, state engine.State) {
	c.logits, c.probabilities = resize(c.logits, len(c.legal)), resize(c.probabilities, len(c.legal))
	if clear(c.logits); p.net != nil {
		p.feed(c, r, state)
		for i, move := range c.legal {
			c.logits[i] = p.greed * p.net.Output(&c.pass, outputOf(move))
		}
	}
	highest, total := c.logits[0], float32(0)
	for _, logit := range c.logits {
		if logit > highest {
			highest = logit
		}
	}
	for i, logit := range c.logits {
		c.probabilities[i] = roughExp(logit - highest)
		total += c.probabilities[i]
	}
	for i := range c.probabilities {
		c.probabilities[i] *= 1 / total
	}
}

// roughExp is within 7% of e to the power x, for x from -60 to 0 (Schraudolph, 1999).
func roughExp(x float32) float32 {
	if x < -60 {
		x = -60
	}
	return math.Float32frombits(uint32((x*math.Log2E + 127) * (1 << 23)))
}

// draw returns the place of a move drawn by its probability.
func (c *choice) draw(random *rand.Rand) int {
	rest := random.Float32()
	for i, probability := range c.probabilities {
		if rest -= probability; rest < 0 {
			return i
		}
	}
	return len(c.legal) - 1
}
