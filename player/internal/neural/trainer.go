package neural

import (
	"cmp"
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync"

	"throng/internal/engine"
	"throng/internal/serial"
	"throng/player/internal/feature"
	"throng/player/internal/relevance"
	"throng/player/internal/rivalry"
)

const (
	// maxInputs bounds the memory and the time of an update.
	maxInputs = 8192
	// maxPlayers bounds the heads, whose number is its square.
	maxPlayers = 16
	// maxThreads is as many as gain from learning side by side.
	maxThreads = 8
	// mergeEvery is the number of updates after which a thread shares what it has learnt.
	mergeEvery = 8
	// keptMerges is the most that earlier calls of Train count for in the average, once play has begun.
	keptMerges = 24
)

// ErrUnfit says that the game has no net, or is over.
var ErrUnfit = errors.New("a value function does not suit this game")

// Trainer improves a Net by self-play.
type Trainer struct {
	initial engine.State
	random  *rand.Rand
	// maxWidth is what fits the memory.
	maxWidth int
	players  []*selfPlay
	// taken holds each player's weights as they were after its last merge.
	taken []*Net

	mu sync.Mutex
	// latest has the work of all threads, and net is its recent average, which is less noisy.
	latest, net *Net
	// merges counts those that the average spans, and revision all of them.
	merges, revision int
	// stepsBefore counts the self-play behind Options.From.
	stepsBefore int64
	// tied says that the net is as symmetric as the game. A stored one may not be.
	tied bool
}

// Options configures a Trainer.
type Options struct {
	Threads int
	// Memory bounds the bytes of the nets, and so the threads.
	Memory int64
	Seed   uint64
	// From is what has been learnt before, if anything.
	From Weights
	// Design, if set, is from NewDesign. It keeps the work of a NewTrainer that runs out of time, for the next.
	Design *feature.Design
}

// NewDesign begins to choose the inputs.
func (o Options) NewDesign(e engine.Engine) *feature.Design {
	return feature.NewDesign(e, feature.Options{Memory: o.Memory, Known: o.From.Names})
}

// Each thread keeps this many copies of the net, and all of them share some more.
const copiesPerThread, sharedCopies = 7, 3

// NewTrainer returns ErrUnfit unless the game is compiled, has a player and is not too large.
func NewTrainer(ctx context.Context, e engine.Engine, analysis *relevance.Analysis, o Options) (*Trainer, error) {
	players := engine.Players(e)
	if e.Network() == nil || len(players) == 0 || len(players) > maxPlayers {
		return nil, ErrUnfit
	}
	inputs, err := cmp.Or(o.Design, o.NewDesign(e)).Finish(ctx)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	} else if err != nil || len(inputs.Names) == 0 || len(inputs.Names) > maxInputs {
		return nil, errors.Join(ErrUnfit, err)
	}
	copiesAt := func(width int) int { return int(o.Memory / int64(4*width*len(inputs.Names))) }
	width := (len(o.From.Bias) + slab - 1) / slab * slab
	if o.From.Steps == 0 || !o.From.suit(inputs.Names) || copiesAt(width) < sharedCopies+copiesPerThread {
		o.From, width = Weights{}, slab
	}
	threads := min(o.Threads, maxThreads, (copiesAt(width)-sharedCopies)/copiesPerThread)
	if threads < 1 {
		return nil, ErrUnfit
	}
	t := &Trainer{initial: e.Initial(), random: rand.New(rand.NewPCG(o.Seed, 0)), tied: true}
	t.net = newNet(newShape(inputs, len(e.Roles()), players, rivalry.Opposed(e)), width, t.random)
	t.maxWidth = copiesAt(1) / (sharedCopies + threads*copiesPerThread)
	if o.From.Steps > 0 {
		t.load(o.From)
	}
	for i := range threads {
		t.players = append(t.players, newSelfPlay(e, analysis, rand.New(rand.NewPCG(o.Seed, uint64(1+i)))))
	}
	t.handOut()
	return t, nil
}

// handOut has all threads start from the net.
func (t *Trainer) handOut() {
	t.net.round()
	t.latest, t.taken = t.net.clone(), nil
	for _, p := range t.players {
		p.learner, t.taken = newLearner(t.net.clone()), append(t.taken, t.net.clone())
		if p.steps = t.stepsBefore + int64(p.seen); t.tied && len(p.net.inputs.Symmetries) > 0 {
			p.tie = newTie(p.net.shape)
		}
		p.renew()
	}
}

// Net returns what has been learnt. Train changes it in place.
func (t *Trainer) Net() *Net { return t.net }

// Revision rises whenever the net changes.
func (t *Trainer) Revision() int { return t.revision }

// Progress counts the steps and the finished games of self-play so far.
func (t *Trainer) Progress() (steps, games int) {
	for _, p := range t.players {
		steps, games = steps+p.seen, games+p.ended
	}
	return steps, games
}

// Steps counts all the self-play behind the net.
func (t *Trainer) Steps() int64 {
	steps, _ := t.Progress()
	return t.stepsBefore + int64(steps)
}

// Train plays from root for this many more steps, or until the context ends, which is no error.
func (t *Trainer) Train(ctx context.Context, root engine.State, steps int) error {
	var minRate float32
	if !slices.Equal(root, t.initial) {
		t.merges, minRate = min(t.merges, keptMerges), minRateInPlay
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer t.net.round()
	return serial.Parallel(len(t.players), func(i int) error {
		p := t.players[i]
		p.startAt(root)
		p.minRate = minRate
		for first := p.seen; p.seen-first < steps/len(t.players) && ctx.Err() == nil; {
			if !p.step() {
				cancel()
				return ErrUnfit
			}
			if p.updates-p.merged >= mergeEvery {
				t.merge(p.net, t.taken[i])
				p.merged = p.updates
				p.renew()
			}
			runtime.Gosched() // for timers and replies, while training holds every core
		}
		return nil
	})
}

// merge adds a thread's progress to the latest net, and gives it that of the others.
func (t *Trainer) merge(own, taken *Net) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.merges++
	t.revision++
	weight := float32(1 / math.Sqrt(float64(len(t.players))))
	// This average spans about the last tenth of the merges, however many they are.
	recency := 9 / float32(8+t.merges)
	for r := range own.rows() {
		latest, mine, was := t.latest.row(r), own.row(r), taken.row(r)
		addScaled(mine, was, -1)
		addScaled(latest, mine, weight)
		moveTowards(t.net.row(r), latest, recency)
		copy(mine, latest)
		copy(was, latest)
	}
}
