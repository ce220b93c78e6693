package cli

import (
	"encoding/json"
	"net"
	"net/http"
	"os"
	"strings"
	"testing"

	"throng/internal/testkit/playertest"
	"throng/internal/testkit/testenv"
)

type arenaStandings struct {
	Matches   int
	Standings []struct {
		Player          string
		Matches, Errors int
	}
}

// awaitArena returns an arena's standings once it has so many matches.
func awaitArena(t *testing.T, address string, matches int) (s arenaStandings) {
	t.Helper()
	awaitCondition(t, "an arena's matches", func() bool {
		return json.Unmarshal([]byte(bodyOf(http.Get("http://"+address+"/api/standings"))), &s) == nil && s.Matches >= matches
	})
	return s
}

func startArena(t *testing.T, address string, args ...string) *daemon {
	_, port, _ := net.SplitHostPort(address)
	return startThrong(t, append([]string{"arena", "--port", port, "--start-clock", "600", "--play-clock", "600"}, args...)...)
}

func TestAnArenaAndItsPlayersResumeAfterAKill(t *testing.T) {
	address, folder, home := testenv.FreeAddress(t), t.TempDir(), t.TempDir()
	args := []string{"--out", folder, "--games", tempFile(t, "coins.kif", playertest.Sheet), "--invite", "apples", "--pause", "0.02"}
	join := func(home, name, player string) *daemon {
		cmd := throngProcess(t, "join", address, "--name", name, "--invite", "apples", "--player", player)
		cmd.Env = append(cmd.Env, "XDG_CONFIG_HOME="+home, "HOME="+home, "AppData="+home)
		return startDaemon(t, cmd)
	}
	first := startArena(t, address, args...)
	ana := join(home, "ana", "mcts:nodes=10")
	bo := join(home, "bo", servePlayer(t, new(playertest.Player)))
	before := awaitArena(t, address, 3)
	run(t, append([]string{"arena"}, args...)...).expect(t, exitFailure, "in use by another Throng")
	join(t.TempDir(), "ana", "random").wait(t).expect(t, exitFailure, "that name is taken")

	first.kill()
	startArena(t, address, args...)
	awaitArena(t, address, awaitArena(t, address, before.Matches).Matches+3)
	bo.kill()
	run(t, "arena", "rename", "bo", "Bo B", "--out", folder).expect(t, exitSuccess)
	join(home, "bo", "random").awaitLog(t, "Bo B")
	run(t, "arena", "remove", "ana", "--out", folder).expect(t, exitSuccess)
	ana.wait(t).expect(t, exitFailure, "coins.kif: ", "http://"+address+"/view/", "removed")
	awaitCondition(t, "a result for each record", func() bool {
		s := awaitArena(t, address, 0)
		return s.Matches == len(clusterRecords(t, folder)) && s.Standings[0].Player == "Bo B" && s.Standings[0].Matches == s.Matches
	})
}

func TestAnArenasHousePlaysOnACluster(t *testing.T) {
	address, broker, folder := testenv.FreeAddress(t), testenv.FreeAddress(t), t.TempDir()
	arena := startArena(t, address, "--out", folder, "--games", tempFile(t, "coins.kif", playertest.Sheet), "--players", "a=random,b=random", "--scramble", "--cluster-listen", broker)
	startThrong(t, "worker", "--cluster", "nats://"+broker)
	awaitArena(t, address, 10) // more than two batches
	if err := arena.cmd.Process.Signal(os.Interrupt); err != nil {
		t.Fatal(err)
	}
	arena.wait(t).expect(t, exitSuccess)
	for _, r := range clusterRecords(t, folder) {
		if r.Machine.Worker == "" || !r.Scrambled || r.Sheet == "" || strings.Contains(r.Sheet, "Heads") {
			t.Errorf("got %+v", r)
		}
	}
}

func TestArenaAndJoinRefuse(t *testing.T) {
	for want, args := range map[string][]string{
		"needs --games":  {"arena", "--out", t.TempDir()},
		"needs --invite": {"arena", "--out", t.TempDir(), "--games", "tictactoe", "--host", "0.0.0.0"},
		"listed twice":   {"arena", "--out", t.TempDir(), "--games", tempFile(t, "a.kif", playertest.Sheet) + "," + tempFile(t, "a.kif", playertest.Sheet)},
		"needs --name":   {"join", "127.0.0.1:1"},
		"arena's page":   {"join", "ftp://127.0.0.1:1", "--name", "ana"},
		"visible":        {"join", "127.0.0.1:1", "--name", "a\nb"},
	} {
		run(t, args...).expect(t, exitUsage, want)
	}
	run(t, "arena", "remove", "ana", "--out", t.TempDir()).expect(t, exitFailure, "holds no arena")
}
