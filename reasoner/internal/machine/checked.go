package machine

import (
	"throng/internal/engine"
	"throng/reasoner/internal/lanes"
)

func (b *batch) ApplyChecked(moves []engine.Move) (illegal int) {
	b.stop()
	b.needLegal()
	var idle mask
	roles := len(b.legal)
	for lane := range b.loaded {
		joint := moves[lane*roles:][:roles]
		if engine.SitsOut(joint) {
			setBit(idle[:], lane)
			continue
		}
		for role, move := range joint {
			if b.Terminal(lane) || uint(move) >= uint(b.MoveCount(role)) || !b.legal[role].has(lane, move) {
				return lane*roles + role
			}
		}
	}
	if idle == (mask{}) {
		b.Apply(moves)
	} else {
		b.applyExcept(&idle, moves)
	}
	return -1
}

// applyExcept undoes in some lanes what the kernel does to all.
func (b *batch) applyExcept(idle *mask, moves []engine.Move) {
	b.copyToWork()
	b.Apply(moves)
	for fact := range lanes.Plane(len(b.game.Net.Facts)) {
		b.blend(b.game.State+fact, b.game.Work+fact, idle)
	}
	for role, layout := range b.game.Roles {
		for percept := range lanes.Plane(b.PerceptCount(role)) {
			b.blend(layout.Sees+percept, lanes.Zeros, idle)
		}
	}
}

// blend copies the marked lanes of a plane.
func (b *batch) blend(to, from lanes.Plane, marked *mask) {
	words := b.plane(to)
	for w, word := range b.plane(from) {
		words[w] ^= (words[w] ^ word) & marked[w]
	}
}
