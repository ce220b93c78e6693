package reasoner_test

import (
	"fmt"
	"strings"
	"testing"

	"throng/reasoner"
)

func TestOddGamesAgreeWithTheProver(t *testing.T) {
	const clock = `(init (t 0)) (succ 0 1) (succ 1 2) (succ 2 3) (succ 3 4)
		(<= (next (t ?y)) (true (t ?x)) (succ ?x ?y)) (<= terminal (true (t 4)))`
	const solo = clock + "(role p) (legal p a) (legal p b) (<= (next (did ?m)) (does p ?m))"
	var crowd strings.Builder
	for i := range 300 {
		fmt.Fprintf(&crowd, "(role r%d)", i)
	}
	for name, text := range map[string]string{
		"nothing but a role":   "(role p)",
		"always over":          "(role p) terminal (goal p 30)",
		"no facts, no end":     "(role p) (legal p a) (legal p b) (goal p 30)",
		"a role without moves": solo + "(role q) (goal q 5)",
		"a role twice":         solo + "(role p) (goal p 5)",
		"moves of no role":     solo + "(legal ghost a) (goal ghost 9) (<= (next seen) (does ghost a)) (<= (next heard) (legal ghost ?m))",
		"compound roles":       clock + "(role (team 1)) (role (team 2)) (<= (legal (team ?n) (say ?n ?x)) (role (team ?n)) (succ ?x ?y))",
		"bodies read outputs": solo + `(<= (goal p 100) terminal (legal p a)) (<= (goal p 0) (not terminal))
			(<= (next (had ?g)) (goal p ?g)) (<= (legal p (undo ?f)) (init ?f) (not (true ?f)))`,
		"legal reads next": clock + "(role p) (legal p a) (<= (legal p (soon ?f)) (next ?f)) (<= (goal p 1) (not (next (t 1))))",
		"next reads next":  solo + "(<= (next (echo ?m)) (next (did ?m))) (<= (next (did ?m)) (next (echo ?m)) (true (t 1)))",
		"whole terms": solo + `(init (wall 1)) (<= (next (wall ?x)) (true (wall ?x))) (<= (legal p ?f) (true ?f) (init ?f))
			(<= (next ?f) (true ?f) (does p ?f) (distinct ?f (t 0)))`,
		"a fact that looks frozen": solo + `(init (wall 1)) (<= (next (wall ?x)) (true (wall ?x))) (legal p (wall 2))
			(<= (next ?m) (does p ?m)) (<= (goal p 9) (true (wall 2)))`,
		"odd goals": solo + `(<= (goal p 50) (true (did a))) (<= (goal p 050) (true (t 4))) (<= (goal p (big 1)) (true (did b)))
			(goal p 1e9) (<= (goal p -3) (true (t 0)))`,
		"hundreds of roles": clock + crowd.String() + `(<= (legal ?r (say ?x)) (role ?r) (succ ?x ?y) (not (true (said ?r ?x))))
			(<= (next (said ?r ?x)) (does ?r (say ?x))) (<= (goal ?r ?x) (true (said ?r ?x)))`,
		"a move that is legal if another is": clock + `(role p) (<= (next (did ?m)) (does p ?m)) (<= (next (did ?m)) (true (did ?m)))
			(<= (legal p a) (not (true (did a)))) (<= (legal p b) (not (true (did b))))
			(<= (legal p c) (legal p a)) (<= (legal p c) (legal p b)) (<= terminal (not (legal p c)))`,
		"over at the start, in turns": `(role p) (init tick) (init won) (<= (next tock) (true tick)) (<= (next tick) (true tock))
			(legal p a) (legal p b) (<= (next won) (true won) (true tock)) (<= (next won) (true tick) (does p a)) (<= terminal (true won))`,
	} {
		t.Run(name, func(t *testing.T) {
			rules := must(reasoner.Parse("odd.kif", []byte(text)))(t)
			for _, backend := range laneBackends() {
				expectPlayoutsAgree(t, compile(t, rules, backend), compile(t, rules, prover), false, 2)
			}
		})
	}
}

func TestInitThatReadsLegalStartsRight(t *testing.T) {
	rules := must(reasoner.Parse("init.kif", []byte(shortGame+"(<= (init (may ?m)) (legal p ?m)) (<= (init stuck) (not (legal p go)))")))(t)
	game := compile(t, rules, "")
	if got := fmt.Sprint(game.Facts(game.Initial())); got != "[(may go) a]" {
		t.Errorf("%s starts with %s", game.Backend(), got)
	}
}
