package neural

import "slices"

// pickFromCross lets each player pick among its moves against one draw of the others'. What
// they play together is none of the fan's joint moves, so it is valued once it has been made.
func (p *selfPlay) pickFromCross(f fan) {
	roles, first := p.net.roles, 1
	p.played = append(p.played, p.joints[f.first*roles:][:roles]...)
	for role, count := range p.places[f.places:][:roles] {
		length := min(maxTried, count-1)
		if length > 0 && role != p.chance && p.random.Float32() >= exploringShare {
			noisy := func(joint int) float32 {

				return p.logit(f, joint, role) + float32(temperature*gumbel[p.random.Uint64()>>56])
			}
			pick, highest := 0, noisy(0)
			for joint := first; joint < first+length; joint++ {
				if logit := noisy(joint); logit > highest {
					pick, highest = joint, logit
				}
			}
			p.played[len(p.played)-roles+role] = p.joints[(f.first+pick)*roles+role]
		}
		first += length
	}
}

// valueCrosses notes the steps that were picked from a cross. The batch holds each fan's game after its step.
func (p *selfPlay) valueCrosses() {
	if !slices.ContainsFunc(p.fans, func(f fan) bool { return f.cross }) {
		return
	}
	p.children = p.net.inputs.Read(p.batch, p.children[:0])
	words, roles := len(p.net.inputs.Initial), p.net.roles
	for lane, f := range p.fans {
		if !f.cross {
			continue
		}
		inputs := p.children[lane*words:][:words]
		if p.batch.Terminal(lane) {
			f.chosen = p.appendGoals(f.chosen, lane)
		} else {
			f.chosen = append(f.chosen, make([]float32, roles)...)
			f.accumulator.pivotOn(inputs)
			f.accumulator.evaluate(f.chosen[len(f.chosen)-roles:], inputs, f.mover)
		}
		f.movers, f.inputs, f.best = append(f.movers, f.mover), append(f.inputs, inputs...), append(f.best, f.chosen[len(f.chosen)-roles:]...)
	}
}
