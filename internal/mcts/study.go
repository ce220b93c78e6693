package mcts

import (
	"context"
	"sync"
	"time"

	"throng/internal/engine"
	"throng/internal/learn"
)

const (
	// mostStudied is how many states of self-play a value function is fitted to.
	mostStudied = 3_000_000
	// A trial is up to mostTrials games, at leastTrialLeaves to mostTrialLeaves a move.
	mostTrials       = 24
	leastTrialLeaves = 500
	mostTrialLeaves  = 20_000
	// It ends once the guided side is this far ahead, or half as far behind.
	decisiveLead = 6
	// guidedPace is about how many leaves a guided search sees in the time of one that is played out.
	guidedPace = 2
)

// Trial is how a guided search fared against one by playouts.
type Trial struct {
	Wins, Losses, Draws int
	// Leaves is what the side with playouts searched for a move.
	Leaves int
}

// Passed reports whether the guided search was clearly the better.
func (t Trial) Passed() bool { return t.Wins-t.Losses >= 3 && t.Wins >= 2*t.Losses }

func (t Trial) decided() bool {
	return t.Wins-t.Losses >= decisiveLead || t.Losses-t.Wins >= decisiveLead/2
}

// Study learns a value function from the root, and plays a search that it guides
// against one by playouts. If that trial is passed, the tree takes the guide.
// The effort fits the context's deadline or, if leaves is positive, a budget of
// that many a move; it is then repeatable on one thread.
func (t *Tree) Study(ctx context.Context, leaves int) (trial Trial, err error) {
	states, fitting := mostStudied, ctx
	deadline, timed := ctx.Deadline()
	if leaves > 0 && leaves < 10*leastTrialLeaves {
		return trial, nil // the trial would cost more than the match
	} else if leaves > 0 {
		states = min(states, 20*leaves)
	}
	if timed {
		var cancel context.CancelFunc
		fitting, cancel = context.WithTimeout(ctx, time.Until(deadline)/2)
		defer cancel()
	}
	value := learn.Fit(fitting, t.engine, t.rootState, states, t.options.Seed)
	if value == nil {
		return trial, nil
	}

	trial.Leaves = leaves / 10
	if leaves <= 0 && timed {
		// Leave time for half the games, at the speed that searching has shown.
		rate := float64(t.leaves.Load()) / max(t.spent.Seconds(), 1e-6)
		trial.Leaves = int(min(rate*time.Until(deadline).Seconds()/float64(value.Length*mostTrials/2), mostTrialLeaves))
	}
	trial.Leaves = min(max(trial.Leaves, leastTrialLeaves), mostTrialLeaves)
	if err = t.try(ctx, value, &trial); err == nil && trial.Passed() {
		t.Guide(value)
	}
	return trial, err
}

// try plays the games of a trial, one on each thread.
func (t *Tree) try(ctx context.Context, value *learn.Value, trial *Trial) (failure error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	var group sync.WaitGroup
	var mu sync.Mutex
	threads, leaves := min(t.options.Threads, decisiveLead), trial.Leaves
	for first := range threads {
		group.Go(func() {
			for game := first; game < mostTrials && ctx.Err() == nil; game += threads {
				var lead float64
				err := t.guard(func() (err error) {
					lead, err = t.playTrial(ctx, value, game, leaves)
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

// playTrial plays one game until its result is proven, and returns the guided side's lead in goals.
func (t *Tree) playTrial(ctx context.Context, value *learn.Value, game, leaves int) (lead float64, err error) {
	guided := game % 2
	var sides [2]*Tree
	for role := range sides {
		sides[role] = New(t.engine, Options{Threads: 1, Memory: 8 * leastMemory, Seed: t.options.Seed + uint64(2*game+role)})
	}
	sides[guided].Guide(value)
	budgets := [2]int{leaves, leaves}
	budgets[guided] *= guidedPace
	batch, state := t.engine.NewBatch(0), t.rootState
	for range 4 * value.Length {
		batch.Load([]engine.State{state})
		var joint []engine.Move
		for role, side := range sides {
			legal := batch.Legal(0, role, nil)
			if len(legal) == 0 || batch.Terminal(0) {
				return float64(batch.Goal(0, guided) - batch.Goal(0, 1-guided)), nil
			}
			if len(legal) > 1 {
				side.SetRoot(state)
				if err := side.Search(ctx, budgets[role]); err != nil || ctx.Err() != nil {
					return 0, err
				}
				v := side.view.Load()
				if v.summary.Proven {
					return v.summary.Values[guided] - v.summary.Values[1-guided], nil
				}
				legal[0] = v.choices[role][0].move
			}
			joint = append(joint, legal[0])
		}
		batch.Apply(joint)
		state = batch.State(0, nil)
	}
	return 0, nil
}
