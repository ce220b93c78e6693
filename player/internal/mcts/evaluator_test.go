package mcts

import (
	"fmt"
	"strings"
	"testing"

	"throng/internal/engine"
	"throng/player/internal/evaluator"
)

// doors gives each of three roles in turn a choice of eight doors, for eight rounds.
const doors = `(role a) (role b) (role c) (after a b) (after b c) (after c a) (init (turn a)) (init (round 0))
	(succ 0 1) (succ 1 2) (succ 2 3) (succ 3 4) (succ 4 5) (succ 5 6) (succ 6 7) (succ 7 8)
	(<= (legal ?r (open ?d)) (true (turn ?r)) (succ ?c ?d))
	(<= (legal ?r wait) (role ?r) (not (true (turn ?r))))
	(<= (next (turn ?s)) (true (turn ?r)) (after ?r ?s))
	(<= (next (round ?m)) (true (round ?n)) (true (turn c)) (succ ?n ?m))
	(<= (next (round ?n)) (true (round ?n)) (not (true (turn c))))
	(<= (next (opened ?r ?n ?d)) (does ?r (open ?d)) (true (round ?n)))
	(<= (next (opened ?r ?n ?d)) (true (opened ?r ?n ?d)))
	(<= terminal (true (round 8)))
	(<= (twice ?r) (true (opened ?r ?n ?d)) (true (opened ?r ?m ?d)) (succ ?n ?m))
	(<= (goal ?r 100) (twice ?r)) (<= (goal ?r 0) (role ?r) (not (twice ?r)))`

// table is an evaluator that goes by the facts alone. Every role likes to have begun
// with one door.
type table struct {
	engine engine.Engine
	traits evaluator.Traits
	liked  int
}

func (e table) Traits() evaluator.Traits { return e.traits }

func (e table) NewFunc() func(*evaluator.Leaves) {
	return func(l *evaluator.Leaves) {
		for _, g := range l.Groups {
			for leaf := g.First; leaf < g.First+g.Count; leaf++ {
				facts := fmt.Sprint(e.engine.Facts(l.State(leaf)))
				for _, role := range e.engine.Roles() {
					value := float32(0.4)
					if strings.Contains(facts, fmt.Sprintf("(opened %s 0 %d)", role, e.liked)) {
						value = 0.9
					}
					l.Values = append(l.Values, value)
				}
			}
		}
	}
}

func TestAnEvaluatorSteersTheTree(t *testing.T) {
	for _, backend := range []string{"prover", "portable"} {
		e := compile(t, doors, backend)
		for _, sampled := range []bool{false, true} {
			for _, door := range []int{3, 6} {
				want, values := fmt.Sprintf("(open %d)", door), table{e, evaluator.Traits{Name: "table", Sampled: sampled}, door}
				tree := New(e, Options{Threads: 1, Evaluator: values})
				search(t, tree, 2000)
				tree.collect()
				search(t, tree, 2000)
				if s := tree.Verdict(0); string(s.Moves[0].Move) != want || s.Method != "table" || s.Playouts != 0 {
					t.Errorf("%s, %+v: got %+v, want %s", backend, values.traits, s, want)
				}
			}
		}
	}
}

func TestAnOpenMoveBeatsASureOneOfLessWorth(t *testing.T) {
	e := compile(t, strings.Replace(doors, "(not (twice ?r))", "(not (twice ?r)) (not (true quit))", 1)+`
		(<= (legal a (quit ?d)) (true (round 0)) (true (turn a)) (succ ?c ?d))
		(<= (next quit) (does a (quit ?d))) (<= terminal (true quit)) (<= (next paid) (does a (quit 1)))
		(<= (goal ?r 60) (role ?r) (true paid)) (<= (goal ?r 10) (role ?r) (true quit) (not (true paid)))`, "portable")
	for seed := range uint64(20) {
		tree := New(e, Options{Threads: 1, Seed: seed, Evaluator: table{e, evaluator.Traits{Sampled: seed%2 == 0}, 3}})
		search(t, tree, 500)
		if moves := tree.Verdict(0).Moves; moves[0].Move != "(open 3)" {
			t.Errorf("seed %d: got %+v", seed, moves[:2])
		}
	}
}
