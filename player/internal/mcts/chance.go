package mcts

import "slices"

// Where one player moves at once with chance, the step takes two nodes with the same
// state. The player chooses at the first, and each of its moves leads to one at which
// chance does. So its moves are compared by their expectations, and not by their luck.

// maxDrawn bounds the joint moves that value the first node's edges, unless it has very many.
const maxDrawn = 128

// A draw is what decides among a node's edges, besides the mover.
type draw uint8

const (
	noDraw draw = iota
	// byChance says that chance picks the edge. They are valued for the node's mover, which is then the first player.
	byChance
	// beforeChance says that chance moves too. Its seat holds one of its moves, drawn for all edges alike.
	beforeChance
)

// playsWithChance returns the player who chooses among the legal moves just read, if only chance does too.
func (w *worker) playsWithChance() (player int, ok bool) {
	choosers := 0
	for _, role := range w.players {
		if w.counts[role] > 1 {
			player, choosers = role, choosers+1
		}
	}
	return player, choosers == 1 && w.chance >= 0 && w.counts[w.chance] > 1
}

// buildBeforeChance makes the first node, and leaves in w.outcomes the moves of chance to probe it with.
func (w *worker) buildBeforeChance(at position, player int) ref {
	moves := w.readMoves(player)
	outcomes := w.readMoves(w.chance)
	w.random.Shuffle(len(outcomes), func(i, j int) { outcomes[i], outcomes[j] = outcomes[j], outcomes[i] })
	w.firsts[w.chance] = outcomes[0]
	r := w.newTurn(at, player, moves, beforeChance)
	if !w.traits.Sampled {
		w.outcomes[w.node(r)] = slices.Clone(outcomes[:min(max(maxDrawn/len(moves), 2), len(outcomes))])
	}
	return r
}

// buildAfterChoice makes the second node, for a descent whose lane holds the state of the first.
func (w *worker) buildAfterChoice(d *descent, lane int) ref {
	if w.legal = w.batch.Legal(lane, w.chance, w.legal[:0]); w.batch.Err() != nil {
		return 0
	}
	copy(w.firsts, d.joint)
	from := d.path[len(d.path)-1].node
	d.hash = from.hash + 1 + uint32(d.joint[from.mover]) // so that no search for the state finds it
	return w.newTurn(d.position, w.players[0], w.legal, byChance)
}

// averageOutcomes turns the values of a first node's probes, an outcome after another, into those of its edges.
func averageOutcomes(values []float32, length int) []float32 {
	for at := length; at < len(values); at++ {
		values[at%length] += values[at]
	}
	for i := range length {
		values[i] /= float32(len(values) / length)
	}
	return values[:length]
}
