package matrix

import (
	"math/rand/v2"
	"slices"
)

// A sample of many joint moves shows each move only once or twice,
// and each time against other replies. A cross compares a role's moves against the same ones.

// AppendCross appends a joint move at random, and then for each role up to arm others that
// differ from it in that role's move alone. They are laid out as by AppendJoints.
func AppendCross(into []int, counts []int, arm int, random *rand.Rand) []int {
	first := len(into)
	for _, count := range counts {
		into = append(into, random.IntN(count))
	}
	for role, count := range counts {
		centre, wanted := into[first+role], min(arm, count-1)
		for place, left := 0, count-1; wanted > 0; place++ {
			if place == centre {
				continue
			}
			if wanted == left || random.IntN(left) < wanted {
				into = append(into, into[first:][:len(counts)]...)
				into[len(into)-len(counts)+role], wanted = place, wanted-1
			}
			left--
		}
	}
	return into
}

// MoveCross gives a cross another centre, made of its moves. Each role keeps the same ones.
func MoveCross[M comparable](cross, centre []M) {
	roles := len(centre)
	for joint := range slices.Chunk(cross[roles:], roles) {
		for role, move := range joint {
			switch move {
			case cross[role]:
				joint[role] = centre[role]
			case centre[role]:
				joint[role] = cross[role]
			}
		}
	}
	copy(cross, centre)
}
