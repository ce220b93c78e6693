package cli

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/pflag"

	"throng/cmd/throng/internal/tournament"
	"throng/games"
	"throng/internal/testkit/testenv"
	"throng/player"
)

var pin = flag.Bool("pin", false, "add the present flags, settings, JSON fields and routes to the released ones")

// surface is a set of things that users' programs may rely on, a line for each.
type surface map[string]bool

func (s surface) add(format string, args ...any) { s[fmt.Sprintf(format, args...)] = true }

// keeps fails for each line of a released listing that the surface lacks.
func (s surface) keeps(t *testing.T, listing string) {
	t.Helper()
	path := filepath.Join("testdata", "release", listing)
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(text)) {
		if line = strings.TrimSpace(line); !s[line] {
			t.Errorf("released, and now gone: %s", line)
		}
	}
	if *pin && !t.Failed() {
		if err := os.WriteFile(path, []byte(strings.Join(slices.Sorted(maps.Keys(s)), "\n")+"\n"), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

func TestReleasedFlagsSettingsAndGamesRemain(t *testing.T) {
	found := surface{}
	root := newRootCommand(newApp(nil, io.Discard, io.Discard))
	for _, cmd := range append(root.Commands(), root) {
		found.add("%s", cmd.CommandPath())
		cmd.LocalFlags().VisitAll(func(f *pflag.Flag) {
			line := cmd.CommandPath() + " --" + f.Name
			if f.NoOptDefVal == "" {
				line += " VALUE"
			}
			found.add("%s", line)
			for _, key := range f.Annotations[settingAnnotation] {
				found.add("%s sets %s", line, key)
			}
		})
	}
	for key, known := range knownSettings {
		found.add("setting %s, %s, is %q by default", key, variableOf(key), known.byDefault)
	}
	// A tournament resumes only with the very text that it began with.
	for _, name := range games.Names() {
		rules, err := games.Load(t.Context(), name)
		if err != nil {
			t.Fatal(err)
		}
		found.add("game %s has the digest %s", name, tournament.NewGame(name, rules.Text(), 1).Digest)
	}
	found.keeps(t, "commands.txt")
}

// addJSON adds the path and type of every field in a stream of objects.
func (s surface) addJSON(t *testing.T, source, text string) {
	t.Helper()
	var walk func(path string, value any)
	walk = func(path string, value any) {
		s.add("%s", strings.TrimSpace(path))
		switch value := value.(type) {
		case map[string]any:
			for key, field := range value {
				walk(path+"."+key, field)
			}
		case []any:
			for _, item := range value {
				walk(path+"[]", item)
			}
		case string, float64, bool:
			s.add("%s %T", path, value)
		}
	}
	for objects := json.NewDecoder(strings.NewReader(text)); objects.More(); {
		var object any
		if err := objects.Decode(&object); err != nil {
			t.Fatalf("%s: %v in %q", source, err, text)
		}
		walk(source+" ", object)
	}
}

func TestReleasedJSONFieldsRemain(t *testing.T) {
	const sheet = `(role r) (init (at 0)) (legal r go) (<= (next (at 1)) (true (at 0))) (<= terminal (true (at 1))) (goal r 100)`
	const trace = `{"roles":["r"],"steps":[{"state":["(at 0)"],"legal":[["go"]],"moves":["go"]}],"final":["(at 1)"],"goals":[100]}`
	tiltyard := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, `{"name": "throng", "isEnabled": true}`)
	}))
	defer tiltyard.Close()
	folder := t.TempDir()
	words := map[string]string{
		"GAME": tempFile(t, "one.kif", sheet), "STUCK": tempFile(t, "stuck.kif", stuckSheet), "TRACE": tempFile(t, "trace.jsonl", trace),
		"RECORD": filepath.Join(folder, "match.json"), "CUP": filepath.Join(folder, "cup"), "FAILING": filepath.Join(folder, "failing"),
		"PLAYER": servePlayer(t, player.Random(1)), "TILTYARD": tiltyard.URL,
		"PEER":   actAsThrong + "=1 '" + throngProcess(t).Path + "' --config /dev/null bench --gdl-perf",
		"ENDING": "(mark 1 1) (mark 2 2) (mark 3 3) (mark 1 2)",
	}
	const clocks = " --start-clock 60 --play-clock 60 --seed 1"
	found := surface{}
	for _, line := range []string{
		"version", "games", "bridge", "perft GAME 1", "perft absent.kif 1", "verify GAME TRACE", "convert GAME", "compile GAME",
		"check GAME --seconds 600", "check STUCK --seconds 600",
		"match tictactoe --players random,random --record RECORD" + clocks, "replay RECORD", "play GAME" + clocks,
		"analyze tictactoe --moves ENDING --nodes 5000 --threads 1 --seed 1", "analyze RECORD --step 4 --nodes 5000 --threads 1 --seed 1",
		"solve tictactoe --moves ENDING", "solve connectfour --memory 16MiB",
		"bench GAME --seconds 0.01 --peer PEER --peer false", "bench GAME absent.kif --seconds 0.01", "bench --search GAME --seconds 0.01",
		"tournament --games tictactoe --players a=random,b=random --rounds 1 --sprt --out CUP" + clocks,
		"tournament --games STUCK --players random --out FAILING" + clocks,
		"register --url PLAYER --server TILTYARD",
	} {
		args := strings.Fields(line + " --json")
		for i, arg := range args {
			if word, ok := words[arg]; ok {
				args[i] = word
			}
		}
		found.addJSON(t, args[0], runWith(t.Context(), "1\n", args...).stdout)
	}
	// These print their JSON however soon they are stopped.
	stopped, stop := context.WithCancel(t.Context())
	stop()
	for _, line := range []string{"serve --port 0 --web --web-port 0", "web --port 0", "worker --cluster " + testenv.FreeAddress(t)} {
		args := strings.Fields(line + " --json")
		found.addJSON(t, args[0], runWith(stopped, "", args...).stdout)
	}
	for name, path := range map[string]string{"record": words["RECORD"], "tournament.json": filepath.Join(words["CUP"], "tournament.json")} {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		found.addJSON(t, name, string(text))
	}
	found.keeps(t, "json.txt")
}

func TestReleasedRoutesRemain(t *testing.T) {
	server := "http://" + listening(t, "serve", "--port", "0").Address
	page := strings.TrimSuffix(listening(t, "web", "--port", "0").URL, "/")
	found := surface{}
	probe := func(command, base, method, path string) {
		request, _ := http.NewRequestWithContext(t.Context(), method, base+path, strings.NewReader("(INFO)"))
		request.Header.Set("Content-Type", "application/json")
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		response.Body.Close()
		// The player takes any other path for a message, so there only the type shows that a route exists.
		if kind, _, _ := strings.Cut(response.Header.Get("Content-Type"), ";"); command == "serve" {
			found.add("serve: %s %s gives %s", method, path, kind)
		} else if response.StatusCode != http.StatusNotFound && response.StatusCode != http.StatusMethodNotAllowed {
			found.add("%s: %s %s", command, method, path)
		}
	}
	for _, route := range []string{"POST /", "OPTIONS /", "GET /%28+INFO+%29", "GET /healthz", "HEAD /healthz", "GET /metrics"} {
		method, path, _ := strings.Cut(route, " ")
		probe("serve", server, method, path)
	}
	for _, metric := range regexp.MustCompile(`(?m)^# TYPE (throng_.*)`).FindAllStringSubmatch(bodyOf(http.Get(server+"/metrics")), -1) {
		found.add("serve: /metrics has %s", metric[1])
	}
	probe("web", page, http.MethodGet, "/")
	for _, call := range strings.Fields("home load line record standings live follow think solve check compare") {
		probe("web", page, http.MethodPost, "/api/"+call)
	}
	found.keeps(t, "routes.txt")
}
