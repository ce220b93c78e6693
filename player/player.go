// Package player has Throng's players. Each is a [protocol.Player], to be
// served to a game manager or seated at a local match. An [Analyzer] thinks about
// a position as [MCTS] does in a match, and [Solve] works out its exact value.
package player

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"

	"github.com/sirupsen/logrus"

	"throng/internal/host"
	"throng/player/internal/strategy"
	"throng/protocol"
	"throng/reasoner"
)

// Options configures a player. The zero value uses the whole machine.
type Options struct {
	// Threads is how many threads search in each match; 0 is one for each core.
	Threads int
	// Memory is each match's budget in bytes, for compiling, the prover, searching, solving and training.
	// 0 is 2 GiB, or a quarter of the machine's or the container's memory if that is less.
	Memory int64
	// Nodes, if positive, is how many leaves to search for each move. The player
	// then waits for compiling, and with one thread and no deadline it repeats its
	// moves exactly.
	Nodes int
	// Seed decides the player's random choices. 0 without Nodes draws a new seed
	// for each match.
	Seed uint64
	// Backend is as in reasoner.Options.
	Backend string
	// Ponder makes the player think between its turns too. Nodes turns it off.
	Ponder bool
	// Log, if set, is told of compiling, of faults in the rules and of each move.
	Log logrus.FieldLogger

	// Evaluator is how the tree search values positions: by "playouts", or by a "net"
	// that it trains. If it is "", the player picks one or blends them, to suit the game,
	// and a game of one role goes to the search for puzzles.
	Evaluator string
	// NoSolver keeps the player from solving the game, and NoLearning from training a net.
	NoSolver, NoLearning bool
	// OwnGoal makes the player seek only its own goal. Otherwise, where two rivals' goals have no
	// fixed sum, it plays to be ahead of the other until it can solve the game.
	OwnGoal bool
	// Exploration, if positive, is the tree's weight of exploring. The usual ones are
	// 0.7 with playouts and 0.55 with a net.
	Exploration float64
	// ClockShare, if positive, is the part of each clock that the player uses, up to 1.
	ClockShare float64

	// Knowledge, if set, is a folder of nets that [Train] has made. A game that is found
	// there, under any names and in any order of its rules, starts from its net.
	Knowledge string
	// AddKnowledge makes the player store there what it learns before the first move.
	AddKnowledge bool
	// KnowledgeLimit bounds that folder's bytes, by dropping the games unused for longest. 0 is 256 MiB.
	KnowledgeLimit int64
}

// Check reports an option that no machine could obey.
func (o Options) Check() error {
	switch {
	case o.Evaluator != "" && !slices.Contains(strategy.Evaluators(), o.Evaluator):
		return fmt.Errorf("there is no evaluator %q; there are %s", o.Evaluator, strings.Join(strategy.Evaluators(), " and "))
	case o.Evaluator == strategy.Net && o.NoLearning:
		return errors.New("a net cannot be used without learning")
	case !(o.Exploration >= 0 && o.Exploration <= 100):
		return fmt.Errorf("the exploration must be from 0 to 100, not %g", o.Exploration)
	case !(o.ClockShare >= 0 && o.ClockShare <= 1):
		return fmt.Errorf("the share of the clock must be from 0 to 1, not %g", o.ClockShare)
	}
	return nil
}

// completed checks the options and fills in their defaults.
func (o Options) completed() (Options, error) {
	if o.Backend != "" && !slices.Contains(reasoner.Backends(), o.Backend) {
		return o, fmt.Errorf("the back end %q cannot run here: choose from %s", o.Backend, strings.Join(reasoner.Backends(), ", "))
	}
	o.Threads = cmp.Or(max(o.Threads, 0), runtime.GOMAXPROCS(0))
	o.Memory = cmp.Or(max(o.Memory, 0), host.DefaultMemory())
	if o.Nodes > 0 {
		o.Ponder = false
	} else if o.Seed == 0 {
		o.Seed = rand.Uint64()
	}
	if o.Log == nil {
		o.Log = &logrus.Logger{Out: io.Discard, Level: logrus.PanicLevel}
	}
	return o, o.Check()
}

func (o Options) strategy(game *reasoner.Game, roles ...int) strategy.Options {
	s := strategy.Options{
		Roles: roles, Threads: o.Threads, Memory: o.Memory, Nodes: o.Nodes, Seed: o.Seed, Log: o.Log,
		Evaluator: o.Evaluator, NoSolver: o.NoSolver, NoLearning: o.NoLearning, OwnGoal: o.OwnGoal, Exploration: float32(o.Exploration),
	}
	if o.Knowledge != "" {
		s.Knowledge = &stored{game: game, options: o}
	}
	return s
}

// MCTS returns the player that tries to win. It plays on the prover while the
// rules compile, solves what it can, and otherwise searches by Monte Carlo tree
// search, or with one role by the methods for puzzles.
func MCTS(o Options) protocol.Player { return player{o, strong} }

// UCT returns the fixed yardstick: plain UCT on one thread, with one uniform
// playout for each of 10,000 leaves a move, unless Nodes says otherwise.
func UCT(o Options) protocol.Player {
	o.Nodes = cmp.Or(max(o.Nodes, 0), 10000)
	return player{o, kind{newThinker: newUCTThinker}}
}

// Random returns a player that picks uniformly among its legal moves.
func Random(seed uint64) protocol.Player {
	return player{Options{Seed: seed, Nodes: 1, Memory: randomMemory}, kind{newThinker: newIdleThinker, idle: true}}
}

// randomMemory lets the random player's prover run any game that a referee's can.
const randomMemory = 512 << 20

type player struct {
	options Options
	kind
}

// kind is what sets the players apart.
type kind struct {
	newThinker newThinker
	// believes says that it searches a hidden game over its whole belief, and not from one guess at the state.
	believes bool
	// idle says that it does not think.
	idle bool
}

var strong = kind{newThinker: newStrongThinker, believes: true}

func (p player) Start(ctx context.Context, setup protocol.Setup) (protocol.Match, error) {
	o, err := p.options.completed()
	if err != nil {
		return nil, err
	}
	if p.idle && setup.Rules != nil && !setup.Rules.Hidden() {
		o.Backend = prover // one position a turn is not worth compiling for
	}
	m, err := newMatch(setup, o, p.kind)
	if err != nil {
		return nil, err
	}
	return m, m.start(ctx)
}
