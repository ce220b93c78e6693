// Package arena is a tournament without an end, which players join over
// WebSockets and visitors follow on a page.
//
// It decides only who meets whom. The tournament's runners play the matches, and
// their records are the truth: the index holds a summary of each, and is brought
// up to date from them whenever the arena is opened.
package arena

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/sirupsen/logrus"

	"throng/cmd/throng/internal/tournament"
	"throng/cmd/throng/internal/web"
	"throng/internal/atomicfile"
	"throng/protocol"
)

// maxViewerMemory is plenty for showing matches. The rest of the budget is for playing them.
const maxViewerMemory = 128 << 20

// Options says what an arena plays, and how.
type Options struct {
	Games []tournament.Game
	// House lists the players that the operator enters.
	House []tournament.Player
	tournament.Clocks
	Scramble bool
	// Pause is how long each of Local's places stays empty between matches.
	Pause time.Duration
	// Invite, if set, is the code that a new name must bring.
	Invite string
	// Local plays the matches. Cluster, if set, takes those that have only built-in players.
	Local   *tournament.Local
	Cluster Cluster
}

// Cluster has workers play batches of jobs, as cluster.Coordinator does.
type Cluster interface {
	RunBatches(ctx context.Context, next func(places int) []tournament.Job, ledger tournament.Ledger) error
}

// Arena is the players and results in a folder. It is a tournament.Ledger.
type Arena struct {
	options Options
	folder  string
	log     logrus.FieldLogger
	index   index
	unlock  func()
	// stop ends Run with an error.
	stop func(error)
	// unrated is full while there are results that the ratings lack.
	unrated chan struct{}
	// pairing lets one caller at a time wait for players.
	pairing sync.Mutex

	mu      sync.Mutex
	players []*player
	// byName holds every name that a player has had, and its nameKey.
	byName map[string]*player
	// games has the names of those that have results or are on offer.
	games   []string
	matches int
	duels   duels
	anchor  *player
	running map[string]*pairing
	// paired counts the pairings of this run.
	paired int
	random *rand.Rand
	// failed says when a match of each game last could not be played.
	failed map[string]time.Time
}

// Open starts an arena in a folder, or resumes the one that is there.
func Open(folder string, log logrus.FieldLogger) (*Arena, error) {
	if _, err := tournament.ReadPlan(folder); err == nil {
		return nil, fmt.Errorf("%s holds a tournament; choose another folder", folder)
	}
	unlock, err := atomicfile.LockFolder(folder)
	if err != nil {
		return nil, err
	}
	a := &Arena{folder: folder, log: log, unlock: unlock, unrated: make(chan struct{}, 1), random: rand.New(rand.NewPCG(rand.Uint64(), 0)),
		byName: map[string]*player{}, duels: duels{}, running: map[string]*pairing{}, failed: map[string]time.Time{}}
	if a.index, err = openIndex(filepath.Join(folder, indexFile)); err != nil {
		unlock()
		return nil, err
	}
	if err := a.load(); err != nil {
		return nil, errors.Join(err, a.Close())
	}
	return a, nil
}

func (a *Arena) load() error {
	records := filepath.Join(a.folder, tournament.MatchesFolder)
	if err := os.MkdirAll(records, 0o777); err != nil {
		return err
	}
	atomicfile.Sweep(records)
	if err := a.index.each(func(p profile) { a.addPlayer(p) }, a.count); err != nil {
		return err
	}
	return a.indexRecords(records)
}

// Close lets go of the folder.
func (a *Arena) Close() error {
	defer a.unlock()
	return a.index.close()
}

// Prepare enters the house players and works out the ratings. Call it once, before Run.
func (a *Arena) Prepare(options Options) error {
	a.options = options
	for _, game := range options.Games {
		a.noteGame(game.Name)
	}
	for _, house := range options.House {
		if err := a.enterHouse(house); err != nil {
			return err
		}
	}
	return a.rate()
}

func (a *Arena) noteGame(name string) {
	if at, known := slices.BinarySearch(a.games, name); !known {
		a.games = slices.Insert(a.games, at, name)
	}
}

// Run plays and serves until the context ends, which is no error, or a result cannot be stored.
func (a *Arena) Run(ctx context.Context, listener net.Listener) error {
	playing, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	a.stop = stop
	budget := a.options.Local.Table.Share(1).Memory
	viewerMemory := min(budget/4, maxViewerMemory)
	a.options.Local.Table.Memory = budget - viewerMemory
	viewer := web.NewViewer(web.Options{Log: a.log, Memory: viewerMemory}, a.record)
	defer viewer.Close()
	a.options.Local.Observe = func(history protocol.History) {
		viewer.Observe(history, nil) // without the players, or a guest could read a house player's search
		a.mu.Lock()
		defer a.mu.Unlock()
		a.running[history.ID].watchable = true
	}
	// Connections outlast the matches, or stopping would make every guest forfeit.
	closeServer, err := a.serve(listener, viewer)
	if err != nil {
		return err
	}
	defer closeServer()

	var work sync.WaitGroup
	work.Go(func() { stop(a.keepRating(playing)) })
	work.Go(func() {
		a.options.Local.Serve(playing, func() (tournament.Job, bool) { return a.nextLocal(playing) }, a)
	})
	if a.options.Cluster != nil {
		work.Go(func() {
			stop(a.options.Cluster.RunBatches(playing, func(places int) []tournament.Job { return a.nextBatch(playing, places) }, a))
		})
	}
	work.Wait()
	if ctx.Err() != nil {
		return nil
	}
	return context.Cause(playing)
}
