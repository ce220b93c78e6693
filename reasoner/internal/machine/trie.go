package machine

import (
	"math/bits"
	"slices"

	"throng/internal/engine"
	"throng/reasoner/internal/kernel"
)

// moveRows has a bit for each of a role's moves. If the role has a trie, only those that are legal in some lane have one.
type moveRows struct {
	rows
	// listed has those moves in order, and is nil without a trie.
	listed []engine.Move
}

func (r *moveRows) appendMoves(into []engine.Move, lane int) []engine.Move {
	start := len(into)
	if into = appendOnes(into, r.of(lane)); r.listed != nil {
		for i, place := range into[start:] {
			into[start+i] = r.listed[place]
		}
	}
	return into
}

func (r *moveRows) has(lane int, move engine.Move) bool {
	place, listed := slices.BinarySearch(r.listed, move)
	if r.listed == nil {
		place, listed = int(move), true
	}
	return listed && hasBit(r.of(lane), place)
}

// reached is a node of a trie, and the lanes of one word that have passed all tests down to it.
type reached struct {
	node, word int32
	lanes      uint64
}

// walk is the scratch space of a search.
type walk struct {
	queue, leaves []reached
	// found marks the moves of the leaves, and before counts those in earlier words.
	found, planes []uint64
	before        []int32
}

// search fills rows with the moves of a trie that are legal.
func (b *batch) search(r *moveRows, trie []kernel.TrieNode, moves int) {
	w := &b.walk
	w.leaves, w.found = w.leaves[:0], zeroed(w.found, wordsFor(moves))
	for word := range wordsFor(b.loaded) {
		w.descend(trie, reached{0, int32(word), b.used[word]}, b.memory[word:], b.words)
	}
	for _, leaf := range w.leaves {
		setBit(w.found, int(trie[leaf.node].Move))
	}
	r.listed, w.before = slices.Grow(r.listed[:0], moves), w.before[:0]
	count := 0
	for _, word := range w.found {
		w.before, count = append(w.before, int32(count)), count+bits.OnesCount64(word)
	}
	r.listed = r.listed[:count]
	words := b.words
	if b.loaded <= 64 {
		words = 1
	}
	w.planes = zeroed(w.planes, count*words)
	for _, leaf := range w.leaves {
		move := trie[leaf.node].Move
		place := int(w.before[move>>6]) + bits.OnesCount64(w.found[move>>6]&(1<<(move&63)-1))
		r.listed[place], w.planes[place*words+int(leaf.word)] = move, leaf.lanes
	}
	r.rows = rows{b.appendTurned(r.words[:0], w.planes, words, nil), wordsFor(count)}
}

// descend appends the leaves below a node. It takes no branch on a test, which none could predict.
func (w *walk) descend(trie []kernel.TrieNode, root reached, memory []uint64, words int) {
	queue := slices.Grow(w.queue[:0], len(trie)+1)[:len(trie)+1]
	queue[0] = root
	count := 1
	for i := 0; i < count; i++ {
		node, lanes := &trie[queue[i].node], queue[i].lanes
		if node.Move != engine.NoMove {
			w.leaves = append(w.leaves, queue[i])
			continue
		}
		for child := node.First; child < node.End; child++ {
			left := lanes & memory[int(trie[child].Test)*words]
			queue[count] = reached{child, root.word, left}
			count += nonzero(left)
		}
	}
	w.queue = queue
}
