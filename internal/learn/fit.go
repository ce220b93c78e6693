package learn

import (
	"context"
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
	"time"

	"throng/internal/engine"
)

const (
	// candidates is how many random moves a role tries before it plays the best.
	// Purely random games would teach what is good against a random opponent.
	candidates = 4
	// lambda is the weight of later states in what a state is taught, as in TD(λ).
	lambda = 0.88
	// firstRate is the rate of learning, which falls to nearly 0 by the end.
	firstRate = 10
	// longestGame is where a game is scored as it stands.
	longestGame = 1000
)

// Fit learns by self-play from root, until it has seen this many states or the
// context ends. It returns nil if no game ended, or unless the game is compiled
// and two roles take turns to share 100 points.
func Fit(ctx context.Context, e engine.Engine, root engine.State, states int, seed uint64) *Value {
	if e.Network() == nil || len(e.Roles()) != 2 || len(root) == 0 {
		return nil
	}
	f := fitter{
		Value: &Value{weights: make([]float32, 64*len(root))},
		batch: e.NewBatch(seed), root: root, random: rand.New(rand.NewPCG(seed, 0)),
	}
	f.games = make([][]uint64, f.batch.Lanes()/candidates)
	for range f.games {
		f.states = append(f.states, slices.Clone(root))
	}
	began := time.Now()
	deadline, timed := ctx.Deadline()
	for f.seen < states && ctx.Err() == nil {
		progress := float64(f.seen) / float64(states)
		if timed {
			progress = max(progress, float64(time.Since(began))/float64(deadline.Sub(began)))
		}
		f.rate = firstRate * float32(1.02-min(progress, 1))
		if !f.step() {
			return nil
		}
	}
	if f.ended == 0 {
		return nil
	}
	f.Length = f.seen / f.ended
	return f.Value
}

// fitter plays several games at once, and learns from each as it ends.
type fitter struct {
	*Value
	batch  engine.Batch
	root   engine.State
	random *rand.Rand
	rate   float32

	states      []engine.State // where each game stands
	games       [][]uint64     // each game's earlier states, one after another
	seen, ended int

	// Scratch space.
	movers []int
	from   []engine.State
	joints []engine.Move
	legal  [2][]engine.Move
	next   engine.State
	sums   []float32
}

// over stands for the mover of a game that has ended.
const over = -1

// step moves each game on, and reports false if the rules prove to be of the wrong kind.
func (f *fitter) step() bool {
	f.batch.Load(f.states)
	f.movers, f.from, f.joints = f.movers[:0], f.from[:0], f.joints[:0]
	for game, state := range f.states {
		for role := range f.legal {
			f.legal[role] = f.batch.Legal(game, role, f.legal[role][:0])
		}
		first, second := len(f.legal[0]), len(f.legal[1])
		if f.batch.Terminal(game) || first == 0 || second == 0 || len(f.games[game]) == longestGame*len(state) {
			goal := f.batch.Goal(game, 0)
			if goal+f.batch.Goal(game, 1) != 100 || len(f.games[game]) == 0 {
				return false
			}
			f.teach(f.games[game], float32(goal)/100)
			f.games[game], f.movers = f.games[game][:0], append(f.movers, over)
			continue
		}
		if first > 1 && second > 1 {
			return false
		}
		f.games[game], f.movers = append(f.games[game], state...), append(f.movers, min(second-1, 1))
		for range candidates {
			f.from = append(f.from, state)
			f.joints = append(f.joints, f.legal[0][f.random.IntN(first)], f.legal[1][f.random.IntN(second)])
		}
	}

	f.batch.Load(f.from)
	f.batch.Apply(f.joints)
	lane := 0
	for game, mover := range f.movers {
		if mover == over {
			copy(f.states[game], f.root)
			continue
		}
		f.states[game] = f.batch.State(f.bestLane(lane, f.states[game], mover), f.states[game][:0])
		lane += candidates
	}
	return true
}

// bestLane picks among the candidates that start at a lane.
func (f *fitter) bestLane(first int, from engine.State, mover int) (best int) {
	top := float32(math.Inf(-1))
	for lane := first; lane < first+candidates; lane++ {
		var gain float32
		if f.batch.Terminal(lane) {
			gain = float32(f.batch.Goal(lane, 0) - f.batch.Goal(lane, 1))
		} else {
			f.next = f.batch.State(lane, f.next[:0])
			gain = f.Change(from, f.next)
		}
		if gain *= float32(1 - 2*mover); gain > top || lane == first {
			best, top = lane, gain
		}
	}
	return best
}

// teach moves each state's estimate towards those after it and the result.
func (f *fitter) teach(game []uint64, result float32) {
	words := len(f.root)
	count := len(game) / words
	state := func(i int) engine.State { return game[i*words:][:words] }
	f.sums = append(f.sums[:0], f.Sum(state(0)))
	for i := 1; i < count; i++ {
		f.sums = append(f.sums, f.sums[i-1]+f.Change(state(i-1), state(i)))
	}
	facts := 1
	for _, word := range state(count - 1) {
		facts += bits.OnesCount64(word)
	}
	rate := f.rate / float32(facts) / float32(math.Sqrt(float64(count)))

	// A fact is owed the errors of all the states that hold it. So it gets the sum
	// of those still to come where it is gained, and gives that back where it is lost.
	target, toCome := result, float32(0)
	for i := count - 1; i >= 0; i-- {
		share := Share(f.sums[i])
		toCome += rate * (target - share)
		target = lambda*target + (1-lambda)*share
		if i > 0 {
			f.nudge(state(i-1), state(i), toCome)
		}
	}
	f.next = slices.Grow(f.next[:0], words)[:words]
	clear(f.next)
	f.nudge(f.next, state(0), toCome)
	f.bias += toCome
	f.seen += count
	f.ended++
}
