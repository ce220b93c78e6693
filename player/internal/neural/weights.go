package neural

import (
	"slices"

	"throng/internal/term"
)

// Weights is a net in plain rows, each with a number for every hidden unit.
type Weights struct {
	// Inputs has a row for each of Names. A state's hidden sums are Bias, plus the rows
	// of the inputs that it has gained since the initial state, less those that it has lost.
	Names  []term.Term
	Inputs [][]float32
	Bias   []float32
	// Heads has a row for each mover and role. The movers are the roles, and then one for several at once.
	Heads [][][]float32
	// Steps counts the self-play behind it.
	Steps int64
}

// Weights returns a copy of the net that holds for any order of the roles.
func (t *Trainer) Weights() Weights {
	n := t.net.clone()
	w := Weights{Names: n.inputs.Names, Bias: n.bias(), Heads: make([][][]float32, n.roles+1), Steps: t.Steps()}
	for i := range w.Names {
		w.Inputs = append(w.Inputs, n.row(i))
	}
	for mover := range w.Heads {
		for role := range n.roles {
			if own := n.learnt[mover][0]; n.opposed() && role != own { // only one head has been learnt
				clear(n.head(mover, role))
				addScaled(n.head(mover, role), n.head(mover, own), float32(n.teams[role]*n.teams[own]))
			}
			w.Heads[mover] = append(w.Heads[mover], n.head(mover, role))
		}
	}
	return w
}

// Resumed reports whether the trainer goes on from Options.From.
func (t *Trainer) Resumed() bool { return t.stepsBefore > 0 }

// suit reports whether nine tenths of their inputs are among these. More are lacking where there was no memory to derive them.
func (w Weights) suit(inputs []term.Term) bool {
	lacking := map[term.Term]bool{}
	for _, name := range w.Names {
		lacking[name] = true
	}
	for _, name := range inputs {
		delete(lacking, name)
	}
	return 10*len(lacking) <= len(w.Names)
}

// load gives an input that the weights lack a row of zeros, which leaves their values as they were.
// Hidden units that they lack start as in a new net, but without a say in the heads.
func (t *Trainer) load(w Weights) {
	net, stored := t.net, map[term.Term][]float32{}
	for i, name := range w.Names {
		stored[name] = w.Inputs[i]
	}
	for i, name := range net.inputs.Names {
		clear(net.row(i)[:len(w.Bias)])
		copy(net.row(i), stored[name])
	}
	clear(net.all[net.headRow(0, 0)*net.width:])
	for i, r := range w.Rows()[len(w.Names):] {
		copy(net.row(net.biasRow()+i), r)
	}
	t.tied = newTie(net.shape).arrange(net, len(w.Bias))
	// The average goes on too, or a short match would replace a long training's by a noisy one.
	t.stepsBefore, t.merges = w.Steps, int(w.Steps/int64(mergeEvery*minBatch))
}

// Rows lists those of the inputs, the biases, and the heads by mover and role.
func (w Weights) Rows() [][]float32 {
	return slices.Concat(w.Inputs, [][]float32{w.Bias}, slices.Concat(w.Heads...))
}
