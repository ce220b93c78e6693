package reasoner_test

import (
	"fmt"
	"math/rand/v2"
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

// randomPieces returns a game on a ring. Pieces leap by their own distances, and a queen by those of two others.
// Pawns take only one way, and are crowned. In some games nothing is taken.
func randomPieces(random *rand.Rand) string {
	const squares = 20
	var text strings.Builder
	text.WriteString(successors(30) + `(role w) (role b) (other w b) (other b w) (init (control w)) (init (t 0))
		(<= (next (t ?b)) (true (t ?a)) (succ ?a ?b)) (<= terminal (true (t 30)))
		(<= (next (control ?q)) (true (control ?p)) (other ?p ?q)) (<= (legal ?q noop) (true (control ?p)) (other ?p ?q))
		(<= (own ?p ?x) (true (at ?x ?p ?kind))) (<= (taken ?x) (own ?p ?x))
		(<= (leap queen ?x ?y) (or (leap rook ?x ?y) (leap bishop ?x ?y)))
		(<= (legal ?p (go ?kind ?x ?y)) (true (control ?p)) (true (at ?x ?p ?kind)) (leap ?kind ?x ?y) (open ?p ?y))
		(<= (legal ?p (go pawn ?x ?y)) (true (control ?p)) (true (at ?x ?p pawn)) (leap taking ?x ?y) (other ?p ?q) (own ?q ?y) takes)
		(<= (open ?p ?y) (role ?p) (succ ?y ?z) (not (own ?p ?y)) takes) (<= (open ?p ?y) (role ?p) (succ ?y ?z) (not (taken ?y)))
		(<= (touched ?x) (or (does ?p (go ?kind ?x ?y)) (does ?p (go ?kind ?y ?x))))
		(<= (next (at ?x ?p ?kind)) (true (at ?x ?p ?kind)) (not (touched ?x)))
		(<= (next (at ?y ?p ?kind)) (does ?p (go ?kind ?x ?y)) (or (distinct ?kind pawn) (distinct ?y 0)))
		(<= (next (at 0 ?p queen)) (does ?p (go pawn ?x 0)))
		(<= (alive ?p) (true (at ?x ?p king))) (<= terminal (role ?p) (not (alive ?p)))
		(<= (goal ?p 100) (other ?p ?q) (not (alive ?q))) (<= (goal ?p 0) (other ?p ?q) (alive ?q))`)
	if random.IntN(3) > 0 {
		text.WriteString(" takes")
	}
	places := random.Perm(squares)
	for i, kind := range []string{"king", "queen", "rook", "bishop", "knight", "pawn", "taking"} {
		for _, distance := range random.Perm(squares - 1)[:[]int{2, 0, 5, 5, 3, 1, 1}[i]] {
			for x := range squares {
				fmt.Fprintf(&text, " (leap %s %d %d)", kind, x, (x+1+distance)%squares)
			}
		}
		if kind != "taking" {
			fmt.Fprintf(&text, " (init (at %d w %s)) (init (at %d b %s))", places[2*i], kind, places[2*i+1], kind)
		}
	}
	return text.String()
}

func TestPlayoutsOfRandomPiecesAgreeWithTheProver(t *testing.T) {
	for seed := range uint64(6) {
		rules := parseText(t, "pieces", randomPieces(rand.New(rand.NewPCG(seed, 0))))
		fast, slow := compile(t, rules, laneBackends()[int(seed)%len(laneBackends())]), compile(t, rules, prover)
		expectPlayoutsAgree(t, fast, slow, seed%2 == 0 && engine.Of(fast).PrepareDecisive(t.Context()), 3)
		expectFirstMovesUniform(t, fast)
	}
}
