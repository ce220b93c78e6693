package kernel

import (
	"math/bits"
	"slices"

	"throng/internal/circuit"
)

// An alphabet is a few rivals, such as one role's pieces on a square. The rules mostly ask about
// sets of them: any piece, or a rook or queen. So each plane holds such a set and not one fact.
type alphabet struct {
	// facts are numbered as in the network.
	facts []int
	// planes has the set that each fact's plane holds. It is empty if the plane is not used.
	planes []letters
}

// letters is a set of an alphabet's facts. Its top bit stands for none of them, and is in no plane's set.
type letters uint16

const maxLetters, noLetter = 8, 1 << 15

func (a *alphabet) all() letters { return noLetter | (1<<len(a.facts) - 1) }

// conjunction returns a few planes that all hold just for a set, if there are any. A wire's node is the plane's place in the alphabet.
func (a *alphabet) conjunction(set letters) (wires []circuit.Wire, ok bool) {
	for left := a.all(); left != set; {
		best, wire := left, circuit.False
		for i, plane := range a.planes {
			for inverse, holds := range [...]letters{plane, ^plane} {
				if plane != 0 && set&^holds == 0 && bits.OnesCount16(uint16(left&holds)) < bits.OnesCount16(uint16(best)) {
					best, wire = left&holds, circuit.WireOf(i)^circuit.Wire(inverse)
				}
			}
		}
		if best == left {
			return nil, false
		}
		left, wires = best, append(wires, wire)
	}
	return wires, true
}

// spell returns a set as a sum of products of planes, and counts the planes that they name.
func (a *alphabet) spell(set letters) (sum [][]circuit.Wire, length int) {
	product, isProduct := a.conjunction(set)
	others, isSum := a.conjunction(a.all() &^ set)
	switch {
	case isProduct && (!isSum || len(product) <= len(others)):
		return [][]circuit.Wire{product}, len(product)
	case isSum:
		for _, w := range others {
			sum = append(sum, []circuit.Wire{w.Not()})
		}
		return sum, len(sum)
	}
	for ; set != 0; set &= set - 1 {
		product, _ = a.conjunction(set & -set)
		sum, length = append(sum, product), length+len(product)
	}
	return sum, length
}

// complete reports whether the planes tell all the facts apart, and from none.
func (a *alphabet) complete() bool {
	for set := a.all(); set != 0; set &= set - 1 {
		if _, ok := a.conjunction(set & -set); !ok {
			return false
		}
	}
	return true
}

// planeCost estimates the instructions that keep a plane up for a round of turns.
const planeCost = 8

// tieBreak is more than the sizes of all sets together.
const tieBreak = 1 << 10

// cost adds what it takes to compute the sets that the rules ask about.
func (a *alphabet) cost(asked []letters) (cost int) {
	for _, set := range asked {
		if _, length := a.spell(set); length > 1 {
			cost += length + 1
		}
	}
	// Of two codes that cost the same, that of smaller sets suits the rules better.
	cost = (cost + planeCost*len(a.planes)) * tieBreak
	for _, set := range a.planes {
		cost += bits.OnesCount16(uint16(set))
	}
	return cost
}

// chooseSets starts from every fact and every set that is asked about, and drops what is cheaper to compute.
// The fixed facts keep their own planes. It returns nil unless that beats a plane for each fact
// by enough to pay for restarts, which have to join the facts.
func chooseSets(facts int, fixed letters, asked []letters) []letters {
	var singles []letters
	for i := range facts {
		singles = append(singles, 1<<i)
	}
	numbers := make([]int, facts)
	trial := func(planes []letters) *alphabet { return &alphabet{numbers, planes} }
	kept := slices.Compact(slices.Sorted(slices.Values(slices.Concat(singles, asked))))
	least := trial(kept).cost(asked)
	for before := []letters(nil); len(before) != len(kept); {
		before = kept
		for i, set := range before {
			a := trial(slices.Delete(slices.Clone(before), i, i+1))
			isFixed := set&fixed != 0 && slices.Contains(singles, set)
			if cost := a.cost(asked); cost < least && !isFixed && a.complete() {
				kept, least = a.planes, cost
			}
		}
	}
	if len(kept) > facts || least+planeCost*tieBreak >= trial(singles).cost(asked) {
		return nil
	}
	// A fact that is kept stays where it is, and the other sets fill the gaps.
	for i, single := range singles {
		if !slices.Contains(kept, single) {
			singles[i] = 0
		}
	}
	for _, set := range kept {
		if !slices.Contains(singles, set) {
			singles[slices.Index(singles, 0)] = set
		}
	}
	return singles
}
