package mcts

import (
	"context"
	"math/rand/v2"
	"sync"
	"time"

	"throng/internal/engine"
	"throng/internal/neural"
)

const (
	// A trial is up to mostTrials games, at leastTrialLeaves to mostTrialLeaves a move.
	mostTrials       = 32
	leastTrialLeaves = 1000
	mostTrialLeaves  = 30_000
	// It ends once either side is decisiveLead games ahead. The guide needs passingLead.
	decisiveLead, passingLead = 6, 2
	// usualPace is about how many leaves a guided search sees in the time of one that is played out.
	usualPace = 2
)

// Trial is how a guided search fared against one by playouts.
type Trial struct {
	Wins, Losses, Draws int
	// Leaves is what the side with playouts searched for a move, and Pace what the other did for each.
	Leaves int
	Pace   float64
}

// Passed reports whether the guide is worth taking.
func (t Trial) Passed() bool { return t.Wins-t.Losses >= passingLead }

func (t Trial) decided() bool { return max(t.Wins-t.Losses, t.Losses-t.Wins) >= decisiveLead }

// Try plays a search that a net guides against one by playouts, from the root, in
// games of about this length. The effort fits the context's deadline or, if leaves is
// positive, a budget of that many a move; it is then repeatable on one thread.
func (t *Tree) Try(ctx context.Context, net *neural.Net, length, leaves int) (trial Trial, err error) {
	trial = Trial{Leaves: leaves / 10, Pace: usualPace}
	if deadline, timed := ctx.Deadline(); timed && leaves <= 0 {
		var rates [2]float64
		for i, guide := range []*neural.Net{nil, net} {
			if rates[i], err = t.measureRate(ctx, guide); err != nil {
				return trial, err
			}
		}
		// Most games are proven, and most trials decided, well before their end.
		moves := float64(length*mostTrials) / 4 / float64(t.trialThreads())
		trial.Leaves, trial.Pace = int(rates[0]*time.Until(deadline).Seconds()/moves), rates[1]/rates[0]
	}
	trial.Leaves = min(max(trial.Leaves, leastTrialLeaves), mostTrialLeaves)
	err = t.playTrials(ctx, net, length, &trial)
	return trial, err
}

func (t *Tree) trialThreads() int { return min(t.options.Threads, decisiveLead) }

// newRival returns a small tree at the root.
func (t *Tree) newRival(guide *neural.Net, seed int) *Tree {
	rival := New(t.engine, Options{Threads: 1, Memory: 16 * leastMemory, Seed: t.options.Seed + uint64(seed)})
	rival.relevance = t.relevance
	rival.Guide(guide)
	rival.SetRoot(t.rootState)
	return rival
}

// measureRate returns the leaves a second of a short search.
func (t *Tree) measureRate(ctx context.Context, guide *neural.Net) (float64, error) {
	rival := t.newRival(guide, 0)
	err := rival.Search(ctx, 5*leastTrialLeaves)
	return float64(1+rival.leaves.Load()) / max(rival.spent.Seconds(), 1e-6), err
}

// playTrials plays the games of a trial, one on each thread.
func (t *Tree) playTrials(ctx context.Context, net *neural.Net, length int, trial *Trial) (failure error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	var group sync.WaitGroup
	var mu sync.Mutex
	budgets := [2]int{max(int(float64(trial.Leaves)*trial.Pace), 1), trial.Leaves}
	for first := range t.trialThreads() {
		group.Go(func() {
			for game := first; game < mostTrials && ctx.Err() == nil; game += t.trialThreads() {
				var lead float64
				err := t.guard(func() (err error) {
					lead, err = t.playTrial(ctx, net, game, 4*length, budgets)
					return err
				})
				mu.Lock()
				switch {
				case ctx.Err() != nil:
				case err != nil:
					failure = err
				case lead > 0:
					trial.Wins++
				case lead < 0:
					trial.Losses++
				default:
					trial.Draws++
				}
				if failure != nil || trial.decided() {
					cancel()
				}
				mu.Unlock()
			}
		})
	}
	group.Wait()
	t.broken.Store(nil) // this tree took no part
	return failure
}

// playTrial plays one game until its result is proven, and returns the guided side's
// lead in goals. That side has the first of the budgets.
func (t *Tree) playTrial(ctx context.Context, net *neural.Net, game, mostSteps int, budgets [2]int) (lead float64, err error) {
	guided := game % 2
	sides := [2]*Tree{t.newRival(net, 2*game), t.newRival(nil, 2*game+1)}
	opening := rand.New(rand.NewPCG(t.options.Seed, uint64(game/2)))
	batch, state := t.engine.NewBatch(0), t.rootState
	for step := range mostSteps {
		batch.Load([]engine.State{state})
		var joint []engine.Move
		for role := range sides {
			legal := batch.Legal(0, role, nil)
			if len(legal) == 0 || batch.Terminal(0) {
				return float64(batch.Goal(0, guided) - batch.Goal(0, 1-guided)), nil
			}
			// Each pair of games has an opening of its own, or all would go much alike.
			move := legal[opening.IntN(len(legal))]
			if side := sides[role^guided]; len(legal) > 1 && step >= 2 {
				side.SetRoot(state)
				if err := side.Search(ctx, budgets[role^guided]); err != nil || ctx.Err() != nil {
					return 0, err
				}
				v := side.view.Load()
				if v.summary.Proven {
					return v.summary.Values[guided] - v.summary.Values[1-guided], nil
				}
				move = v.choices[role][0].move
			}
			joint = append(joint, move)
		}
		batch.Apply(joint)
		state = batch.State(0, nil)
	}
	return 0, nil
}
