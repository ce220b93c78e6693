package reasoner_test

import (
	"fmt"
	"strings"
	"testing"

	"throng/internal/engine"
)

// race has a car on a track of 30 by 30, at up to 5 squares a step each way. A crash leaves it standing.
func race(crash string) string {
	var text strings.Builder
	for v := -5; v <= 5; v++ {
		fmt.Fprintf(&text, "(speed %d) (sum %[1]d -1 %d) (sum %[1]d 0 %[1]d) (sum %[1]d 1 %[3]d)", v, v-1, v+1)
		for x := range 30 {
			fmt.Fprintf(&text, "(moved %d %d %d)", x, v, x+v)
		}
	}
	const drive = `(does car (go ?a ?b)) (true (at ?x ?y)) (true (pace ?vx ?vy)) (sum ?vx ?a ?u) (sum ?vy ?b ?w) (speed ?u) (speed ?w)
		(moved ?x ?u ?tox) (moved ?y ?w ?toy) (track ?tox ?toy)`
	return text.String() + successors(12) + fmt.Sprintf(`(role car) (init (at 9 9)) (init (pace 0 0)) (init (t 0)) (goal car 0)
		(<= (next (t ?b)) (true (t ?a)) (succ ?a ?b)) (<= terminal (true (t 12)))
		(<= (legal car (go ?a ?b)) (sum 0 ?a ?a) (sum 0 ?b ?b))
		(<= (track ?x ?y) (moved ?x 0 ?x) (moved ?y 0 ?y) (not (succ ?x ?y)))
		(<= (next (at ?tox ?toy)) %[1]s) (<= (next (pace ?u ?w)) %[1]s) (<= drives %[1]s)
		(<= (next (at ?x ?y)) (true (at ?x ?y)) %s) (<= (next (pace 0 0)) (not drives))`, drive, crash)
}

func TestOneCarMovesAlongEachAxisApart(t *testing.T) {
	gates := func(crash string) int {
		rules := must(parseText(t, "race", race(crash)).Scramble(1))(t)
		fast := compile(t, rules, "portable")
		expectPlayoutsAgree(t, fast, compile(t, rules, prover), false, 2)
		return engine.Of(fast).Report().Gates
	}
	// The second car leaves copies of itself behind.
	if one, many := gates("(not drives)"), gates("(true (t 3))"); 4*one > many {
		t.Errorf("one car takes %d gates, and many take %d", one, many)
	}
}
