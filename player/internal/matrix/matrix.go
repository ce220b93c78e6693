// Package matrix estimates how to play one step in which several roles choose at once,
// from the values of its joint moves, or lists a sample where those are too many.
package matrix

import (
	"math/rand/v2"
	"slices"
)

const (
	// rounds of regret matching are enough to tell the good moves, not to mix them exactly.
	rounds = 8
	// tremble keeps every joint move in sight, so that each move has a value.
	tremble = 0.02
)

// AppendJoints appends up to limit joint moves, each as the place of every role's move among its
// counts. They are all there are if those fit, and otherwise use each move about equally often.
func AppendJoints(into []int, counts []int, limit int, random *rand.Rand) []int {
	count, roles, first := Size(counts, limit), len(counts), len(into)
	all := count > 0
	if !all {
		count = limit
	}
	into = slices.Grow(into, count*roles)[:first+count*roles]
	stride := 1
	for role, moves := range counts {
		column, offset := into[first+role:], 0
		if !all {
			offset = random.IntN(moves)
		}
		for joint, place, run := 0, offset, 0; joint < count; joint++ {
			column[joint*roles] = place
			if run++; run == stride {
				if place, run = place+1, 0; place == moves {
					place = 0
				}
			}
			if !all {
				other := random.IntN(joint + 1)
				column[joint*roles], column[other*roles] = column[other*roles], column[joint*roles]
			}
		}
		if all {
			stride *= moves
		}
	}
	return into
}

// Size counts the joint moves, or is 0 if there are more than limit.
func Size(counts []int, limit int) int {
	size := 1
	for _, count := range counts {
		if size *= count; size > limit {
			return 0
		}
	}
	return size
}

// Solver holds the result of Solve, and its scratch space.
type Solver struct {
	// Worth has the roles' moves one after another, each with its value against the others' strategies.
	Worth []float32
	// Weights has each joint move's probability.
	Weights []float32

	// starts has where each role's moves begin in Worth, and moves the joint moves as places there.
	starts, moves                   []int
	regrets, current, average, mass []float32
}

// Solve runs regret matching+ on all the joint moves as AppendJoints lists them, with a value for each role. Chance stays uniform.
func (s *Solver) Solve(counts, joints []int, values []float32, chance int) {
	s.starts = append(s.starts[:0], 0)
	for role, count := range counts {
		s.starts = append(s.starts, s.starts[role]+count)
	}
	for _, list := range []*[]float32{&s.Worth, &s.regrets, &s.current, &s.average, &s.mass} {
		*list = append((*list)[:0], make([]float32, s.starts[len(counts)])...)
	}
	s.moves = append(s.moves[:0], joints...)
	for role, start := range s.starts[:len(counts)] {
		for at := role; at < len(joints); at += len(counts) {
			s.moves[at] += start
		}
	}
	for round := range rounds {
		for role, count := range counts {
			regrets, sum := s.regrets[s.starts[role]:][:count], float32(0)
			for _, regret := range regrets {
				sum += regret
			}
			for i, regret := range regrets {
				p := 1 / float32(count)
				if sum > 0 && role != chance {
					p = float32((1-tremble)*regret/sum) + float32(tremble*p)
				}
				s.current[s.starts[role]+i] = p
				s.average[s.starts[role]+i] += float32(p * float32(round*round))
			}
		}
		if round == rounds-1 {
			break
		}
		s.respond(s.current, values)
		for role := range counts {
			var expected float32
			for i := s.starts[role]; i < s.starts[role+1]; i++ {
				expected += float32(s.current[i] * s.Worth[i])
			}
			for i := s.starts[role]; i < s.starts[role+1]; i++ {
				s.regrets[i] = max(s.regrets[i]+s.Worth[i]-expected, 0)
			}
		}
	}
	total := s.respond(s.average, values)
	for i := range s.Weights {
		s.Weights[i] /= total
	}
}

// respond sets Worth and Weights for these strategies, and returns the sum of the weights.
func (s *Solver) respond(strategies, values []float32) (total float32) {
	worth, masses, roles := s.Worth, s.mass[:len(s.Worth)], len(s.starts)-1
	clear(worth)
	clear(masses)
	s.Weights = slices.Grow(s.Weights[:0], len(s.moves)/roles)[:len(s.moves)/roles]
	for joint := range s.Weights {
		moves, values, weight := s.moves[joint*roles:][:roles], values[joint*roles:][:roles], float32(1)
		for _, move := range moves {
			weight = float32(weight * strategies[move])
		}
		for role, move := range moves {
			worth[move] += float32(weight * values[role])
			masses[move] += weight
		}
		s.Weights[joint], total = weight, total+weight
	}
	for i, mass := range s.mass {
		if mass > 0 {
			s.Worth[i] /= mass
		}
	}
	return total
}

// Expected returns a role's value under the strategies found.
func (s *Solver) Expected(values []float32, role int) (value float32) {
	roles := len(s.starts) - 1
	for joint, weight := range s.Weights {
		value += float32(weight * values[joint*roles+role])
	}
	return value
}
