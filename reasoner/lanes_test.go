package reasoner_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"throng/games"
	"throng/internal/engine"
	"throng/internal/term"
	"throng/reasoner"
)

// A transition is a state, a joint move, and what the prover says of the next state.
type transition struct {
	facts, joint []term.Term
	then         string
}

// transitionsOf follows a random game on the prover.
func transitionsOf(e engine.Engine, random *rand.Rand) (all []transition) {
	b := e.NewBatch(0)
	for b.Load([]engine.State{e.Initial()}); !b.Terminal(0); {
		next, joint := transition{facts: e.Facts(b.State(0, nil))}, []engine.Move{}
		for role := range e.Roles() {
			legal := b.Legal(0, role, nil)
			joint = append(joint, legal[random.IntN(len(legal))])
			next.joint = append(next.joint, e.Term(role, joint[role]))
		}
		b.Apply(joint)
		next.then = describe(e, b)
		all = append(all, next)
	}
	return all
}

// oneLane shows a lane of a batch as its first.
type oneLane struct {
	engine.Batch
	lane int
}

func (o oneLane) State(_ int, into engine.State) engine.State { return o.Batch.State(o.lane, into) }
func (o oneLane) Terminal(int) bool                           { return o.Batch.Terminal(o.lane) }
func (o oneLane) Goal(_, role int) int                        { return o.Batch.Goal(o.lane, role) }
func (o oneLane) GoalFaults(int) engine.Fault                 { return o.Batch.GoalFaults(o.lane) }

func (o oneLane) Legal(_, role int, into []engine.Move) []engine.Move {
	return o.Batch.Legal(o.lane, role, into)
}

// How a batch is loaded and read depends on the lanes in use, on how long the runs of
// one state are, and on the number of moves, of which queens has enough for a trie.
func TestLanesAgreeWithTheProverHoweverTheyAreLoaded(t *testing.T) {
	for _, rules := range []*reasoner.Rules{must(games.Load(t.Context(), "nineboard"))(t), parseText(t, "queens", queens())} {
		random := rand.New(rand.NewPCG(1, 2))
		transitions := transitionsOf(engine.Of(compile(t, rules, prover)), random)
		eachLaneEngine(t, rules, func(t *testing.T, e engine.Engine, b engine.Batch) {
			for _, shape := range [][2]int{{b.Lanes(), 1}, {b.Lanes() - 1, 90}, {65, 9}, {64, 1}, {40, 2}, {5, 2}} {
				used, longestRun := shape[0], shape[1]
				var states []engine.State
				var moves []engine.Move
				var want []string
				for len(states) < used {
					next, length := transitions[random.IntN(len(transitions))], min(1+random.IntN(longestRun), used-len(states))
					states = append(states, slices.Repeat([]engine.State{must(e.State(next.facts))(t)}, length)...)
					for range length {
						for role, move := range next.joint {
							number, _ := e.Move(role, move)
							moves = append(moves, number)
						}
						want = append(want, next.then)
					}
				}
				b.Load(states)
				b.Apply(moves)
				for lane := range used {
					if got := describe(e, oneLane{b, lane}); got != want[lane] {
						t.Fatalf("lane %d of %d in runs of up to %d:\n got %s\nwant %s", lane, used, longestRun, got, want[lane])
					}
				}
			}
		})
	}
}
