package kernel

import (
	"cmp"
	"math/bits"
	"slices"

	"throng/reasoner/internal/lanes"
)

// Apply asks whether a role's move is in this or that set, and there may be a thousand. To mark a plane for
// each would scatter a lane's bits. So a move has a short code, whose fields name the sets that it is in.

// Played says how Apply learns the joint moves. Each lane's codes must lie in the planes from Game.End up to End.
type Played struct {
	// Codes has, for each 64 of those planes, the bits that each role's moves set. It has none for a role that sets none.
	Codes [][][]uint64
	End   lanes.Plane
}

// A moveSet is some moves of a role that the rules ask about.
type moveSet struct {
	role  int
	moves []int
}

// A field of a role's codes has a number for each of its moves.
type field struct {
	numbers []int32
	// sets has the set that each number from 1 on stands for.
	sets []int
}

// A place is a number in a field of planes. No set has the number 0.
type place struct {
	first        lanes.Plane
	bits, number int
}

// encode returns the places that stand for each set, too.
func (g *Game) encode(sets []moveSet) (Played, [][]place) {
	played, places := Played{End: g.End}, make([][]place, len(sets))
	for role, r := range g.Net.Roles {
		for _, f := range fieldsOf(sets, role, len(r.Moves)) {
			width := bits.Len(uint(len(f.sets)))
			if full := g.End + lanes.Plane(64*len(played.Codes)); played.End+lanes.Plane(width) > full {
				played.End, played.Codes = full, append(played.Codes, make([][]uint64, len(g.Net.Roles)))
			}
			codes := &played.Codes[len(played.Codes)-1][role]
			if *codes == nil {
				*codes = make([]uint64, len(r.Moves))
			}
			for move, number := range f.numbers {
				(*codes)[move] |= uint64(number) << ((played.End - g.End) % 64)
			}
			for i, set := range f.sets {
				places[set] = append(places[set], place{played.End, width, 1 + i})
			}
			played.End += lanes.Plane(width)
		}
	}
	return played, places
}

// fieldsOf makes as many as one move has sets. Each set, the smallest first, takes the field that is
// free for most of its moves, and then others for the rest.
func fieldsOf(sets []moveSet, role, moves int) (fields []field) {
	var own []int
	needs := make([]int, moves)
	for i, set := range sets {
		if set.role != role {
			continue
		}
		own = append(own, i)
		for _, move := range set.moves {
			if needs[move]++; needs[move] > len(fields) {
				fields = append(fields, field{numbers: make([]int32, moves)})
			}
		}
	}
	slices.SortStableFunc(own, func(a, b int) int { return cmp.Compare(len(sets[a].moves), len(sets[b].moves)) })
	for _, set := range own {
		for left := slices.Clone(sets[set].moves); len(left) > 0; {
			free := make([]int, len(fields))
			for i, f := range fields {
				for _, move := range left {
					if f.numbers[move] == 0 {
						free[i]++
					}
				}
			}
			f := &fields[slices.Index(free, slices.Max(free))]
			f.sets = append(f.sets, set)
			left = slices.DeleteFunc(left, func(move int) bool {
				f.numbers[move] = cmp.Or(f.numbers[move], int32(len(f.sets)))
				return f.numbers[move] == int32(len(f.sets))
			})
		}
	}
	return fields
}

// decode returns whether any of some fields holds its number.
func decode(k *lanes.Kernel, places []place) (any lanes.Bit) {
	for _, p := range places {
		any = k.Or(any, p.holds(k))
	}
	return any
}

// holds tests each half of the field apart, so that the numbers share those gates.
func (p place) holds(k *lanes.Kernel) lanes.Bit {
	if half := p.bits / 2; half > 0 {
		return k.And(place{p.first, half, p.number}.holds(k), place{p.first + lanes.Plane(half), p.bits - half, p.number >> half}.holds(k))
	} else if p.number&1 == 0 {
		return k.Read(p.first).Not()
	}
	return k.Read(p.first)
}
