package knowledge

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"throng/internal/term"
	"throng/player/internal/canonical"
	"throng/player/internal/neural"
	"throng/player/internal/strategy"
)

func entry(f Folder, key string) *Entry {
	return &Entry{folder: f, form: canonical.Form{Key: strings.Repeat(key, 64)}, roles: []term.Term{"#0", "#1"}}
}

func rows(values ...float32) (all [][]float32) {
	for _, value := range values {
		all = append(all, slices.Repeat([]float32{value}, neural.MaxWidth))
	}
	return all
}

func learnt(steps int64) strategy.Learnt {
	return strategy.Learnt{Strong: true, Weights: neural.Weights{
		Steps: steps, Names: []term.Term{"#2", "(#3 #0)"}, Inputs: rows(1, 2), Bias: rows(float32(steps))[0], Heads: [][][]float32{rows(10, 11), rows(20, 21), rows(30, 31)},
	}}
}

func write(t *testing.T, e *Entry, steps int64) {
	t.Helper()
	if err := e.Write(learnt(steps)); err != nil {
		t.Error(err)
	}
}

func TestRowsFollowTheNamesOfRoles(t *testing.T) {
	e := entry(Folder{Path: t.TempDir()}, "a")
	write(t, e, 7)
	e.roles = []term.Term{"#1", "#0"}
	want := learnt(7)
	want.Heads = [][][]float32{rows(21, 20), rows(11, 10), rows(31, 30)}
	if got, err := e.Read(); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestDamageIsFoundAndTheFileReplaced(t *testing.T) {
	e := entry(Folder{Path: t.TempDir()}, "a")
	write(t, e, 9)
	sound, _ := os.ReadFile(e.Path())
	damaged := [][]byte{nil, append(bytes.Clone(sound), 0)}
	for at := 0; at < len(sound); at += 1 + at/8 {
		flipped := bytes.Clone(sound)
		flipped[at] ^= 2
		damaged = append(damaged, flipped, sound[:at])
	}
	for _, change := range [][2]string{{`"#2",`, ""}, {`"#1"`, `"#0"`}, {`"aa`, `"ba`}, {`"steps":9`, `"steps":-9`}, {"{", "["}} {
		damaged = append(damaged, reseal(sound, change[0], change[1]))
	}
	for i, data := range damaged {
		os.WriteFile(e.Path(), data, 0o666)
		if got, err := e.Read(); err == nil || errors.Is(err, errUnknown) || got.Steps != 0 {
			t.Errorf("case %d gave %d steps and %v", i, got.Steps, err)
		}
	}
	write(t, e, 1)
	if got, err := e.Read(); got.Steps != 1 {
		t.Errorf("the damaged file stays: %v", err)
	}
}

// reseal changes a file and gives it the right checksum.
func reseal(data []byte, old, new string) []byte {
	data = bytes.Replace(data[:len(data)-sha256.Size], []byte(old), []byte(new), 1)
	sum := sha256.Sum256(data)
	return append(data, sum[:]...)
}

func TestAnotherReleasesFileIsLeftAlone(t *testing.T) {
	for old, other := range map[string]string{"knowledge 1": "knowledge 2", netKind: "deeper", `"width":`: `"width":1`} {
		e := entry(Folder{Path: t.TempDir()}, "a")
		write(t, e, 1)
		sound, _ := os.ReadFile(e.Path())
		os.WriteFile(e.Path(), reseal(sound, old, other), 0o666)
		if _, err := e.Read(); !errors.Is(err, errUnknown) || !errors.Is(e.Write(learnt(2)), errUnknown) {
			t.Errorf("with %s: %v", other, err)
		}
	}
}

func TestANetThatHasDivergedIsNotStored(t *testing.T) {
	e, l := entry(Folder{Path: t.TempDir()}, "a"), learnt(1)
	l.Weights.Bias[5] = float32(math.NaN())
	if e.Write(l) == nil {
		t.Error("it was stored")
	}
}

func TestOfManyWritersTheBestTrainedWins(t *testing.T) {
	folder := Folder{Path: filepath.Join(t.TempDir(), "new")}
	var writers sync.WaitGroup
	for steps := range int64(12) {
		writers.Go(func() {
			e := entry(folder, "a")
			write(t, e, 1+steps)
			if got, err := e.Read(); got.Steps <= steps || got.Weights.Bias[0] != float32(got.Steps) {
				t.Errorf("after %d steps were stored, %d were read, and %v", 1+steps, got.Steps, err)
			}
		})
	}
	writers.Wait()
}

func TestTheGameUnusedForLongestMakesRoom(t *testing.T) {
	folder := Folder{Path: t.TempDir(), Limit: 80 * neural.MaxWidth} // two files of nine rows
	notes := filepath.Join(folder.Path, "notes.net")
	os.WriteFile(notes, make([]byte, 160*neural.MaxWidth), 0o666)
	a, b, c := entry(folder, "a"), entry(folder, "b"), entry(folder, "c")
	for age, e := range []*Entry{b, a} {
		write(t, e, 1)
		os.Chtimes(e.Path(), time.Time{}, time.Now().Add(-time.Duration(1+age)*time.Hour))
	}
	a.Read()
	write(t, c, 1)
	write(t, c, 2)
	if got, _ := filepath.Glob(filepath.Join(folder.Path, "*.net")); !slices.Equal(got, []string{a.Path(), c.Path(), notes}) {
		t.Errorf("the folder has %v", got)
	}
	if b.folder.Limit = 1000; b.Write(learnt(1)) == nil {
		t.Error("a file larger than the limit was stored")
	}
}
