package entrant

import (
	"strings"
	"testing"

	"throng/player"
)

func TestParse(t *testing.T) {
	for text, want := range map[string]Entrant{
		"mcts":                            {Label: "mcts", Spec: "mcts", Kind: MCTS},
		"mcts:nodes=5":                    {Label: "mcts:nodes=5", Spec: "mcts:nodes=5", Kind: MCTS, Options: player.Options{Nodes: 5}},
		"fast=mcts:threads=1:nodes=20000": {Label: "fast", Spec: "mcts:threads=1:nodes=20000", Kind: MCTS, Options: player.Options{Threads: 1, Nodes: 20000}},
		"u=uct:memory=1MiB:backend=prover": {
			Label: "u", Spec: "uct:memory=1MiB:backend=prover", Kind: UCT, Options: player.Options{Memory: 1 << 20, Backend: "prover"}},
		"a=mcts:learn=false:lead=false:solver=false:c=0.7:seed=3:clock=0.5:evaluator=playouts": {
			Label: "a", Spec: "mcts:learn=false:lead=false:solver=false:c=0.7:seed=3:clock=0.5:evaluator=playouts", Kind: MCTS,
			Options: player.Options{NoLearning: true, OwnGoal: true, NoSolver: true, Exploration: 0.7, Seed: 3, ClockShare: 0.5, Evaluator: "playouts"}},
		`w=mcts:knowledge=C:\known:nodes=5`: {Label: "w", Spec: `mcts:knowledge=C:\known:nodes=5`, Kind: MCTS, Options: player.Options{Knowledge: `C:\known`, Nodes: 5}},
		"n=mcts:knowledge=off":              {Label: "n", Spec: "mcts:knowledge=off", Kind: MCTS, noKnowledge: true},
		"http://[::1]:9147/?a=b":            {Label: "http://[::1]:9147/?a=b", Spec: "http://[::1]:9147/?a=b", Kind: Remote, Address: "http://[::1]:9147/?a=b"},
		"far=http://host:1/":                {Label: "far", Spec: "http://host:1/", Kind: Remote, Address: "http://host:1"},
	} {
		if got, err := Parse(text); got != want || err != nil {
			t.Errorf("%s: got %+v, %v", text, got, err)
		}
	}
	for text, want := range map[string]string{
		"minimax":                        "want mcts, uct",
		"localhost:9147":                 "want mcts, uct",
		"=mcts":                          "label is empty",
		"random:nodes=1":                 "random has no settings",
		"mcts:depth=3":                   "depth: unknown setting",
		"mcts:nodes=0":                   "nodes: want a whole number",
		"mcts:threads":                   "threads: want a whole number",
		"mcts:backend=abacus":            "backend: want one of",
		"mcts:evaluator=oracle":          "there is no evaluator",
		"mcts:evaluator=net:learn=false": "without learning",
		"mcts:clock=2":                   "from 0 to 1",
		"mcts:c=NaN":                     "c: want a number above 0",
		"mcts:learn=maybe":               "learn: want true or false",
		"uct:c=1":                        "c: unknown setting",
		"ftp://host":                     "want an address",
		"http://":                        "want an address",
		"http://me:word@host/":           "password",
	} {
		if _, err := Parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

func TestSearchersShareTheTable(t *testing.T) {
	entrants, err := ParseAll([]string{"mcts", "mcts:threads=7:memory=5MiB", "random", "mcts:nodes=9", "uct", "http://host"})
	if err != nil {
		t.Fatal(err)
	}
	table, referee := Table{Threads: 16, Memory: 64 << 20}.Share(2).split(entrants)
	if whole, half := (Table{}).Share(1).Memory, (Table{}).Share(2).Memory; referee != 4<<20 || half < 1<<20 || half != whole/2 {
		t.Errorf("the referee has %d bytes, and two matches have %d each of the default %d", referee, half, whole)
	}
	for i, want := range map[int][2]int{0: {2, 7}, 1: {7, 5}, 3: {1, 7}} {
		if got := table.options(entrants[i], 0); got.Threads != want[0] || got.Memory != int64(want[1])<<20 || got.Ponder {
			t.Errorf("%s: got %+v", entrants[i].Spec, got)
		}
	}
	seats, err := table.Seats(entrants)
	if err != nil {
		t.Fatal(err)
	}
	for i, seat := range seats {
		if want := i >= 2 && i <= 4; seat.Untimed != want {
			t.Errorf("%s: untimed is %v", seat.Name, seat.Untimed)
		}
	}
}

func TestABackendThatCannotRunIsAnError(t *testing.T) {
	// No machine has both.
	entrants, _ := ParseAll([]string{"mcts:backend=neon", "mcts:backend=avx2"})
	if _, err := (Table{}).Seats(entrants); err == nil || !strings.Contains(err.Error(), "cannot run here") {
		t.Errorf("got %v", err)
	}
}
