package cli

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"throng/cmd/throng/internal/record"
	"throng/internal/testkit/testenv"
)

// clusterTimeout is far more than any step needs, even on a loaded machine.
const clusterTimeout = 3 * time.Minute

// daemon is a real process that runs beside a test.
type daemon struct {
	cmd            *exec.Cmd
	stdout, stderr sharedBuffer
	exited         chan struct{}
}

type sharedBuffer struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (b *sharedBuffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.Write(p)
}

func (b *sharedBuffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.String()
}

// startDaemon runs a process in an empty folder, until the test ends.
func startDaemon(t *testing.T, cmd *exec.Cmd) *daemon {
	t.Helper()
	d := &daemon{cmd: cmd, exited: make(chan struct{})}
	cmd.Dir, cmd.Stdout, cmd.Stderr = t.TempDir(), &d.stdout, &d.stderr
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	go func() {
		cmd.Wait()
		close(d.exited)
	}()
	t.Cleanup(func() {
		if d.kill(); t.Failed() {
			t.Logf("%v said:\n%.5000s", cmd.Args[1:], d.stderr.String())
		}
	})
	return d
}

func startThrong(t *testing.T, args ...string) *daemon {
	t.Helper()
	return startDaemon(t, throngProcess(t, args...))
}

// kill is kill -9.
func (d *daemon) kill() {
	d.cmd.Process.Kill()
	<-d.exited
}

func (d *daemon) wait(t *testing.T) outcome {
	t.Helper()
	select {
	case <-d.exited:
	case <-time.After(clusterTimeout):
		t.Fatalf("%v did not end", d.cmd.Args[1:])
	}
	return outcome{d.cmd.ProcessState.ExitCode(), d.stdout.String(), d.stderr.String()}
}

func (d *daemon) awaitLog(t *testing.T, text string) {
	t.Helper()
	awaitCondition(t, "a log of "+text, func() bool { return strings.Contains(d.stderr.String(), text) })
}

func awaitCondition(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(clusterTimeout); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("waited in vain for %s", what)
		}
	}
}

// natsServer builds the stand-alone server, which go.mod lists as a tool.
var natsServer = sync.OnceValues(func() ([]byte, error) { return exec.Command("go", "tool", "-n", "nats-server").Output() })

func startNATS(t *testing.T, address string, flags ...string) *daemon {
	t.Helper()
	program, err := natsServer()
	if err != nil {
		t.Fatalf("building nats-server: %v", err)
	}
	host, port, _ := net.SplitHostPort(address)
	server := startDaemon(t, exec.Command(strings.TrimSpace(string(program)), append(flags, "--addr", host, "--port", port)...))
	server.awaitLog(t, "Server is ready")
	return server
}

// stallingPlayer plays twoSteps over HTTP, and holds one match up at its first move.
type stallingPlayer struct {
	url     string
	starts  atomic.Int32
	stalled atomic.Bool
	release func()
}

// stalledMatch is the number of the player's match that it holds up.
const stalledMatch = 3

func newStallingPlayer(t *testing.T) *stallingPlayer {
	released := make(chan struct{})
	p := &stallingPlayer{release: sync.OnceFunc(func() { close(released) })}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		verb, _, _ := strings.Cut(strings.ToLower(strings.Trim(string(body), "( )\r\n")), " ")
		if verb == "start" {
			p.starts.Add(1)
		}
		if verb == "play" && p.starts.Load() == stalledMatch && p.stalled.CompareAndSwap(false, true) {
			<-released
		}
		io.WriteString(w, map[string]string{"info": "available", "start": "ready", "play": "left", "stop": "done", "abort": "aborted"}[verb])
	}))
	t.Cleanup(server.Close)
	t.Cleanup(p.release)
	p.url = server.URL
	return p
}

// clusterCup is a tournament of a stalling player and a built-in one.
type clusterCup struct {
	*stallingPlayer
	t                      *testing.T
	address, folder, sheet string
}

const cupRounds = 6

func newClusterCup(t *testing.T) *clusterCup {
	t.Parallel()
	return &clusterCup{newStallingPlayer(t), t, testenv.FreeAddress(t), t.TempDir(), tempFile(t, "two.kif", twoSteps)}
}

// coordinator takes --cluster or --cluster-listen.
func (c *clusterCup) coordinator(flag string) *daemon {
	return startThrong(c.t, "tournament", flag, c.address, "--games", c.sheet, "--players", "remote="+c.url+",random",
		"--rounds", fmt.Sprint(cupRounds), "--out", c.folder, "--start-clock", "600", "--play-clock", "600", "--seed", "1", "--json")
}

func (c *clusterCup) worker() *daemon {
	return startThrong(c.t, "worker", "--cluster", "nats://"+c.address, "--allow-players", c.url, "--json")
}

// awaitMidMatch returns once a match is under way, and earlier ones are on disk.
func (c *clusterCup) awaitMidMatch() {
	c.t.Helper()
	awaitCondition(c.t, "the middle of a match", func() bool { return c.stalled.Load() && len(clusterRecords(c.t, c.folder)) > 0 })
}

// expectEachMatchOnce waits for the end of the tournament.
func (c *clusterCup) expectEachMatchOnce(coordinator *daemon) {
	c.t.Helper()
	results := readClusterResults(c.t, coordinator.wait(c.t).expect(c.t, exitSuccess))
	if got := fmt.Sprint(results.Matches, len(results.Standings), len(clusterRecords(c.t, c.folder))); got != "12 2 12" {
		c.t.Errorf("matches, players and records are %s", got)
	}
	for _, standing := range results.Standings {
		if standing.Matches != cupRounds || standing.Errors != 0 {
			c.t.Errorf("a standing is %+v", standing)
		}
	}
}

type clusterResults struct {
	Matches   int
	Standings []struct {
		Player          string
		Matches, Errors int
		Score           float64
	}
	SPRT map[string]any
}

func readClusterResults(t *testing.T, got outcome) (results clusterResults) {
	t.Helper()
	if err := json.Unmarshal([]byte(got.stdout), &results); err != nil {
		t.Fatalf("%v in %q", err, got.stdout)
	}
	return results
}

func clusterRecords(t *testing.T, folder string) (records []*record.Record) {
	t.Helper()
	entries, _ := os.ReadDir(filepath.Join(folder, "matches"))
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) == ".json" {
			r, err := record.Read(filepath.Join(folder, "matches", entry.Name()))
			if err != nil {
				t.Fatal(err)
			}
			records = append(records, r)
		}
	}
	return records
}
