package arena

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
	"github.com/sirupsen/logrus"

	"throng/internal/serial"
	"throng/protocol"
	"throng/reasoner"
)

const (
	minRedial, maxRedial = 250 * time.Millisecond, 4 * time.Second
	// maxCalls is how many of the arena's calls are answered at once.
	maxCalls = 16
	// callSlack lets the arena call a reply late before the client gives it up.
	callSlack = time.Second
)

// Client keeps a player in an arena.
type Client struct {
	// URL is that of the arena's page, as ParseURL returns it.
	URL                  *url.URL
	Name, Secret, Invite string
	Player               protocol.Relay
	// OnResult is told of each finished match, with a whole URL as its link.
	OnResult func(Result)
	Log      logrus.FieldLogger

	openMatch openMatch
	// welcomed is whether the latest connection was, and joined whether any has been.
	welcomed, joined bool
	// away is whether the user has been told that the player is.
	away atomic.Bool
}

// ParseURL reads the address of an arena, which may have been copied from any of its pages.
func ParseURL(text string) (*url.URL, error) {
	if !strings.Contains(text, "://") {
		text = "http://" + text
	}
	address, err := url.Parse(text)
	if err == nil {
		address.Scheme = map[string]string{"http": "http", "https": "https", "ws": "http", "wss": "https"}[address.Scheme]
	}
	if err != nil || address.Scheme == "" || address.Hostname() == "" || address.User != nil {
		return nil, errors.New("want the address of an arena's page, such as http://192.0.2.1:9149")
	}
	return &url.URL{Scheme: address.Scheme, Host: strings.ToLower(address.Host), Path: strings.TrimRight(address.Path, "/") + "/"}, nil
}

// RelayTo makes a Client's Player of a server in this process.
func RelayTo(server *protocol.Server) protocol.Relay {
	return func(ctx context.Context, text string) (string, error) {
		answered := make(chan string, 1)
		go func() { answered <- server.Answer(text) }()
		select {
		case reply := <-answered:
			return reply, nil
		case <-ctx.Done():
			return "", ctx.Err()
		}
	}
}

// Run reconnects until the context ends, which is no error, or the arena refuses the player.
func (c *Client) Run(ctx context.Context) error {
	for delay := time.Duration(0); serial.Sleep(ctx, delay/2+rand.N(delay/2+1)); {
		c.welcomed = false
		err := c.connect(ctx)
		c.openMatch.abort(context.WithoutCancel(ctx), c.Player)
		if closed, ok := errors.AsType[websocket.CloseError](err); ok && closed.Code == statusRefused {
			return fmt.Errorf("the arena refused %s: %s", c.Name, closed.Reason)
		} else if _, hopeless := errors.AsType[refusal](err); hopeless && !c.joined {
			return err
		}
		if c.welcomed {
			delay = 0
		}
		if delay == 0 && ctx.Err() == nil {
			c.Log.WithError(err).Warn("not connected to the arena; trying again")
		}
		delay = min(max(2*delay, minRedial), maxRedial)
	}
	return nil
}

func (c *Client) dial(ctx context.Context) (*websocket.Conn, error) {
	ctx, cancel := context.WithTimeout(ctx, pingInterval)
	defer cancel()
	conn, response, err := websocket.Dial(ctx, c.URL.JoinPath(joinPath).String(), nil)
	if untrusted, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return nil, refusal(fmt.Sprintf("%s: %v", c.URL, untrusted))
	} else if err != nil && response != nil && response.StatusCode < 500 && response.StatusCode != http.StatusTooManyRequests {
		return nil, refusal(fmt.Sprintf("%s answers %s: it is no arena, or a proxy does not pass WebSockets on", c.URL, response.Status))
	} else if err != nil {
		return nil, err
	}
	conn.SetReadLimit(4 * reasoner.MaxSheetSize)
	return conn, wsjson.Write(ctx, conn, hello{wireVersion, c.Name, c.Secret, c.Invite})
}

// connect answers the arena until the connection is lost.
func (c *Client) connect(ctx context.Context) error {
	conn, err := c.dial(ctx)
	if err != nil {
		return err
	}
	defer conn.CloseNow()
	var answering sync.WaitGroup
	defer answering.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	go func() {
		_ = keepAlive(ctx, conn)
		cancel()
	}()
	for places := make(chan struct{}, maxCalls); ; {
		var m message
		switch err := wsjson.Read(ctx, conn, &m); {
		case err != nil:
			return err
		case m.Welcome != "":
			c.welcomed, c.joined = true, true
			c.Log.WithField("player", m.Welcome).WithField("arena", c.URL.String()).Info("joined; waiting for matches")
		case m.Result != nil && m.Result.isWhole():
			m.Result.Link = c.URL.String() + m.Result.Link
			c.OnResult(*m.Result)
		case m.Call != 0:
			places <- struct{}{}
			answering.Go(func() {
				_ = wsjson.Write(ctx, conn, c.answer(ctx, m)) // the reader sees a failure too
				<-places
			})
		}
	}
}

func (c *Client) answer(ctx context.Context, call message) message {
	ctx, cancel := context.WithTimeout(ctx, time.Duration(call.Seconds*float64(time.Second))+callSlack)
	defer cancel()
	reply, err := c.openMatch.track(c.Player)(ctx, call.Text)
	unreachable := errors.Is(err, protocol.ErrUnreachable)
	busy := call.Text == "( INFO )" && strings.Contains(strings.ToLower(reply), "status busy")
	if away := unreachable || busy; !c.away.Swap(away) && away {
		c.Log.WithField("cause", cmp.Or(err, errors.New("it says that it is busy"))).Warn("the player gets no matches until it is available")
	}
	if err != nil {
		return message{Call: call.Call, Error: fmt.Sprintf("%.200v", err), Unreachable: unreachable}
	}
	return message{Call: call.Call, Text: reply[:min(len(reply), maxReply)]}
}
