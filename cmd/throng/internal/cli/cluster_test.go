package cli

import (
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"throng/cmd/throng/internal/tournament"
	"throng/internal/host"
	"throng/internal/testkit/testenv"
)

func TestClusterSurvivesAWorkerKilledInMidMatch(t *testing.T) {
	cup := newClusterCup(t)
	first := cup.worker()
	first.awaitLog(t, "waiting for the broker")
	coordinator := cup.coordinator("--cluster-listen")
	cup.awaitMidMatch()
	first.kill()
	cup.worker()
	cup.expectEachMatchOnce(coordinator)

	workers := map[string]bool{}
	for _, r := range clusterRecords(t, cup.folder) {
		if workers[r.Machine.Worker] = true; r.Machine.CPU != host.CPU() || r.Machine.Backend != "" || r.Sheet != twoSteps {
			t.Errorf("a record has machine %+v and rules %q", r.Machine, r.Sheet)
		}
	}
	if len(workers) != 2 {
		t.Errorf("the records name the workers %v", workers)
	}
	coordinator.awaitLog(t, "a worker joined")
	if _, err := os.Stat(filepath.Join(cup.folder, "broker")); err == nil {
		t.Error("the broker's store was left behind")
	}
}

func TestClusterSurvivesItsCoordinatorAndEmbeddedBrokerBeingKilled(t *testing.T) {
	cup := newClusterCup(t)
	coordinator, worker := cup.coordinator("--cluster-listen"), cup.worker()
	cup.awaitMidMatch()
	coordinator.kill()
	worker.awaitLog(t, "the broker has gone")
	cup.release() // the match ends with nobody to report to
	cup.expectEachMatchOnce(cup.coordinator("--cluster-listen"))
}

func TestClusterOnAStandAloneServerSurvivesItsCoordinatorBeingKilled(t *testing.T) {
	cup := newClusterCup(t)
	startNATS(t, cup.address, "--jetstream", "--store_dir", t.TempDir())
	coordinator, worker := cup.coordinator("--cluster"), cup.worker()
	cup.awaitMidMatch()
	coordinator.kill()
	cup.release()
	awaitCondition(t, "the worker to play on alone", func() bool {
		return strings.Count(worker.stderr.String(), "finished a match") >= 2*cupRounds
	})
	worker.kill() // so the rest can come only from the broker
	cup.expectEachMatchOnce(cup.coordinator("--cluster"))
}

func TestClusterSurvivesARestartOfTheBroker(t *testing.T) {
	for _, data := range []string{"kept", "lost"} {
		t.Run("data "+data, func(t *testing.T) {
			cup := newClusterCup(t)
			coordinator, worker := cup.coordinator("--cluster"), cup.worker()
			store := t.TempDir()
			server := startNATS(t, cup.address, "--jetstream", "--store_dir", store)
			cup.awaitMidMatch()
			server.kill()
			worker.awaitLog(t, "the broker has gone")
			cup.release()
			if data == "lost" {
				store = t.TempDir()
			}
			startNATS(t, cup.address, "--jetstream", "--store_dir", store)
			cup.expectEachMatchOnce(coordinator)
		})
	}
}

func TestAWorkerThatIsStoppedHandsItsMatchBack(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no SIGTERM")
	}
	cup := newClusterCup(t)
	coordinator, worker := cup.coordinator("--cluster-listen"), cup.worker()
	cup.awaitMidMatch()
	if err := worker.cmd.Process.Signal(syscall.SIGTERM); err != nil {
		t.Fatal(err)
	}
	worker.wait(t).expect(t, exitSuccess, `{"matches":`)
	second := cup.worker()
	cup.expectEachMatchOnce(coordinator)
	second.awaitLog(t, "try=2")
}

func TestMatchesThatAlwaysFailAreReportedAndBlockNoOthers(t *testing.T) {
	cup := newClusterCup(t)
	startThrong(t, "worker", "--cluster", cup.address)
	got := cup.coordinator("--cluster-listen").wait(t).
		expect(t, exitFailure, "6 of 12 matches could not be played", "may not play "+cup.url, "the last of 5 tries")
	if played := readClusterResults(t, got).Matches; played != cupRounds || cup.starts.Load() != 0 {
		t.Errorf("%d matches were played, and the forbidden player was started %d times", played, cup.starts.Load())
	}
}

func TestAClusterGivesTheSameResultsAsOneMachine(t *testing.T) {
	t.Parallel()
	address := testenv.FreeAddress(t)
	startThrong(t, "worker", "--cluster", address, "--parallel", "3")
	// One worker serves one tournament after another.
	for _, flags := range []string{"--players a=random,b=random,c=random --rounds 3", "--players a=random,b=random --sprt-bounds 0,300"} {
		args := append(strings.Fields(flags), "--games", "tictactoe", "--seed", "7", "--json", "--out")
		args = append([]string{"tournament"}, args...)
		alone := readClusterResults(t, run(t, append(args, t.TempDir())...).expect(t, exitSuccess))
		shared := readClusterResults(t, startThrong(t, append(args, t.TempDir(), "--cluster-listen", address)...).wait(t).expect(t, exitSuccess))
		if alone.SPRT != nil { // matches that were under way at the verdict may differ
			alone, shared = clusterResults{SPRT: alone.SPRT}, clusterResults{SPRT: shared.SPRT}
		}
		if !reflect.DeepEqual(alone, shared) {
			t.Errorf("with %s one machine gives\n%+v\nand a cluster\n%+v", flags, alone, shared)
		}
	}
}

func TestWorkersPlayHiddenGamesPlainAndScrambled(t *testing.T) {
	t.Parallel()
	address := testenv.FreeAddress(t)
	startThrong(t, "worker", "--cluster", address, "--threads", "1")
	for _, scramble := range []string{"--scramble=false", "--scramble"} {
		folder := t.TempDir()
		got := startThrong(t, patiently("tournament", "--games", "whist", "--players", "a=mcts:nodes=20,b=random", scramble,
			"--out", folder, "--cluster-listen", address, "--json")...).wait(t).expect(t, exitSuccess)
		if results := readClusterResults(t, got); results.Matches != 2 || len(results.Standings) != 2 || results.Standings[0].Errors+results.Standings[1].Errors > 0 {
			t.Errorf("%s gives %+v", scramble, results)
		}
		for _, r := range clusterRecords(t, folder) {
			if len(r.Percepts) != len(r.Moves) {
				t.Errorf("a record has percepts for %d of %d moves", len(r.Percepts), len(r.Moves))
			}
			run(t, "replay", tournament.RecordPath(folder, r.MatchID)).expect(t, exitSuccess) // which checks them
		}
	}
}

func TestAWorkersUnreachablePlayerGivesNoResultUnlessItForfeits(t *testing.T) {
	t.Parallel()
	address, dead := testenv.FreeAddress(t), "http://"+testenv.FreeAddress(t)
	startThrong(t, "worker", "--cluster", address, "--allow-players", dead)
	args := []string{"tournament", "--games", "tictactoe", "--players", "dead=" + dead + ",random", "--out", t.TempDir(), "--cluster-listen", address, "--json"}
	if got := readClusterResults(t, startThrong(t, args...).wait(t).expect(t, exitFailure, "unreachable")); got.Matches != 0 {
		t.Errorf("got %+v", got)
	}
	got := readClusterResults(t, startThrong(t, append(args, "--forfeits")...).wait(t).expect(t, exitSuccess))
	if got.Matches != 2 || got.Standings[1].Player != "dead" || got.Standings[1].Score != 0 {
		t.Errorf("with forfeits, got %+v", got)
	}
}

func TestRulesAndRecordsLargerThanAMessageTravelAndSecretsAreNotLogged(t *testing.T) {
	t.Parallel()
	const token = "open-sesame"
	address, folder := testenv.FreeAddress(t), t.TempDir()
	const size = 1_200_000 // a message holds 1 MiB
	sheet := twoSteps
	for _, letter := range strings.Split("abcdefgh", "") {
		sheet += "(init (name " + strings.Repeat(letter, size/8) + "))"
	}
	coordinator := startThrong(t, "tournament", "--cluster-listen", address, "--cluster-token", token, "--log-level", "debug",
		"--games", tempFile(t, "large.kif", sheet), "--players", "random", "--out", folder, "--start-clock", "600", "--play-clock", "600")
	refused := startThrong(t, "worker", "--cluster", address, "--cluster-token", token+"d").wait(t).expect(t, exitFailure, "uthorization")
	worker := startThrong(t, "worker", "--cluster", "nats://"+token+"@"+address, "--log-level", "debug")
	got := coordinator.wait(t).expect(t, exitSuccess)

	if records := clusterRecords(t, folder); len(records) != 1 || records[0].Sheet != sheet || len(records[0].States[0]) < size {
		t.Errorf("there are %d records, or they are cut short", len(records))
	}
	if said := got.stdout + got.stderr + refused.stderr + worker.stderr.String(); strings.Contains(said, token) {
		t.Errorf("the token is in\n%s", said)
	}
}

func TestABrokerWithoutJetStreamIsAnError(t *testing.T) {
	cup := newClusterCup(t)
	startNATS(t, cup.address)
	cup.coordinator("--cluster").wait(t).expect(t, exitFailure, "--jetstream")
}

func TestWrongUsageOfACluster(t *testing.T) {
	cup := []string{"tournament", "--games", "tictactoe", "--players", "a=random,b=random", "--out", t.TempDir()}
	run(t, "worker").expect(t, exitUsage, "needs --cluster")
	run(t, "worker", "--cluster", "http://127.0.0.1:1").expect(t, exitUsage, "must look like nats://")
	run(t, "worker", "--cluster", "127.0.0.1:1", "--allow-players", "ftp://x").expect(t, exitUsage, "allow-players")
	run(t, append(cup, "--cluster-listen", "4222")...).expect(t, exitUsage, "HOST:PORT")
	run(t, append(cup, "--cluster-listen", "127.0.0.1:0", "--cluster", "127.0.0.1:1")...).expect(t, exitUsage, "cluster-listen")
}
