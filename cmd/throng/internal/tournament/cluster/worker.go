package cluster

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"github.com/sirupsen/logrus"

	"throng/cmd/throng/internal/record"
	"throng/cmd/throng/internal/tournament"
	"throng/internal/serial"
	"throng/protocol"
)

// pullWait is how long one request for a job lasts. A broker that restarts forgets it.
const pullWait = 5 * time.Second

// Worker plays the matches of every tournament on a broker.
type Worker struct {
	Access Access
	// Name goes into its records.
	Name string
	// Parallel is how many matches it plays at once.
	Parallel int
	// Allowed lists the remote players that a job may name.
	Allowed []protocol.Remote
	// Play plays one match, as tournament.Local does.
	Play func(context.Context, tournament.Job) (*record.Record, error)
	Log  logrus.FieldLogger

	link   *link
	sheets sheetCache
	// running maps each *attempt to nothing, so that a tournament's can be stopped.
	running sync.Map
	played  atomic.Int64
}

// Run works until the context ends, which is no error, and hands back the
// matches that it has not finished. It returns how many it played.
func (w *Worker) Run(ctx context.Context) (played int, err error) {
	working, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	if err = w.work(working, stop); ctx.Err() != nil {
		err = nil
	}
	return int(w.played.Load()), err
}

func (w *Worker) work(ctx context.Context, stop func(error)) (err error) {
	if err := w.Access.Check(); err != nil {
		return err
	}
	if w.link, err = connect(ctx, w.Access, nil, w.Log, stop); err != nil {
		return err
	}
	defer w.link.conn.Close()
	if _, err := w.link.conn.Subscribe(stopSubject("*"), w.abandon); err != nil {
		return err
	}
	if err := announce(w.link.conn, w.Name, w.Parallel); err != nil {
		return err
	}
	w.Log.WithFields(logrus.Fields{"broker": w.Access.where(), "worker": w.Name}).Info("connected; waiting for matches")

	var slots sync.WaitGroup
	for range max(w.Parallel, 1) {
		slots.Go(func() { stop(w.takeJobs(ctx)) })
	}
	slots.Wait()
	_ = w.link.conn.FlushTimeout(time.Second) // else the matches come back when their leases end
	return context.Cause(ctx)
}

// takeJobs asks for one job at a time, so that none waits here while another worker is idle.
func (w *Worker) takeJobs(ctx context.Context) error {
	warn := newWarner(w.Log, "no match could be fetched; trying again")
	var jobs jetstream.Consumer
	for ctx.Err() == nil {
		var err error
		if jobs == nil {
			jobs, err = w.findJobs(ctx)
		} else if err = w.takeJob(ctx, jobs); err != nil {
			jobs = nil
		}
		if _, refused := errors.AsType[formatError](err); refused {
			return err
		}
		noTournament := errors.Is(err, jetstream.ErrStreamNotFound) || errors.Is(err, jetstream.ErrConsumerNotFound)
		if err != nil && serial.Sleep(ctx, pause) && !noTournament && w.link.conn.IsConnected() {
			warn(err)
		}
	}
	return nil
}

func (w *Worker) findJobs(ctx context.Context) (jetstream.Consumer, error) {
	queue, err := w.link.Stream(ctx, jobsQueue)
	if err != nil {
		return nil, err
	}
	// An empty queue in another format waits for a newer coordinator to take it over.
	if info := queue.CachedInfo(); isOtherFormat(info.Config.Description) && info.State.Msgs > 0 {
		return nil, formatError{info.Config.Description}
	}
	return queue.Consumer(ctx, workersConsumer)
}

func (w *Worker) takeJob(ctx context.Context, jobs jetstream.Consumer) error {
	pulling, cancel := context.WithTimeout(ctx, pullWait)
	message, err := jobs.Next(jetstream.FetchContext(pulling))
	cancel()
	if errors.Is(err, nats.ErrTimeout) || errors.Is(err, context.DeadlineExceeded) {
		return nil
	} else if err != nil {
		return err
	}
	if found := message.Headers().Get(formatHeader); found != format {
		_ = message.Nak() // else it comes back when its lease ends
		return formatError{found}
	}
	w.attempt(ctx, message)
	return nil
}
