package split

import (
	"context"
	"math/bits"
	"slices"

	"throng/internal/circuit"
	"throng/internal/disjoint"
	"throng/internal/engine"
	"throng/player/internal/sample"
)

const (
	// triedMoves bounds the work of finding the groups.
	triedMoves = 50_000
	// minFacts is the least for a board of several roles. A smaller group is a stray cell.
	minFacts = 8
	// patternInputs is the most inputs of a gate that is taken for a pattern on one board, such as a line.
	patternInputs = 4
)

// groups holds disjoint sets of facts.
type groups struct {
	disjoint.Sets
	// roles has, at the root of a group, a bit for each role whose choice has decided one of its facts.
	roles []uint64
}

func newGroups(facts int) *groups { return &groups{disjoint.New(facts), make([]uint64, facts)} }

func (g *groups) join(a, b int) {
	roles := g.roles[g.First(a)] | g.roles[g.First(b)]
	g.Join(a, b)
	g.roles[g.First(a)] = roles
}

// findBoards returns the facts that choices decide on each board, and whether a puzzle's role picks its board.
//
// If the choices on one board never limit those on another, the boards are played at once or one
// after another. Failing that, a puzzle's board is what single moves change and what patterns read together.
func findBoards(ctx context.Context, e engine.Engine, games [][]sample.Step) (boards []factSet, picked bool) {
	network, batch, moves := e.Network(), e.NewBatch(0), 0
	dependent, together := newGroups(len(network.Facts)), newGroups(len(network.Facts))
	c := newChoice(len(network.Facts))
	for _, s := range cover(games, len(network.Facts)) {
		for role := 0; role < len(network.Roles) && moves < triedMoves && ctx.Err() == nil; role++ {
			c.try(batch, s, role)
			c.joinDependent(dependent)
			c.joinTogether(together)
			moves += c.moves
		}
	}
	// Each role's pieces may have come out as a group.
	dependent.joinPatterns(network, func(a, b uint64) bool { return a&b == 0 })
	// Where several roles pick among boards, one net for the whole is stronger.
	if boards = dependent.boards(e); boards != nil || len(network.Roles) > 1 {
		return boards, false
	}
	together.joinPatterns(network, func(a, b uint64) bool { return true })
	return together.boards(e), true
}

// joinPatterns joins the groups that a small gate reads, if it reads one of their facts directly and their roles allow it.
func (g *groups) joinPatterns(network *circuit.Network, allow func(a, b uint64) bool) {
	const none, several = -1, -2
	// reads holds a fact of the one group that a node reads.
	reads := slices.Repeat([]int{none}, len(network.Nodes))
	for i, fact := range network.Facts {
		if g.roles[g.First(i)] != 0 {
			reads[fact.Now.Node()] = i
		}
	}
	// The second round meets gates whose inputs the first has joined.
	for range 2 {
		for gate, inputs := range network.Nodes {
			pattern := len(inputs) <= patternInputs && slices.ContainsFunc(inputs, func(w circuit.Wire) bool {
				return reads[w.Node()] >= 0 && len(network.Nodes[w.Node()]) == 0
			})
			for i, input := range inputs {
				switch a, b := reads[gate], reads[input.Node()]; {
				case i == 0 || a == none || b == several:
					reads[gate] = b
				case a == several || b == none || g.First(a) == g.First(b):
				case pattern && allow(g.roles[g.First(a)], g.roles[g.First(b)]):
					g.join(a, b)
				default:
					reads[gate] = several
				}
			}
		}
	}
}

// boards returns the groups if they are a few, and every role has had a say in each.
func (g *groups) boards(e engine.Engine) (boards []factSet) {
	var roots, sizes []int
	for fact := range g.Sets {
		root := g.First(fact)
		if g.roles[root] == 0 {
			continue
		}
		if !slices.Contains(roots, root) {
			if len(roots) == maxBoards || bits.OnesCount64(g.roles[root]) < len(e.Roles()) {
				return nil
			}
			roots, sizes, boards = append(roots, root), append(sizes, 0), append(boards, make(factSet, len(e.Initial())))
		}
		board := slices.Index(roots, root)
		add(boards[board], fact)
		sizes[board]++
	}
	if len(boards) < 2 || len(e.Roles()) > 1 && slices.Min(sizes) < minFacts {
		return nil
	}
	return boards
}
