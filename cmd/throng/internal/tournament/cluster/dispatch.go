package cluster

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"github.com/sirupsen/logrus"

	"throng/cmd/throng/internal/tournament"
	"throng/internal/serial"
)

const (
	// offerInterval is how often the queue is topped up, and the workers counted.
	offerInterval = 2 * time.Second
	// rulesInterval is how often rules are checked for, since files expire.
	rulesInterval = time.Minute
	// publishBatch is how many jobs are sent before the broker's receipts are awaited.
	publishBatch = 500
)

// dispatch is one run of a tournament.
type dispatch struct {
	*link
	id     string
	jobs   []tournament.Job
	ledger tournament.Ledger
	// digests maps each game to the digest of its sheet, and sheets maps that to the sheet.
	digests, sheets map[string]string
	finish          func()

	mu sync.Mutex
	// open holds the jobs that have neither a record nor a failure. None comes before jobs[first].
	open  map[string]*tournament.Job
	first int
}

func newDispatch(l *link, id string, jobs []tournament.Job, ledger tournament.Ledger, finish func()) *dispatch {
	d := &dispatch{link: l, id: id, jobs: jobs, ledger: ledger, finish: finish,
		digests: map[string]string{}, sheets: map[string]string{}, open: map[string]*tournament.Job{}}
	for i, job := range jobs {
		d.open[job.ID] = &jobs[i]
		if d.digests[job.Game] == "" {
			d.digests[job.Game] = digest(job.Sheet)
			d.sheets[d.digests[job.Game]] = job.Sheet
		}
	}
	if len(jobs) == 0 {
		finish()
	}
	return d
}

// run starts again from opening the queues after any fault.
func (d *dispatch) run(ctx context.Context, log logrus.FieldLogger) error {
	warn := newWarner(log, "the broker cannot be used; trying again")
	opened := false
	for {
		q, err := d.openQueues(ctx, d.id)
		if err == nil {
			opened = true
			err = d.serve(ctx, q)
		}
		if _, refused := errors.AsType[formatError](err); refused {
			return err
		}
		switch {
		case ctx.Err() != nil || !d.conn.IsConnected():
		case !opened && errors.Is(err, nats.ErrNoResponders):
			return errors.New("the broker has no JetStream; start nats-server with --jetstream")
		case !opened && !isAbsence(err):
			return fmt.Errorf("setting up the broker's queues: %w", err)
		case !errors.Is(err, errReconnected):
			warn(err)
		}
		if !serial.Sleep(ctx, pause) {
			d.withdraw(context.WithoutCancel(ctx))
			return context.Cause(ctx)
		}
	}
}

var errReconnected = errors.New("the broker may have restarted")

func (d *dispatch) serve(ctx context.Context, q queues) error {
	reconnects := d.conn.Stats().Reconnects
	ctx, cancel := context.WithCancelCause(ctx)
	var collecting sync.WaitGroup
	defer collecting.Wait()
	defer cancel(nil)
	collecting.Go(func() { cancel(d.collect(ctx, q.inbox)) })

	for rulesChecked := (time.Time{}); d.conn.Stats().Reconnects == reconnects; {
		if time.Since(rulesChecked) > rulesInterval {
			if err := d.storeRules(ctx, q.files); err != nil {
				return err
			}
			rulesChecked = time.Now()
		}
		if err := d.offer(ctx, q); err != nil {
			return err
		}
		if !serial.Sleep(ctx, offerInterval) {
			return context.Cause(ctx)
		}
	}
	return errReconnected
}

func (d *dispatch) storeRules(ctx context.Context, files jetstream.ObjectStore) error {
	for digest, sheet := range d.sheets {
		_, err := files.GetInfo(ctx, rulesFile(d.id, digest))
		if errors.Is(err, jetstream.ErrObjectNotFound) {
			err = d.putFile(ctx, rulesFile(d.id, digest), []byte(sheet))
		}
		if err != nil {
			return fmt.Errorf("storing rules: %w", err)
		}
	}
	return nil
}

// offer queues those of the next open jobs that the broker does not hold.
func (d *dispatch) offer(ctx context.Context, q queues) error {
	held, err := q.held(ctx, d.id)
	if err != nil {
		return err
	}
	// A result leaves its queue only once it is settled, so this must follow the listing.
	for jobs := range slices.Chunk(d.nextOpen(held), publishBatch) {
		if err := d.publish(ctx, jobs); err != nil {
			return fmt.Errorf("queueing matches: %w", err)
		}
	}
	return nil
}

func (d *dispatch) nextOpen(held map[string]bool) []tournament.Job {
	d.mu.Lock()
	defer d.mu.Unlock()
	for d.first < len(d.jobs) && d.open[d.jobs[d.first].ID] == nil {
		d.first++
	}
	var jobs []tournament.Job
	for i := d.first; i < len(d.jobs) && len(held)+len(jobs) < window; i++ {
		if job := d.open[d.jobs[i].ID]; job != nil && !held[job.ID] {
			jobs = append(jobs, *job)
		}
	}
	return jobs
}

func (d *dispatch) publish(ctx context.Context, jobs []tournament.Job) error {
	receipts := make([]jetstream.PubAckFuture, len(jobs))
	for i, job := range jobs {
		job.Sheet = ""
		data, err := json.Marshal(order{Tournament: d.id, Job: job, Rules: d.digests[job.Game]})
		if err == nil {
			receipts[i], err = d.PublishMsgAsync(&nats.Msg{Subject: jobSubject(d.id, job.ID), Header: nats.Header{formatHeader: {format}}, Data: data})
		}
		if err != nil {
			return err
		}
	}
	for _, receipt := range receipts {
		select {
		case <-receipt.Ok():
		case err := <-receipt.Err():
			return err
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
	return nil
}

// withdraw takes the tournament off the broker and its workers. What it cannot remove expires.
func (d *dispatch) withdraw(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	purge := func(name, subjects string) {
		if queue, err := d.Stream(ctx, name); err == nil {
			_ = queue.Purge(ctx, jetstream.WithPurgeSubject(subjects))
		}
	}
	purge(jobsQueue, jobSubject(d.id, "*"))
	_ = d.conn.Publish(stopSubject(d.id), nil)
	purge(resultsQueue, resultSubject(d.id, "*"))
	_ = d.DeleteConsumer(ctx, resultsQueue, d.id)
	for digest := range d.sheets {
		d.deleteFile(ctx, rulesFile(d.id, digest))
	}
}
