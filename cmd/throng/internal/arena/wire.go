package arena

import (
	"context"
	"strings"
	"sync/atomic"
	"time"

	"github.com/coder/websocket"

	"throng/internal/serial"
	"throng/protocol"
)

// A guest opens a WebSocket at joinPath and sends a hello. The arena welcomes it,
// or closes the connection with a reason. From then on it sends the messages of
// the GGP protocol as numbered calls, and the result of each match.
const (
	joinPath    = "join"
	wireVersion = 1

	minSecretLength = 16
	// maxGuestMessage holds a reply of maxReply bytes, however JSON escapes it.
	maxGuestMessage = 64 << 10
	maxReply        = 10_000

	// statusRefused closes a connection that is not worth opening again.
	statusRefused websocket.StatusCode = 4000

	// pingInterval is also how long a ping may take.
	pingInterval = 20 * time.Second
)

type hello struct {
	Version int    `json:"version"`
	Name    string `json:"name"`
	Secret  string `json:"secret"`
	Invite  string `json:"invite,omitempty"`
}

// message is what follows the hello, in both directions.
type message struct {
	// Welcome is the guest's present name.
	Welcome string  `json:"welcome,omitempty"`
	Result  *Result `json:"result,omitempty"`

	// Call numbers a Text for the player, which is awaited for so many Seconds. The
	// answer has the same number, and a Text or an Error.
	Call    int     `json:"call,omitempty"`
	Text    string  `json:"text,omitempty"`
	Seconds float64 `json:"seconds,omitempty"`
	Error   string  `json:"error,omitempty"`
	// Unreachable says that the error kept the call from the player.
	Unreachable bool `json:"unreachable,omitempty"`
}

// Result is a finished match, as one of its players is told.
type Result struct {
	Player string `json:"player"`
	listedMatch
}

func (r Result) isWhole() bool {
	seats := len(r.Players)
	return len(r.Goals) == seats && len(r.Scores) == seats && len(r.Errors) == seats && len(r.Forfeited) == seats
}

// refusal is why a guest is sent away for good. It must fit in a close frame, of 123 bytes.
type refusal string

func (r refusal) Error() string { return string(r) }

// keepAlive returns when the other end no longer answers. It also keeps proxies from closing an idle connection.
func keepAlive(ctx context.Context, conn *websocket.Conn) error {
	for serial.Sleep(ctx, pingInterval) {
		waiting, cancel := context.WithTimeout(ctx, pingInterval)
		err := conn.Ping(waiting)
		cancel()
		if err != nil {
			return err
		}
	}
	return ctx.Err()
}

// openMatch remembers a match whose end a player has not been told, and for which it would stay
// busy. Both ends keep one, since either may be killed.
type openMatch struct{ id atomic.Pointer[string] }

func (m *openMatch) track(send protocol.Relay) protocol.Relay {
	return func(ctx context.Context, text string) (string, error) {
		if rest, starts := strings.CutPrefix(text, "( START "); starts {
			id, _, _ := strings.Cut(rest, " ")
			m.id.Store(new(strings.Clone(id)))
		}
		open := m.id.Load()
		reply, err := send(ctx, text)
		if err == nil && (strings.HasPrefix(text, "( STOP ") || strings.HasPrefix(text, "( ABORT ")) {
			m.id.CompareAndSwap(open, nil)
		}
		return reply, err
	}
}

func (m *openMatch) abort(ctx context.Context, send protocol.Relay) {
	if id := m.id.Swap(nil); id != nil {
		ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
		defer cancel()
		_, _ = send(ctx, "( ABORT "+*id+" )") // a player that stays busy is left out until it is not
	}
}
