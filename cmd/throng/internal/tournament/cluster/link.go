package cluster

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"slices"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"github.com/sirupsen/logrus"

	"throng/internal/serial"
)

const (
	// pause is the wait before the broker is asked again.
	pause = 500 * time.Millisecond
	// requestTimeout bounds one exchange with the broker, and fileTimeout one file's transfer.
	requestTimeout = 10 * time.Second
	fileTimeout    = 2 * time.Minute
	maxFile        = 256 << 20
)

// link is a connection to the broker that comes back by itself.
type link struct {
	conn *nats.Conn
	jetstream.JetStream
}

// connect waits for the broker to be up. It calls lost if the broker later turns us away for good.
func connect(ctx context.Context, access Access, embedded *broker, log logrus.FieldLogger, lost func(error)) (*link, error) {
	identity, _, err := access.identity()
	if err != nil {
		return nil, err
	}
	options := []nats.Option{
		identity, nats.Name("throng"), nats.Timeout(requestTimeout), nats.PingInterval(lease / 3),
		nats.MaxReconnects(-1), nats.ReconnectWait(pause), nats.NoCallbacksAfterClientClose(),
		// An acknowledgement held back for another broker could be taken for some other job's.
		nats.ReconnectBufSize(-1),
		nats.DisconnectErrHandler(func(_ *nats.Conn, err error) { log.WithError(err).Warn("the broker has gone; waiting for it") }),
		nats.ReconnectHandler(func(*nats.Conn) { log.Info("the broker is back") }),
		nats.ErrorHandler(func(_ *nats.Conn, _ *nats.Subscription, err error) {
			log.WithError(err).Warn("the broker reports a fault")
		}),
		nats.ClosedHandler(func(conn *nats.Conn) {
			lost(fmt.Errorf("the broker turned us away: %w", cmp.Or(conn.LastError(), nats.ErrConnectionClosed)))
		}),
	}
	address := access.URL
	if embedded != nil {
		address, options = "", append(options, nats.InProcessServer(embedded))
	} else {
		options, log = append(options, access.tlsOptions()...), log.WithField("broker", access.where())
	}

	for waited := false; ; waited = true {
		conn, err := dial(address, options)
		if err == nil {
			js, err := jetstream.New(conn, jetstream.WithDefaultTimeout(requestTimeout), jetstream.WithPublishAsyncTimeout(requestTimeout))
			return &link{conn, js}, err
		}
		if !isAbsence(err) {
			return nil, fmt.Errorf("connecting to the broker: %w", err)
		}
		if !waited {
			log.WithError(err).Info("waiting for the broker")
		}
		if !serial.Sleep(ctx, pause) {
			return nil, context.Cause(ctx)
		}
	}
}

// dial tries TLS from the first byte if the broker accepts the connection and
// then says nothing, as one with handshake_first does.
func dial(address string, options []nats.Option) (*nats.Conn, error) {
	conn, err := nats.Connect(address, options...)
	if !errors.Is(err, io.EOF) && !errors.Is(err, os.ErrDeadlineExceeded) {
		return conn, err
	}
	conn, secondErr := nats.Connect(address, append(slices.Clip(options), nats.TLSHandshakeFirst())...)
	if _, plain := errors.AsType[tls.RecordHeaderError](secondErr); plain {
		return nil, err // it was only slow
	}
	return conn, secondErr
}

// isAbsence tells a broker that is down or slow from one that refuses us.
func isAbsence(err error) bool {
	if _, untrusted := errors.AsType[*tls.CertificateVerificationError](err); untrusted {
		return false
	}
	if failure, ok := errors.AsType[*net.OpError](err); ok {
		return failure.Op != "remote error" // which is a TLS alert
	}
	for _, absence := range []error{nats.ErrNoServers, nats.ErrTimeout, nats.ErrReconnectBufExceeded, context.DeadlineExceeded, io.EOF} {
		if errors.Is(err, absence) {
			return true
		}
	}
	return false
}

// room is the size of payload that surely fits in one message, beside its headers.
func (l *link) room() int { return int(l.conn.MaxPayload() / 2) }

func (l *link) putFile(ctx context.Context, name string, data []byte) error {
	ctx, cancel := context.WithTimeout(ctx, fileTimeout)
	defer cancel()
	files, err := l.ObjectStore(ctx, filesBucket)
	if err == nil {
		chunks := &jetstream.ObjectMetaOptions{ChunkSize: uint32(min(l.room(), 128<<10))}
		_, err = files.Put(ctx, jetstream.ObjectMeta{Name: name, Opts: chunks}, bytes.NewReader(data))
	}
	return err
}

func (l *link) getFile(ctx context.Context, name string) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, fileTimeout)
	defer cancel()
	files, err := l.ObjectStore(ctx, filesBucket)
	if err != nil {
		return nil, err
	}
	file, err := files.Get(ctx, name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, maxFile))
}

// deleteFile may fail, since the broker drops old files anyway.
func (l *link) deleteFile(ctx context.Context, name string) {
	if files, err := l.ObjectStore(ctx, filesBucket); err == nil {
		_ = files.Delete(ctx, name)
	}
}

// newWarner returns a function that logs an error unless it is the same as the last.
func newWarner(log logrus.FieldLogger, message string) func(error) {
	var last string
	return func(err error) {
		if err.Error() != last {
			last = err.Error()
			log.WithError(err).Warn(message)
		}
	}
}
