package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"throng/internal/testkit/testenv"
)

// wideSheet has ten million facts, which no small budget can compile, and no end of states to search.
const wideSheet = `(role a) (role b) (init (dial 0 0 0 0 0 0 0)) (init (turn a b)) (init (step 0))
(digit 0) (digit 1) (digit 2) (digit 3) (digit 4) (digit 5) (digit 6) (digit 7) (digit 8) (digit 9)
(succ 0 1) (succ 1 2) (succ 2 3) (succ 3 4) (succ 4 5) (succ 5 6) (succ 6 7) (succ 7 8)
(<= (legal ?r (push ?d)) (true (turn ?r ?other)) (digit ?d)) (<= (legal ?r noop) (true (turn ?other ?r)))
(<= (next (dial ?b ?c ?d ?e ?f ?g ?h)) (true (dial ?a ?b ?c ?d ?e ?f ?g)) (does ?r (push ?h)))
(<= (next (turn ?s ?r)) (true (turn ?r ?s))) (<= (next (step ?n)) (true (step ?m)) (succ ?m ?n)) (<= terminal (true (step 8)))
(<= same (true (dial ?a ?b ?c ?d ?e ?f ?a)))
(<= (goal a 100) same) (<= (goal a 0) (not same)) (<= (goal b 0) same) (<= (goal b 100) (not same))`

// Load only makes a command with a clock use less, so it cannot fail this test.
func TestCommandsStayWithinTheirMemory(t *testing.T) {
	const budget = 48 << 20
	const allowed = budget*5/4 + 64<<20
	folder := t.TempDir()
	words := strings.NewReplacer("WIDE", tempFile(t, "wide.kif", wideSheet), "FOLDER", folder, "CLOCKS", "--start-clock 1 --play-clock 0.05 --grace 60")
	start := func(line string) (command *daemon, check func()) {
		status := filepath.Join(t.TempDir(), "status")
		process := throngProcess(t, strings.Fields(fmt.Sprint(words.Replace(line), " --memory ", budget))...)
		process.Env = append(process.Env, saveStatusTo+"="+status)
		command = startDaemon(t, process)
		return command, func() {
			if got := command.wait(t); got.status == exitUsage {
				t.Fatalf("%s: %s", line, got.stderr)
			}
			text, _ := os.ReadFile(status)
			peak, _ := strconv.Atoi(regexp.MustCompile(`VmHWM:\s*(\d+) kB`).FindStringSubmatch(string(text))[1])
			if t.Logf("%s: %d MiB", line, peak>>10); peak<<10 > allowed {
				t.Errorf("%s took %d MiB of the %d allowed", line, peak>>10, allowed>>20)
			}
		}
	}
	for _, line := range []string{
		"compile WIDE", "solve connectfour", "perft connectfour 10", "check connectfour --seconds 2", "analyze WIDE --seconds 0.5", "analyze connectfour --seconds 1",
		"tournament --games WIDE --players a=mcts,b=mcts --parallel 2 --out FOLDER CLOCKS",
	} {
		_, check := start(line)
		check()
	}
	address := testenv.FreeAddress(t)
	server, check := start("serve --port " + address[len("127.0.0.1:"):])
	server.awaitLog(t, "listening")
	run(t, strings.Fields(words.Replace("match WIDE --players http://"+address+",random --start-clock 2 --play-clock 1 --grace 60"))...).expect(t, exitSuccess)
	if err := server.cmd.Process.Signal(syscall.SIGTERM); err != nil {
		t.Fatal(err)
	}
	check()
}
