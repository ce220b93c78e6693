package split

import (
	"math/big"
	"math/bits"
	"math/rand/v2"
	"slices"

	"throng/internal/engine"
	"throng/player/internal/sample"
)

// triesPerFact is in how many of the steps that set a fact, and of those that clear it, every move is tried.
const triesPerFact = 3

// cover returns steps that between them set and clear each fact once, then steps that do so twice, and so on.
func cover(games [][]sample.Step, facts int) (chosen []sample.Step) {
	steps, tries := slices.Concat(games...), make([]int, 2*facts)
	rand.New(rand.NewPCG(0, 0)).Shuffle(len(steps), func(i, j int) { steps[i], steps[j] = steps[j], steps[i] })
	for round := range triesPerFact {
		steps = slices.DeleteFunc(steps, func(s sample.Step) bool {
			changed := s.Changed()
			for i, fact := range changed {
				if has(s.To, fact) {
					changed[i] += facts
				}
			}
			if !slices.ContainsFunc(changed, func(fact int) bool { return tries[fact] <= round }) {
				return false
			}
			for _, fact := range changed {
				tries[fact]++
			}
			chosen = append(chosen, s)
			return true
		})
	}
	return chosen
}

// A choice shows what a role's legal moves in one state do.
type choice struct {
	role, moves int
	// decided lists the facts that only some of the moves change, and changers has, by fact, a bit for each of those moves.
	decided  []int
	changers []big.Int
}

func newChoice(facts int) *choice { return &choice{changers: make([]big.Int, facts)} }

// try plays each of a role's moves in place of the one in a step.
func (c *choice) try(batch engine.Batch, s sample.Step, role int) {
	batch.Load([]engine.State{s.From})
	for i := range c.changers {
		c.changers[i].SetUint64(0)
	}
	c.role, c.moves, c.decided = role, 0, c.decided[:0]
	joint := slices.Clone(s.Joint)
	var next engine.State
	for moves := range slices.Chunk(batch.Legal(0, role, nil), batch.Lanes()) {
		var joints []engine.Move
		for _, joint[role] = range moves {
			joints = append(joints, joint...)
		}
		batch.Load(slices.Repeat([]engine.State{s.From}, len(moves)))
		batch.Apply(joints)
		for lane := range moves {
			next = batch.State(lane, next[:0])
			for _, fact := range (sample.Step{From: s.From, To: next}).Changed() {
				changers := &c.changers[fact]
				if changers.Sign() == 0 {
					c.decided = append(c.decided, fact)
				}
				changers.SetBit(changers, c.moves, 1)
			}
			c.moves++
		}
	}
	c.decided = slices.DeleteFunc(c.decided, func(fact int) bool { return count(&c.changers[fact]) == c.moves })
}

func count(set *big.Int) (n int) {
	for _, word := range set.Bits() {
		n += bits.OnesCount(uint(word))
	}
	return n
}

// joinDependent joins two facts unless a random move changes them independently.
func (c *choice) joinDependent(g *groups) {
	var both big.Int
	for i, a := range c.decided {
		g.roles[g.First(a)] |= 1 << c.role
		for _, b := range c.decided[:i] {
			if g.First(a) == g.First(b) {
				continue
			}
			if x, y := &c.changers[a], &c.changers[b]; count(both.And(x, y))*c.moves != count(x)*count(y) {
				g.join(a, b)
			}
		}
	}
}

// joinTogether joins the facts that one move changes.
func (c *choice) joinTogether(g *groups) {
	first := slices.Repeat([]int{-1}, c.moves)
	for _, fact := range c.decided {
		g.roles[g.First(fact)] |= 1 << c.role
		for i, word := range c.changers[fact].Bits() {
			for ; word != 0; word &= word - 1 {
				move := i*bits.UintSize + bits.TrailingZeros(uint(word))
				if first[move] < 0 {
					first[move] = fact
				}
				g.join(fact, first[move])
			}
		}
	}
}
