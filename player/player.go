// Package player has Throng's players. Each is a [protocol.Player], to be
// served to a game manager or seated at a local match.
package player

import (
	"cmp"
	"context"
	"io"
	"math/rand/v2"
	"runtime"

	"github.com/sirupsen/logrus"

	"throng/internal/mcts"
	"throng/protocol"
)

// Options configures a player. The zero value uses the whole machine.
type Options struct {
	// Threads is how many threads search in each match; 0 is one for each core.
	Threads int
	// Memory is each match's budget in bytes for searching and solving. 0 is
	// 2 GiB, or a quarter of the machine's or the container's memory if that is less.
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
}

// MCTS returns the player that tries to win. It plays on the prover while the
// rules compile, solves what it can, and otherwise searches by Monte Carlo tree
// search, or with one role by the methods for puzzles.
func MCTS(o Options) protocol.Player { return player{o, newStrongThinker} }

// UCT returns the fixed yardstick: plain UCT on one thread, with one uniform
// playout for each of 10,000 leaves a move, unless Nodes says otherwise.
func UCT(o Options) protocol.Player {
	o.Nodes = cmp.Or(max(o.Nodes, 0), 10000)
	return player{o, newUCTThinker}
}

// Random returns a player that picks uniformly among its legal moves.
func Random(seed uint64) protocol.Player {
	return player{Options{Seed: seed, Nodes: 1, Backend: prover}, newIdleThinker}
}

type player struct {
	options    Options
	newThinker newThinker
}

func (p player) Start(ctx context.Context, setup protocol.Setup) (protocol.Match, error) {
	o := p.options
	o.Threads = cmp.Or(max(o.Threads, 0), runtime.GOMAXPROCS(0))
	if o.Memory <= 0 {
		o.Memory = mcts.DefaultMemory()
	}
	if o.Nodes > 0 {
		o.Ponder = false
	} else if o.Seed == 0 {
		o.Seed = rand.Uint64()
	}
	if o.Log == nil {
		o.Log = &logrus.Logger{Out: io.Discard, Level: logrus.PanicLevel}
	}
	m, err := newMatch(setup, o, p.newThinker)
	if err != nil {
		return nil, err
	}
	return m, m.start(ctx)
}
