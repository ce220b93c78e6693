package reasoner_test

import (
	"testing"

	"throng/internal/engine"
)

// Grounding lets the ship go wherever succ leads, though it may not leave the four squares.
func TestATokenHasFactsOnlyForThePlacesThatItReaches(t *testing.T) {
	rules := parseText(t, "ship", successors(20)+`(role p) (init (ship 0 0)) (legal p stay) (goal p 0)
		(<= (legal p east) (true (ship 0 ?y))) (<= (legal p north) (true (ship ?x 0))) (<= terminal (true (ship 1 1)))
		(<= (next (ship ?x ?y)) (does p stay) (true (ship ?x ?y)))
		(<= (next (ship ?u ?y)) (does p east) (true (ship ?x ?y)) (succ ?x ?u))
		(<= (next (ship ?x ?v)) (does p north) (true (ship ?x ?y)) (succ ?y ?v))`)
	fast := compile(t, rules, "portable")
	if facts := engine.Of(fast).FactCount(); facts != 4 {
		t.Errorf("there are %d facts", facts)
	}
	expectPlayoutsAgree(t, fast, compile(t, rules, prover), false, 20)
}
