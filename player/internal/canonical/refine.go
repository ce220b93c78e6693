package canonical

import (
	"cmp"
	"math/bits"
	"slices"
)

// maxWork bounds the nodes that refinement visits, to a fraction of a second's worth.
const maxWork = 20_000_000

// A refiner colours names by how they are used.
type refiner struct {
	budget int
	// Scratch space.
	hashes, colours []uint64
}

// order sorts the wanted names by colour, once it has refined the live ones, which include them,
// until no two of the wanted are alike. Once the budget is spent, ties stay in the order of the text.
func (r *refiner) order(sentences []sentence, live, wanted []*name) {
	for {
		r.refine(sentences, live)
		slices.SortStableFunc(wanted, func(a, b *name) int { return cmp.Compare(a.colour, b.colour) })
		tied := firstTie(wanted)
		if tied == nil || r.budget <= 0 {
			return
		}
		// Refinement cannot see that 2 differs from 1 and 3 in (1 3) (2 2) (3 1), until it is singled out.
		outcomes := make([]uint64, len(tied))
		for i, n := range tied {
			outcomes[i] = r.probe(sentences, live, n)
		}
		if slices.Min(outcomes) == slices.Max(outcomes) {
			outcomes[0]++ // they are taken to be interchangeable, so any will do
		}
		for i, n := range tied {
			n.colour = Mix(n.colour, outcomes[i])
		}
	}
}

// firstTie returns the first run of sorted names with one colour, or nil.
func firstTie(names []*name) []*name {
	for start, end := 0, 0; start < len(names); start = end {
		for end < len(names) && names[end].colour == names[start].colour {
			end++
		}
		if end-start > 1 {
			return names[start:end]
		}
	}
	return nil
}

// probe sums up the colours that would follow from singling out one name.
func (r *refiner) probe(sentences []sentence, live []*name, one *name) (outcome uint64) {
	if r.budget <= 0 {
		return 0
	}
	before := make([]uint64, len(live))
	for i, n := range live {
		before[i] = n.colour
	}
	one.colour++
	r.refine(sentences, live)
	for i, n := range live {
		outcome, n.colour = outcome+n.colour, before[i]
	}
	return outcome
}

// refine adds its uses to each live name's colour, until that tells no more of them apart.
func (r *refiner) refine(sentences []sentence, live []*name) {
	for before, after := -1, r.countColours(live); before < after && after < len(live) && r.budget > 0; {
		for _, n := range live {
			n.uses = 0
		}
		for _, s := range sentences {
			r.addUses(s.nodes)
		}
		for _, n := range live {
			n.colour = Mix(n.colour, n.uses)
		}
		before, after = after, r.countColours(live)
	}
}

// addUses gives each name a hash of this sentence and of its place there. Sums make order play no part.
func (r *refiner) addUses(nodes []node) {
	r.budget -= len(nodes)
	r.hashes = append(r.hashes[:0], make([]uint64, len(nodes))...)
	hashes := r.hashes
	for i, n := range slices.Backward(nodes) {
		if hashes[i] = Mix(Mix(n.name.colour, uint64(n.place)), hashes[i]); i > 0 {
			hashes[n.parent] += hashes[i]
		}
	}
	for i, n := range nodes {
		hashes[i] = Mix(hashes[n.parent], hashes[i])
		n.name.uses += hashes[i]
	}
}

func (r *refiner) countColours(names []*name) int {
	r.budget -= len(names) * bits.Len(uint(len(names)))
	r.colours = r.colours[:0]
	for _, n := range names {
		r.colours = append(r.colours, n.colour)
	}
	slices.Sort(r.colours)
	return len(slices.Compact(r.colours))
}

// Mix hashes two numbers. It ends with the finaliser of SplitMix64.
func Mix(a, b uint64) uint64 {
	x := bits.RotateLeft64(a, 23)*0xd1342543de82ef95 + b + 0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}
