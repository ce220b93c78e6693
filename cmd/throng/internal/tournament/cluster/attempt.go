package cluster

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"github.com/sirupsen/logrus"

	"throng/cmd/throng/internal/record"
	"throng/cmd/throng/internal/tournament"
	"throng/cmd/throng/internal/tournament/entrant"
	"throng/internal/serial"
	"throng/protocol"
)

const (
	// retryTime is how long a broker that is up may fail a request before the try is given up.
	retryTime = 2 * rulesInterval
	// cachedBytes bounds the sheets that a worker keeps.
	cachedBytes = 64 << 20
)

var errWithdrawn = errors.New("the tournament has ended")

// attempt is one try at a match.
type attempt struct {
	order
	stop context.CancelCauseFunc
}

// attempt plays a job and reports it, or hands it back for another try. Should an
// answer to the broker be lost, the job comes again when its lease ends.
func (w *Worker) attempt(ctx context.Context, message jetstream.Msg) {
	var a attempt
	delivery, err := message.Metadata()
	if err = errors.Join(err, json.Unmarshal(message.Data(), &a.order)); err != nil || jobSubject(a.Tournament, a.Job.ID) != message.Subject() {
		w.Log.WithError(err).WithField("subject", message.Subject()).Warn("dropping a message that is not a job")
		_ = message.Term()
		return
	}
	ctx, a.stop = context.WithCancelCause(ctx)
	defer a.stop(nil)
	w.running.Store(&a, nil)
	defer w.running.Delete(&a)
	go func() {
		for serial.Sleep(ctx, lease/5) {
			_ = message.InProgress()
		}
	}()

	try := delivery.NumDelivered
	log := w.Log.WithFields(logrus.Fields{"match": a.Job.ID, "game": a.Job.Game, "try": try})
	outcome, err := w.outcome(ctx, a.order, try, log)
	if err == nil {
		err = w.retry(ctx, func() error { return w.report(ctx, a.order, outcome) })
	}
	switch {
	case err == nil || context.Cause(ctx) == errWithdrawn:
		_ = message.Ack()
	case ctx.Err() != nil:
		_ = message.Nak()
	default:
		log.WithError(err).Warn("handing a match back")
		_ = message.NakWithDelay(time.Duration(try) * pause)
	}
	if err == nil && outcome.Record != nil {
		w.played.Add(1)
		log.WithField("goals", outcome.Record.Goals).Info("finished a match")
	}
}

// outcome returns an error if the match deserves another try.
func (w *Worker) outcome(ctx context.Context, o order, try uint64, log logrus.FieldLogger) (result, error) {
	if try > tries {
		return result{Error: fmt.Sprintf("it was started %d times, and its last worker died or left", tries)}, nil
	}
	log.Debug("starting a match")
	played, err := w.play(ctx, o)
	if err != nil && try == tries && ctx.Err() == nil {
		log.WithError(err).Warn("a match failed on its last try")
		return result{Error: fmt.Sprintf("%.1000v (on %s, the last of %d tries)", err, w.Name, tries), Unreachable: errors.Is(err, protocol.ErrUnreachable)}, nil
	}
	return result{Record: played}, err
}

func (w *Worker) play(ctx context.Context, o order) (played *record.Record, err error) {
	// One bad match would otherwise end as many workers as it has tries.
	defer func() {
		if cause := recover(); cause != nil {
			played, err = nil, fmt.Errorf("panic: %v", cause)
		}
	}()
	if err := w.checkPlayers(o.Job); err != nil {
		return nil, err
	}
	if o.Job.Sheet, err = w.sheet(ctx, o); err != nil {
		return nil, fmt.Errorf("fetching the rules: %w", err)
	}
	if played, err = w.Play(ctx, o.Job); err != nil {
		return nil, err
	}
	if played.Machine.Worker = w.Name; !played.Scrambled {
		played.Sheet = ""
	}
	return played, nil
}

func (w *Worker) checkPlayers(job tournament.Job) error {
	entrants, err := job.Entrants()
	for _, e := range entrants {
		if e.Kind == entrant.Remote && !slices.Contains(w.Allowed, e.Address) {
			return fmt.Errorf("the worker may not play %s; list it in --allow-players", e.Address)
		}
	}
	return err
}

// sheetCache holds sheets by their digests.
type sheetCache struct {
	mu     sync.Mutex
	sheets map[string]string
	bytes  int
}

func (w *Worker) sheet(ctx context.Context, o order) (string, error) {
	cache := &w.sheets
	cache.mu.Lock()
	sheet, cached := cache.sheets[o.Rules]
	cache.mu.Unlock()
	if cached {
		return sheet, nil
	}
	if err := w.retry(ctx, func() error {
		data, err := w.link.getFile(ctx, rulesFile(o.Tournament, o.Rules))
		sheet = string(data)
		return err
	}); err != nil {
		return "", err
	}
	if digest(sheet) != o.Rules {
		return "", errors.New("they do not match their digest")
	}
	cache.mu.Lock()
	defer cache.mu.Unlock()
	if cache.bytes += len(sheet); cache.sheets == nil || cache.bytes > cachedBytes {
		cache.sheets, cache.bytes = map[string]string{}, len(sheet)
	}
	cache.sheets[o.Rules] = sheet
	return sheet, nil
}

func (w *Worker) report(ctx context.Context, o order, outcome result) error {
	data, err := json.Marshal(outcome)
	if err == nil && len(data) > w.link.room() {
		file := o.Tournament + "/results/" + rand.Text()
		if err = w.link.putFile(ctx, file, data); err == nil {
			data, err = json.Marshal(result{File: file})
		}
	}
	if err == nil {
		_, err = w.link.Publish(ctx, resultSubject(o.Tournament, o.Job.ID), data)
	}
	return err
}

// retry repeats a request for as long as the broker is away, and for a while if it is not.
func (w *Worker) retry(ctx context.Context, request func() error) error {
	for since := time.Now(); ; {
		err := request()
		if !w.link.conn.IsConnected() {
			since = time.Now()
		}
		if err == nil || time.Since(since) > retryTime || !serial.Sleep(ctx, pause) {
			return err
		}
	}
}

// abandon stops the matches of the tournament that a message names.
func (w *Worker) abandon(message *nats.Msg) {
	for key := range w.running.Range {
		if a := key.(*attempt); stopSubject(a.Tournament) == message.Subject {
			a.stop(errWithdrawn)
		}
	}
}
