package neural

import (
	"math"
	"slices"

	"throng/internal/engine"
	"throng/player/internal/matrix"
)

// Where several roles choose at once, each picks its best move against one draw of the others'. That values far
// fewer joint moves than an equilibrium would. But most random moves are blunders, against which all replies are
// alike. So once the net knows something, the roles pick again against one another's picks.

const (
	// Each roundSteps of self-play add a round of picks, up to maxRounds.
	roundSteps, maxRounds = 150_000, 3
	// inertia is the chance that a role keeps its move for the next round, lest the picks go round in a cycle.
	inertia = 0.3
)

// listCross lists the joint moves of a matrix.AppendCross, and each role's count of moves.
func (p *selfPlay) listCross() (count int) {
	first := len(p.counts)
	for role, legal := range p.legal {
		if role != p.chance {
			p.legal[role] = p.relevance.ThinAlone(role, legal)
		}
		p.counts = append(p.counts, len(p.legal[role]))
	}
	p.places = matrix.AppendCross(p.places[:0], p.counts[first:], maxTried, p.random)
	for places := range slices.Chunk(p.places, len(p.legal)) {
		for role, place := range places {
			p.joints = append(p.joints, p.legal[role][place])
		}
	}
	return len(p.places) / len(p.legal)
}

// moveCrosses centres each cross on the roles' picks from it, and reports whether there was one.
func (p *selfPlay) moveCrosses() (moved bool) {
	roles := p.net.roles
	for _, f := range p.fans {
		if f.mover != p.net.several() {
			continue
		}
		f.accumulator.pivotOn(p.inputs(f, 0, f.size()))
		joints, centre := p.joints[f.first*roles:][:f.size()*roles], p.appendPicks(p.joint[:0], f)
		for role := range centre {
			if p.random.Float32() < inertia {
				centre[role] = joints[role]
			}
		}
		matrix.MoveCross(joints, centre)
		moved = true
	}
	return moved
}

// appendPicks appends a joint move that is seldom one of the fan's. If it is played, valueCrosses must follow.
func (p *selfPlay) appendPicks(into []engine.Move, f fan) []engine.Move {
	roles, before := p.net.roles, 0
	for role, count := range p.counts[f.counts:][:roles] {
		// The role's moves are in the first joint move, and in length more that come after those of the roles before.
		length := min(maxTried, count-1)
		joint := func(move int) int { return min(move, 1)*before + move }
		pick := p.random.IntN(1 + length)
		if length > 0 && role != p.chance && p.random.Float32() >= exploringShare {
			highest := float32(math.Inf(-1))
			p.values = append(p.values[:0], p.logits(f, 0, 1, role)...)
			p.values = append(p.values, p.logits(f, joint(1), length, role)...)
			for move, logit := range p.values {
				if noisy := logit + float32(temperature*gumbel[p.random.Uint64()>>56]); noisy > highest {
					pick, highest = move, noisy
				}
			}
		}
		into = append(into, p.joints[(f.first+joint(pick))*roles+role])
		before += length
	}
	return into
}

// valueCrosses notes the choices of several roles. The batch holds each fan's game after its step.
func (p *selfPlay) valueCrosses() {
	words, roles := len(p.net.inputs.Initial), p.net.roles
	p.children = p.children[:0]
	for lane, f := range p.fans {
		if f.mover != p.net.several() {
			continue
		} else if len(p.children) == 0 {
			p.children = p.net.inputs.Read(p.batch, p.children)
		}
		inputs := p.children[lane*words:][:words]
		if p.batch.Terminal(lane) {
			f.chosen = p.appendGoals(f.chosen, lane)
		} else {
			f.chosen = f.appendEstimates(f.chosen, inputs)
		}
		f.movers, f.inputs, f.best = append(f.movers, f.mover), append(f.inputs, inputs...), append(f.best, f.chosen[len(f.chosen)-roles:]...)
	}
}
