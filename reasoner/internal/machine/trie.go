package machine

import (
	"math/bits"
	"slices"

	"throng/internal/engine"
	"throng/reasoner/internal/kernel"
)

// reached is a node of a trie, and the lanes of one word that have passed all tests down to it.
type reached struct {
	node  int32
	lanes uint64
}

// search fills rows with the moves of a trie that are legal.
func (b *batch) search(r *rows, trie []kernel.TrieNode, moves int) {
	width := wordsFor(moves)
	*r = rows{slices.Grow(r.words[:0], width*b.loaded)[:width*b.loaded], width}
	clear(r.words)
	for word := range wordsFor(b.loaded) {
		queue, legal := append(b.queue[:0], reached{0, b.used[word]}), r.words[64*word*width:]
		for i := 0; i < len(queue); i++ {
			node, lanes := &trie[queue[i].node], queue[i].lanes
			if move := node.Move; move != engine.NoMove {
				for left := lanes; left != 0; left &= left - 1 {
					legal[bits.TrailingZeros64(left)*width+int(move>>6)] |= 1 << (move & 63)
				}
			} else {
				queue = appendPassing(queue, trie[:node.End], node.First, lanes, b.memory[word:], b.words)
			}
		}
		b.queue = queue
	}
}

// appendPassing appends the nodes from first on whose test passes in one of the lanes. It takes no branch on that, which none could predict.
func appendPassing(queue []reached, nodes []kernel.TrieNode, first int32, lanes uint64, memory []uint64, words int) []reached {
	count := len(queue)
	queue = slices.Grow(queue, len(nodes)-int(first))
	queue = queue[:cap(queue)]
	for i := int(first); i < len(nodes); i++ {
		left := lanes & memory[int(nodes[i].Test)*words]
		queue[count] = reached{int32(i), left}
		count += int((left | -left) >> 63)
	}
	return queue[:count]
}
