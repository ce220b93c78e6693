package puzzle

import (
	"math"
	"math/bits"
	"slices"

	"throng/internal/circuit"
	"throng/internal/engine"
	"throng/player/internal/ternary"
)

// subgoalSearch solves puzzles of filling in, whose goal is a conjunction and
// whose moves can be made in any order. It goes depth first, and at each state
// tries only the moves that meet one unmet subgoal: the one that fewest moves
// meet. If no move meets it, the state is given up. In other puzzles that happens
// at once and the method retires, so it costs nothing and proves nothing.
type subgoalSearch struct {
	*explorer
	subgoals []circuit.Wire
	// failures counts how often each subgoal was found unreachable. Such ones are tried sooner.
	failures []float64
	// stack holds, for each ply, the states still to be tried. The last of each is on the current line.
	stack [][]candidate
	// left counts the states to visit before starting afresh with more patience.
	left, patience int

	// meets has a row for each subgoal, with a bit for each child that meets it.
	meets []uint64
}

const firstPatience = 500

func (s *subgoalSearch) restart() {
	s.takeAim()
	s.subgoals = circuit.Conjuncts(s.goals.network.Nodes, s.target, math.MaxInt)
	s.failures = make([]float64, len(s.subgoals))
	s.begin(firstPatience)
}

func (s *subgoalSearch) begin(patience int) {
	s.stack, s.left, s.patience = [][]candidate{{{state: s.search.root}}}, patience, patience
}

func (s *subgoalSearch) step() (nodes int, more bool) {
	if s.left == 0 {
		s.begin(s.patience + s.patience/2)
	}
	ply := s.stack[len(s.stack)-1]
	current := ply[len(ply)-1:]
	if nodes = s.expand(current, len(s.stack)-1, s.line); s.batch.Err() != nil {
		return 0, true
	}
	s.left--
	if chosen := s.choose(current); len(chosen) > 0 && len(s.stack) < engine.MaxSteps {
		s.stack = append(s.stack, chosen)
		return nodes, true
	}
	for len(s.stack) > 0 {
		top := &s.stack[len(s.stack)-1]
		if *top = (*top)[:len(*top)-1]; len(*top) > 0 {
			return nodes, true
		}
		s.stack = s.stack[:len(s.stack)-1]
	}
	return nodes, false
}

func (s *subgoalSearch) line() (moves []engine.Move) {
	for _, ply := range s.stack[1:] {
		moves = append(moves, ply[len(ply)-1].move)
	}
	return moves
}

// choose returns, in random order, the children that meet the scarcest unmet subgoal.
func (s *subgoalSearch) choose(current []candidate) (chosen []candidate) {
	words := (len(s.children) + 63) / 64
	s.meets = slices.Grow(s.meets[:0], words*len(s.subgoals))[:words*len(s.subgoals)]
	for word := range words {
		group := s.children[64*word : min(64*word+64, len(s.children))]
		s.goals.load(s.statesOf(group))
		s.goals.now()
		for i, subgoal := range s.subgoals {
			s.meets[i*words+word] = s.goals.may[subgoal] & ternary.FirstLanes(len(group))
		}
	}
	s.goals.load(s.statesOf(current))
	s.goals.now()
	scarcest, least := -1, 0.0
	for i, subgoal := range s.subgoals {
		if s.goals.may[subgoal]&1 == 1 {
			continue
		}
		ways := 0
		for _, lanes := range s.meets[i*words : (i+1)*words] {
			ways += bits.OnesCount64(lanes)
		}
		if ways == 0 {
			s.failures[i]++
			return nil
		}
		if scarcity := (float64(ways-1) + float64(tieBreak*s.random.Float64())) / (1 + s.failures[i]); scarcest < 0 || scarcity < least {
			scarcest, least = i, scarcity
		}
	}
	for i, child := range s.children {
		if scarcest >= 0 && s.meets[scarcest*words+i/64]>>(i%64)&1 == 1 {
			chosen = extend(chosen, child.state, child.link)
		}
	}
	s.random.Shuffle(len(chosen), func(i, j int) { chosen[i], chosen[j] = chosen[j], chosen[i] })
	return chosen
}
