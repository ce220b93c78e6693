package strategy

import (
	"context"
	"math"
	"math/rand/v2"
	"sync"
	"time"

	"throng/internal/engine"
	"throng/internal/serial"
	"throng/player/internal/evaluator"
	"throng/player/internal/mcts"
	"throng/player/internal/relevance"
	"throng/player/internal/rivalry"
	"throng/player/internal/sample"
)

const (
	// A trial is up to maxTrialGames. Under a deadline each move has an equal part of the time, up to maxTrialMove.
	maxTrialGames, maxTrialMove = 32, 20 * time.Millisecond
	// Under a node budget playouts have minTrialLeaves to maxTrialLeaves a move.
	minTrialLeaves, maxTrialLeaves = 1000, 30_000
	// leavesPerMove raises the least in a wide game, where playouts would otherwise not see a reply.
	leavesPerMove = 100
	// It ends once either side is ahead by decisiveLead games of the usual margin. The challenger needs passingLead.
	decisiveLead, passingLead = 6, 2
	// Over many games it needs passingShare of them as its lead, which is a score of 59%.
	passingShare = 0.18
	// minTrialGames is the games of a trial below which it is held again.
	minTrialGames = 3
	// usualPace is about how many leaves a net values in the time of one that is played out.
	usualPace = 2
	// maxTrialTree bounds the memory of each side.
	maxTrialTree = 16 << 20
)

// A trial plays an evaluator against playouts, from one position and in each seat or team in turn.
// The effort fits the context's deadline or, if Nodes is positive, that budget; it is
// then repeatable on one thread.
type trial struct {
	Options
	engine     engine.Engine
	relevance  *relevance.Analysis
	root       engine.State
	challenger evaluator.Evaluator
	// length is about that of a game.
	length int

	// atOnce says that the players mostly choose at once.
	atOnce bool
	// Each side has perMove for a move or, if that is 0, playouts have this many leaves.
	perMove time.Duration
	leaves  int
	// firstLeaves is what playouts searched for their first move of the first game.
	firstLeaves int64

	wins, losses, draws int
	// These sum the challenger's leads in goal points, and their squares.
	sum, squares float64
}

// lead is in games, where each is won or lost by the same margin.
func (t *trial) lead() float64 {
	if t.squares == 0 {
		return 0
	}
	return t.sum / math.Sqrt(t.squares/float64(t.wins+t.losses))
}

// passed asks for a clear lead, since the net will not be tried again.
func (t *trial) passed() bool {
	return t.lead() > max(passingLead, passingShare*float64(t.wins+t.losses))-0.01
}

// promising is enough for one match, in which the net gains by training further.
func (t *trial) promising() bool { return t.sum > 0 }

func (t *trial) games() int    { return t.wins + t.losses + t.draws }
func (t *trial) decided() bool { return math.Abs(t.lead()) > decisiveLead-0.01 }
func (t *trial) threads() int  { return min(t.Threads, decisiveLead) }

func (t *trial) run(ctx context.Context) error {
	t.atOnce = sample.MostlyAtOnce(t.engine)
	if deadline, timed := ctx.Deadline(); timed && t.Nodes <= 0 {
		// Most games are proven, and most trials decided, well before their end.
		moves := max(t.length*maxTrialGames/4/t.threads(), 1)
		t.perMove = min(max(time.Until(deadline)/time.Duration(moves), 1), maxTrialMove)
		return t.playAll(ctx)
	}
	batch := t.engine.NewBatch(0)
	batch.Load([]engine.State{t.root})
	t.leaves = max(t.Nodes/10, minTrialLeaves)
	for _, role := range engine.Players(t.engine) {
		t.leaves = max(t.leaves, leavesPerMove*len(batch.Legal(0, role, nil)))
	}
	t.leaves = min(t.leaves, maxTrialLeaves)
	return t.playAll(ctx)
}

// newTree returns a small tree at the root. All of them fit in the solver's half of the memory, which is free meanwhile.
func (t *trial) newTree(leaves evaluator.Evaluator, seed int) *mcts.Tree {
	tree := mcts.New(t.engine, mcts.Options{
		Threads: 1, Memory: min(maxTrialTree, t.Memory/int64(4*t.threads())), Seed: t.Seed + uint64(seed),
		Evaluator: leaves, Exploration: t.Exploration, Relevance: t.relevance,
	})
	tree.SetRoot(t.root)
	return tree
}

// search gives a side its effort for one move. What a leaf costs can change tenfold in a game, so time is fairer where there is a clock.
func (t *trial) search(ctx context.Context, tree *mcts.Tree, pace int) error {
	if t.perMove == 0 {
		return tree.Search(ctx, pace*t.leaves)
	}
	timed, cancel := context.WithTimeout(ctx, t.perMove)
	defer cancel()
	if err := tree.Search(ctx, 1); err != nil {
		return err
	}
	return tree.Search(timed, 0)
}

// playAll plays one game at a time on each thread.
func (t *trial) playAll(ctx context.Context) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	var mu sync.Mutex
	return serial.Parallel(t.threads(), func(first int) error {
		for game := first; game < maxTrialGames; game += t.threads() {
			lead, err := t.play(ctx, game)
			if err != nil || ctx.Err() != nil {
				cancel()
				return err
			}
			mu.Lock()
			t.sum, t.squares = t.sum+lead, t.squares+lead*lead
			switch {
			case lead > 0:
				t.wins++
			case lead < 0:
				t.losses++
			default:
				t.draws++
			}
			if t.decided() {
				cancel()
			}
			mu.Unlock()
		}
		return nil
	})
}

// play plays one game until its result is proven, and returns the challenger's lead over the mean of the others' goals.
func (t *trial) play(ctx context.Context, game int) (lead float64, err error) {
	players, teams := engine.Players(t.engine), rivalry.TeamsOf(t.engine)
	if first, second := teams.Captains(); teams != nil {
		players = []int{first, second}
	}
	challenger := players[game%len(players)]
	leadOf := func(goal func(role int) float64) (lead float64) {
		for _, role := range players {
			lead += (goal(challenger) - goal(role)) / float64(max(len(players)-1, 1))
		}
		return lead
	}
	sides := [2]*mcts.Tree{t.newTree(t.challenger, 2*game), t.newTree(evaluator.Playouts{}, 2*game+1)}
	paces := [2]int{usualPace, 1}
	opening := rand.New(rand.NewPCG(t.Seed, uint64(game/len(players))))
	draws := rand.New(rand.NewPCG(t.Seed+1, uint64(game)))
	batch, state := t.engine.NewBatch(0), t.root
	for step := range 4 * t.length {
		batch.Load([]engine.State{state})
		var joint []engine.Move
		for role := range t.engine.Roles() {
			legal := batch.Legal(0, role, nil)
			if len(legal) == 0 || batch.Terminal(0) {
				return leadOf(func(role int) float64 { return float64(batch.Goal(0, role)) }), nil
			}
			// Each round of games has an opening of its own, or all would go much alike. Moves made at once vary anyway.
			move := legal[opening.IntN(len(legal))]
			if len(legal) > 1 && (step >= 2 || t.atOnce) && role != t.engine.Chance() {
				side := 1
				if teams.Allied(role, challenger) {
					side = 0
				}
				if sides[side].SetRoot(state); sides[side].Verdict(role).Values == nil {
					if err := t.search(ctx, sides[side], paces[side]); err != nil || ctx.Err() != nil {
						return 0, err
					}
				}
				s := sides[side].Verdict(role)
				if game == 0 && side == 1 && t.firstLeaves == 0 {
					t.firstLeaves = s.Leaves
				}
				if s.Proven {
					return leadOf(func(role int) float64 { return s.Values[role] }), nil
				}
				move, _ = t.engine.Move(role, s.Draw(draws.Float64()).Move)
			}
			joint = append(joint, move)
		}
		batch.Apply(joint)
		state = batch.State(0, nil)
	}
	return 0, nil
}
