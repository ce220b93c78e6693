package reasoner_test

import (
	"strings"
	"testing"

	"throng/internal/engine"
	"throng/internal/term"
)

// Two kinds of piece hop among twelve squares, and their moves to one square are counted as one.
func TestPlayoutsMayRelyOnOnePieceInASquare(t *testing.T) {
	rules := parseText(t, "hops", successors(12)+`(role p) (goal p 0) (init (t 0)) (init (at 0 frog)) (init (at 5 hare)) (init (at 6 frog))
		(<= (next (t ?b)) (true (t ?a)) (succ ?a ?b)) (<= terminal (true (t 12)))
		(<= (taken ?x) (true (at ?x ?kind)))
		(<= (legal p (hop ?kind ?from ?to)) (true (at ?from ?kind)) (succ ?to ?any) (not (taken ?to)))
		(<= (next (at ?to ?kind)) (does p (hop ?kind ?from ?to)))
		(<= (left ?from) (does p (hop ?kind ?from ?to))) (<= (next (at ?x ?kind)) (true (at ?x ?kind)) (not (left ?x)))`)
	for _, backend := range laneBackends() {
		fast := compile(t, rules, backend)
		expectPlayoutsAgree(t, fast, compile(t, rules, prover), false, 3)
		expectFirstMovesUniform(t, fast)
		_, err := engine.Of(fast).State([]term.Term{"(at 3 frog)", "(at 3 hare)", "(t 0)"})
		if err == nil || !strings.Contains(err.Error(), "(at 3 frog) and (at 3 hare)") {
			t.Errorf("%s: two pieces in a square gave %v", backend, err)
		}
	}
}
