package protocol

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"throng/internal/term"
	"throng/reasoner"
)

const maxReply = 1 << 20

// client makes one direct connection for each message, as other managers do.
var client = &http.Client{
	Transport:     &http.Transport{DisableKeepAlives: true, DisableCompression: true},
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

// Remote is the Player at a URL, such as "http://127.0.0.1:9147". Its calls
// wait for a reply until their context ends.
type Remote string

// Info is a player's reply to INFO.
type Info struct {
	Name string
	// Status is "available" or "busy" from a sound player.
	Status string
	// Fractions is whether the player reads clocks that are not whole seconds.
	Fractions bool
}

// Info asks the player who it is and whether it is free.
func (r Remote) Info(ctx context.Context) (Info, error) {
	text, err := r.send(ctx, "( INFO )")
	if err != nil {
		return Info{}, err
	}
	pairs, err := term.Split(text)
	if err != nil {
		return Info{Status: term.Fold(fmt.Sprintf("%.80s", text))}, nil
	}
	fields := map[string]string{}
	for _, pair := range pairs {
		if items, err := term.Split(pair); err == nil && len(items) >= 2 {
			fields[term.Fold(items[0])] = strings.Join(items[1:], " ")
		}
	}
	return Info{fields["name"], term.Fold(fields["status"]), term.Fold(fields["species"]) == species}, nil
}

// Start sends START. The clocks must be whole seconds unless [Info] says that the
// player reads fractions. A player that missed START still gets its turns, so
// the Match is returned beside such an error.
func (r Remote) Start(ctx context.Context, setup Setup) (Match, error) {
	rules := setup.Rules
	match := &remoteMatch{r, symbol(setup.ID), rules}
	reply, err := r.send(ctx, fmt.Sprintf("( START %s %s (%s) %s %s)", match.id, rules.FormatKIF(rules.Roles()[setup.Role]),
		strings.ReplaceAll(strings.TrimSpace(rules.KIF()), "\n", " "),
		seconds(setup.StartClock), seconds(setup.PlayClock)))
	if folded := term.Fold(reply); folded == "busy" || strings.HasPrefix(folded, "(error ") {
		err = fmt.Errorf("%s declined the match: %.500s", r, reply)
	}
	return match, err
}

func seconds(clock time.Duration) string { return strconv.FormatFloat(clock.Seconds(), 'f', -1, 64) }

func (r Remote) send(ctx context.Context, text string) (string, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, string(r), strings.NewReader(text))
	if err != nil {
		return "", err
	}
	request.Header = http.Header{"Content-Type": {"text/acl"}, "Accept": {"text/delim"},
		"Sender": {"GAMESERVER"}, "Receiver": {"GAMEPLAYER"}, "User-Agent": {species}}
	response, err := client.Do(request)
	if failure, ok := errors.AsType[*url.Error](err); ok {
		return "", fmt.Errorf("%s: %w", r, failure.Err)
	} else if err != nil {
		return "", err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, maxReply+1))
	reply := strings.TrimSpace(string(body))
	switch {
	// Some players count the length in other units than bytes, or promise a line end that they never send.
	case err != nil && !(errors.Is(err, io.ErrUnexpectedEOF) && reply != ""):
		return "", fmt.Errorf("%s: %w", r, err)
	case len(body) > maxReply:
		return "", fmt.Errorf("%s: the reply is longer than %d MiB", r, maxReply>>20)
	case response.StatusCode != http.StatusOK:
		return "", fmt.Errorf("%s: HTTP status %d: %.200s", r, response.StatusCode, reply)
	}
	return reply, nil
}

type remoteMatch struct {
	player Remote
	id     string
	rules  *reasoner.Rules
}

// Play returns a reply that is no term as it came, for the referee to call illegal.
func (m *remoteMatch) Play(ctx context.Context, last []reasoner.Term) (reasoner.Term, error) {
	reply, err := m.player.send(ctx, fmt.Sprintf("( PLAY %s %s )", m.id, m.format(last)))
	if err != nil {
		return "", err
	}
	move, err := term.Parse(reply)
	if err != nil {
		return reasoner.Term(reply), nil
	}
	return move, nil
}

func (m *remoteMatch) Stop(ctx context.Context, last []reasoner.Term) error {
	_, err := m.player.send(ctx, fmt.Sprintf("( STOP %s %s )", m.id, m.format(last)))
	return err
}

func (m *remoteMatch) Abort(ctx context.Context) error {
	_, err := m.player.send(ctx, fmt.Sprintf("( ABORT %s )", m.id))
	return err
}

func (m *remoteMatch) format(joint []reasoner.Term) string {
	if joint == nil {
		return "NIL"
	}
	moves := make([]string, len(joint))
	for role, move := range joint {
		moves[role] = m.rules.FormatKIF(move)
	}
	return "( " + strings.Join(moves, " ") + " )"
}
