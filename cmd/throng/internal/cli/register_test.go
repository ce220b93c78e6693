package cli

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"throng/player"
)

func TestRegister(t *testing.T) {
	listings := map[string]string{
		"/data/players/throng":   `{"name": "throng", "isEnabled": true, "isPingable": true, "infoStatus": "available"}`,
		"/data/players/asleep":   `{"name": "asleep", "isEnabled": false}`,
		"/data/players/walled":   `{"name": "walled", "isEnabled": true, "isPingable": true, "infoStatus": "error"}`,
		"/data/players/nonsense": `<html>`,
	}
	tiltyard := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if listing, ok := listings[r.URL.Path]; ok {
			_, _ = io.WriteString(w, listing)
		} else {
			http.NotFound(w, r)
		}
	}))
	defer tiltyard.Close()
	address := strings.TrimPrefix(servePlayer(t, player.Random(1)), "http://")
	args := []string{"register", "--url", address, "--server", tiltyard.URL}

	run(t, args...).expect(t, exitSuccess, "address      "+address, "GDL version", "not a public address", "lists throng as active")
	if got := runJSON[registration](t, args...); got.Delay <= 0 || got.Match.Steps < 5 || !got.Listing.Active {
		t.Errorf("got %+v", got)
	}
	for name, want := range map[string]string{
		"absent": "does not list absent yet", "asleep": "not active", "walled": `probe gave "error"`, "nonsense": "not a player's record", "a/b": "Tiltyard takes names",
	} {
		run(t, append(args, "--name", name)...).expect(t, exitFailure, want)
	}
}

func TestRegisterFindsFaults(t *testing.T) {
	for reply, want := range map[string]string{"busy": "in a match", "ready": `only "available"`, "available": "late, lost or illegal"} {
		run(t, "register", "--url", alwaysReplies(t, reply)).expect(t, exitFailure, want)
	}
	broken := httptest.NewServer(http.NotFoundHandler())
	defer broken.Close()
	run(t, "register", "--url", broken.URL).expect(t, exitFailure, "the probe failed")

	run(t, "register").expect(t, exitUsage, "--url is missing")
	host := strings.TrimPrefix(broken.URL, "http://")
	for url, want := range map[string]string{"http://player.invalid": "state the port", "https://" + host: "plain HTTP", host + "/path": "only a host and a port"} {
		run(t, "register", "--url", url).expect(t, exitUsage, want)
	}
}
