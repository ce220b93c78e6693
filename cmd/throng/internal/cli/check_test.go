package cli

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
)

const stuckSheet = `(role Solo) (init (t 0)) (base (t 0)) (base (t 1)) (input Solo Go) (goal Solo 0)
(<= (legal Solo Go) (true (t 0)))
(next (t 1))
(<= terminal finished)`

func TestCheckDescribesASoundGame(t *testing.T) {
	run(t, "check", "tictactoe", "--seconds", "3600").expect(t, exitSuccess, "5,478, of which 958 terminal", "7.63", "0 errors, 0 warnings")
}

func TestCheckShowsFaultsInPlace(t *testing.T) {
	path := tempFile(t, "stuck.kif", stuckSheet)
	run(t, "check", path, "--seconds", "3600").expect(t, exitFailure,
		path+":2:5: error: Solo has no legal move after 1 step",
		"\n    (<= (legal Solo Go) (true (t 0)))\n        ^\n", "1. Go\n",
		path+":4:14: warning: the relation finished is never defined", "1 error, 1 warning")
	run(t, "check", path, "--text-only").expect(t, exitSuccess, "0 errors, 1 warning")
}

func TestCheckAsJSON(t *testing.T) {
	got := run(t, "check", tempFile(t, "stuck.kif", stuckSheet), "--json", "--seconds", "3600").expect(t, exitFailure)
	var result checkResult
	if err := json.Unmarshal([]byte(got.stdout), &result); err != nil {
		t.Fatal(err)
	}
	if result.Errors != 1 || result.Warnings != 1 || result.Summary.States != 2 || !slices.Equal(result.Faults[0].Moves[0], []string{"Go"}) {
		t.Errorf("got %s", got.stdout)
	}
}

func TestOtherCommandsPlayABentSheetAndSaySo(t *testing.T) {
	path := tempFile(t, "bent.kif", "(role r) (legal ?r go)")
	if got := run(t, "perft", path, "1").expect(t, exitSuccess); !strings.Contains(got.stderr, "bent.kif:1:10: error: unsafe variable ?r") {
		t.Errorf("got %q", got.stderr)
	}
}
