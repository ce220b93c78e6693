package kernel

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"throng/internal/term"
	"throng/reasoner/internal/budget"
)

// candidateEffort bounds the moves times the runs of words that grids are made for.
const candidateEffort = 200_000

// candidates returns grids with rows of equal length, and grids in which a run of
// the moves' words gives one line and the other words the line across it.
func candidates(meter *budget.Meter, moves []term.Term) (grids []*Grid) {
	add := func(g *Grid) {
		same := func(old *Grid) bool {
			return slices.Equal(old.rowOf, g.rowOf) && slices.Equal(old.columnOf, g.columnOf)
		}
		if at := slices.IndexFunc(grids, same); at >= 0 {
			grids[at].byArguments = grids[at].byArguments || g.byArguments
		} else {
			grids = append(grids, g)
		}
	}
	// A row of 2^k-1 moves is counted without waste.
	for length := 3; length/2 < len(moves) || grids == nil; length = 2*length + 1 {
		if length*length*16 >= len(moves) && (length*length <= 64*len(moves) && meter.Work(len(moves)) || grids == nil) {
			rowOf := make([]int, len(moves))
			for move := range rowOf {
				rowOf[move] = move / length
			}
			add(packed(rowOf))
		}
	}

	places := wordsByPlace(meter, moves)
	effort := 0
	for from := range places {
		for to := from + 1; to <= len(places) && effort < candidateEffort && meter.Work(len(moves)); to++ {
			inside, outside := combined(meter, len(moves), places[from:to]), combined(meter, len(moves), slices.Concat(places[:from], places[to:]))
			for _, g := range []*Grid{newGrid(inside, outside), newGrid(outside, inside)} {
				g.byArguments = true
				add(g)
				add(packed(g.rowOf))
			}
			effort += len(moves)
		}
	}
	return grids
}

// packed returns the grid with these rows that has no gaps in them.
func packed(rowOf []int) *Grid {
	filled, columnOf := make([]int, len(rowOf)), make([]int, len(rowOf))
	for move, row := range rowOf {
		columnOf[move] = filled[row]
		filled[row]++
	}
	return newGrid(rowOf, columnOf)
}

// maxPlaces bounds the words of a move. The last takes in any more.
const maxPlaces = 16

// wordsByPlace numbers the moves' words at each place where they differ.
func wordsByPlace(meter *budget.Meter, moves []term.Term) (places [][]int) {
	words, longest := make([][]string, len(moves)), 0
	for i, move := range moves {
		if !meter.Work(1) {
			return nil
		}
		words[i] = strings.SplitN(string(move), " ", maxPlaces)
		longest = max(longest, len(words[i]))
	}
	for place := range longest {
		numbers := numbered(meter, len(moves), func(move int) (word string) {
			if place < len(words[move]) {
				word = words[move][place]
			}
			return word
		})
		if slices.Max(numbers) > 0 {
			places = append(places, numbers)
		}
	}
	return places
}

// combined numbers the moves by their words at all these places.
func combined(meter *budget.Meter, moves int, places [][]int) []int {
	numbers := make([]int, moves)
	for _, words := range places {
		numbers = numbered(meter, moves, func(move int) int64 { return int64(numbers[move])<<32 | int64(words[move]) })
	}
	return numbers
}

// numbered gives equal keys equal numbers, counting from 0 in their order, which on a board keeps neighbours together.
func numbered[Key cmp.Ordered](meter *budget.Meter, moves int, key func(move int) Key) []int {
	numbers, seen := make([]int, moves), map[Key]int{}
	for move := 0; move < moves && meter.Work(1); move++ {
		k := key(move)
		number, known := seen[k]
		if !known {
			number, seen[k] = len(seen), len(seen)
		}
		numbers[move] = number
	}
	ranks := make([]int, max(len(seen), 1))
	for rank, k := range slices.Sorted(maps.Keys(seen)) {
		ranks[seen[k]] = rank
	}
	for move, number := range numbers {
		numbers[move] = ranks[number]
	}
	return numbers
}
