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
	if r.listed == nil {
		return appendOnes(into, r.of(lane))
	}
	start := len(into)
	into = slices.Grow(into, len(r.listed))
	return into[:start+pickListed(into[start:start+len(r.listed)], r.listed, r.of(lane))]
}

//go:noinline
func pickListed(into, listed []engine.Move, words []uint64) (count int) {
	for i, word := range words {
		for ; word != 0; word &= word - 1 {
			into[count] = listed[i<<6|bits.TrailingZeros64(word)]
			count++
		}
	}
	return count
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
	level, next, leaves []reached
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
	b.chunks = slices.AppendSeq(b.chunks[:0], slices.Chunk(w.planes, chunkFacts*words))
	r.rows = rows{b.appendTurned(r.words[:0], words), wordsFor(count)}
}

// descend appends the leaves below a node, a level at a time.
func (w *walk) descend(trie []kernel.TrieNode, root reached, memory []uint64, words int) {
	w.level, w.next, w.leaves = slices.Grow(w.level[:0], len(trie)+2), slices.Grow(w.next[:0], len(trie)+2), slices.Grow(w.leaves, len(trie))
	for w.level = append(w.level, root); len(w.level) > 0; {
		leaves, inner := part(w.leaves[len(w.leaves):cap(w.leaves)], w.level, trie)
		w.leaves, w.level, w.next = w.leaves[:len(w.leaves)+leaves], passing(w.next[:cap(w.next)], w.level[:inner], trie, memory, words), w.level
	}
}

// These loops take no branch on a test, which none could predict.

// part moves the leaves out of some nodes, and counts them and the rest.
//
//go:noinline
func part(into, nodes []reached, trie []kernel.TrieNode) (leaves, inner int) {
	for i, n := range nodes {
		into[leaves], nodes[i-leaves] = n, n
		leaves += nonzero(uint64(trie[n.node].Move - engine.NoMove))
	}
	return leaves, len(nodes) - leaves
}

// passing lists the children that pass in some lane.
//
//go:noinline
func passing(into, parents []reached, trie []kernel.TrieNode, memory []uint64, words int) []reached {
	count := 0
	for _, p := range parents {
		for child, end := trie[p.node].First, trie[p.node].End; child < end; child++ {
			left := p.lanes & memory[int(trie[child].Test)*words]
			into[count] = reached{child, p.word, left}
			count += nonzero(left)
		}
	}
	return into[:count]
}
