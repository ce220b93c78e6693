package neural

import "math"

// Moves are drawn by a softmax of their logits at this temperature, but for a share that is made at random.
const temperature, exploringShare = 0.15, 0.015

// play makes a game's move: the best but for some noise, or now and then any.
func (p *selfPlay) play(f fan) {
	if f.steps++; f.mover != forced {
		f.accumulator.pivotOn(p.inputs(f, 0, f.size()))
	}
	pick := 0
	switch f.mover {
	case p.net.several():
		p.played = p.appendPicks(p.played, f)
		return
	case forced:
	default:
		if f.moves > 1 && f.draws == 0 {
			f.logits = p.logits(f, 0, f.moves, f.chooser)
		}
		if pick = p.pickMove(f); p.random.Float32() < exploringShare {
			// A move that ends the game would teach nothing, and cut it short.
			if other := p.random.IntN(f.moves); f.draws > 0 || p.endings[f.first+other] == 0 {
				pick = other
			}
		}
		pick += f.draws * f.moves
		f.movers, f.inputs, f.chosen = append(f.movers, f.mover), append(f.inputs, p.inputs(f, pick, 1)...), p.appendValues(f.chosen, f, pick)
	}
	p.played = append(p.played, p.joints[(f.first+pick)*p.net.roles:][:p.net.roles]...)
}

// pickMove also notes the values of the best move, if the players are opposed.
func (p *selfPlay) pickMove(f fan) (pick int) {
	noise := p.random.Uint64() | 1
	best, highest, highestNoisy := 0, float32(math.Inf(-1)), float32(math.Inf(-1))
	for move := 0; move < f.moves && f.moves > 1; move++ {
		var logit float32
		if f.draws > 0 {
			logit = logitOf(p.expected(f, move))
		} else {
			logit = f.logits[move]
		}
		if logit > highest {
			best, highest = move, logit
		}
		noise *= 0xd1342543de82ef95
		if noisy := logit + float32(temperature*gumbel[noise>>56]); noisy > highestNoisy {
			pick, highestNoisy = move, noisy
		}
	}
	if p.net.opposed() {
		f.best = p.appendValues(f.best, f, f.draws*f.moves+best)
	}
	return pick
}

// logits returns a role's after some of a fan's moves. They are good until the fan is valued again.
func (p *selfPlay) logits(f fan, first, count, role int) []float32 {
	logits := f.accumulator.logits(p.inputs(f, first, count), f.mover, role)
	for i, end := range p.endings[f.first+first:][:count] {
		if end != 0 {
			logits[i] = logitOf(p.goals[end+role])
		}
	}
	return logits
}

// expected is a move's mean value for the chooser over the draws.
func (p *selfPlay) expected(f fan, move int) (sum float32) {
	for draw := range f.draws {
		p.values = p.appendValues(p.values[:0], f, draw*f.moves+move)
		sum += p.values[f.chooser]
	}
	return sum / float32(f.draws)
}

// gumbel has quantiles of the noise that turns a maximum into a draw by softmax.
var gumbel = func() (table [256]float32) {
	for i := range table {
		table[i] = float32(-math.Log(-math.Log((float64(i) + 0.5) / 256)))
	}
	return table
}()
