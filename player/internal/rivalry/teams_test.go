package rivalry

import (
	"slices"
	"testing"

	"throng/internal/engine"
	"throng/internal/testkit/enginetest"
)

// foursome is a game in which the first role picks one of three ends. The rules for the goals of two roles are to be added.
const foursome = `(role a) (role b) (role random) (role c) (role d) (end 1) (end 2) (end 3)
	(<= (legal a (pick ?n)) (end ?n)) (<= (legal ?r wait) (role ?r) (distinct ?r a))
	(<= (next (picked ?n)) (does a (pick ?n))) (<= terminal (true (picked ?n)))
	(first 1 100) (first 2 0) (first 3 50) (second 1 0) (second 2 100) (second 3 50) (spoilt 1 0) (spoilt 2 100) (spoilt 3 0)
	(<= (goal a ?g) (true (picked ?n)) (first ?n ?g))`

func paid(role, table string) string {
	return " (<= (goal " + role + " ?g) (true (picked ?n)) (" + table + " ?n ?g))"
}

func TestPlayersWithTheSameGoalsAreATeam(t *testing.T) {
	for name, c := range map[string]struct {
		b, c, d, backend string
		want             Teams
		opposed          bool
	}{
		"two against two":   {"second", "first", "second", "portable", Teams{1, -1, 0, 1, -1}, true},
		"one against three": {"second", "second", "second", "portable", Teams{1, -1, 0, -1, -1}, true},
		"rivals":            {"first", "spoilt", "spoilt", "portable", Teams{1, 1, 0, -1, -1}, false},
		"three sides":       {"second", "first", "spoilt", "portable", nil, false},
		"one side":          {"first", "first", "first", "portable", nil, false},
		"no circuit":        {"second", "first", "second", "prover", nil, false},
	} {
		e := enginetest.Compile(t, foursome+paid("b", c.b)+paid("c", c.c)+paid("d", c.d), c.backend)
		if got := TeamsOf(e); !slices.Equal(got, c.want) || (Opposed(e) != nil) != c.opposed || (Of(e) != nil) != (name == "rivals") {
			t.Errorf("%s: got %v, opposed is %v, and the contest %v", name, got, Opposed(e), Of(e))
		}
	}
}

func TestTwoPlayersAreTwoTeamsWhateverTheirGoals(t *testing.T) {
	if got := TeamsOf(ending(t, [2]int{100, 100}, [2]int{0, 0})); !slices.Equal(got, Teams{1, -1}) {
		t.Errorf("got %v", got)
	}
}

func TestAContestPaysEachPlayerItsTeamsLead(t *testing.T) {
	contest := Of(enginetest.Compile(t, foursome+paid("b", "spoilt")+paid("c", "spoilt")+paid("d", "first"), "portable"))
	batch := contest.NewBatch(0)
	batch.Load([]engine.State{contest.Initial()})
	pick, _ := contest.Move(0, "(pick 3)")
	batch.Apply([]engine.Move{pick, 0, 0, 0, 0})
	for role, want := range []int{75, 25, 0, 25, 75} {
		if got := batch.Goal(0, role); got != want {
			t.Errorf("role %d gets %d, want %d", role, got, want)
		}
	}
}
