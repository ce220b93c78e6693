package games

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestEveryGameHasASheetAndASummary(t *testing.T) {
	if len(Names()) < 9 {
		t.Fatalf("only %v are embedded", Names())
	}
	for _, game := range Names() {
		name, text, err := Read(t.Context(), game)
		if err != nil || name != game || !strings.Contains(string(text), "role") {
			t.Errorf("Read(%s) = %q, %d bytes, %v", game, name, len(text), err)
		}
		if summary := Summary(game); !strings.HasSuffix(summary, ".") || len(summary) > 80 {
			t.Errorf("%s does not start with a sentence of one line: %q", game, summary)
		}
	}
}

func TestAnEmbeddedNameWinsOverAFile(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.WriteFile("hex", []byte("mine"), 0o600); err != nil {
		t.Fatal(err)
	}
	for game, want := range map[string]string{"hex": embedded["hex"], "./hex": "mine"} {
		if _, text, err := Read(t.Context(), game); err != nil || string(text) != want {
			t.Errorf("Read(%s) = %.20q, %v", game, text, err)
		}
	}
}

func TestReadSaysWhatIsWrong(t *testing.T) {
	folder := t.TempDir()
	large := filepath.Join(folder, "large.kif")
	if err := os.WriteFile(large, make([]byte, maxSheet+1), 0o600); err != nil {
		t.Fatal(err)
	}
	for game, want := range map[string]string{
		"chess":       "neither a file nor an embedded game (breakthrough, connectfour,",
		"Tic-Tac-Toe": "did you mean tictactoe?",
		"absent.kif":  "absent.kif: file does not exist",
		folder:        "is a folder",
		large:         "larger than 16 MiB",
	} {
		if _, _, err := Read(t.Context(), game); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("Read(%s) = %v, want %q", game, err, want)
		}
	}
}
