package mcts

import (
	"fmt"
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"throng/internal/engine"
	"throng/internal/term"
	"throng/player/internal/evaluator"
)

// randomGame returns a game of turns on a graph without cycles, whose goals often tie, and the
// expected goals at its start if each player takes its best move and among equals the worst for the rest.
func randomGame(random *rand.Rand, roles []string, opposed bool) (string, []float64) {
	const places, ends = 24, 7
	var rules strings.Builder
	for _, role := range roles {
		fmt.Fprintf(&rules, "(role %s)", role)
	}
	rules.WriteString(`(init (at 0)) (<= (next (at ?y)) (does ?r (go ?y ?n)))
		(<= (legal ?r (go ?y ?n)) (true (at ?x)) (arc ?x ?r ?y ?n))
		(<= (legal ?r wait) (true (at ?x)) (role ?r) (arc ?x ?mover ?y ?n) (distinct ?r ?mover))
		(<= terminal (true (at ?x)) (pays ?x ?r ?g)) (<= (goal ?r ?g) (true (at ?x)) (pays ?x ?r ?g))`)
	values := make([][]float64, places)
	for at := places - 1; at >= 0; at-- {
		values[at] = make([]float64, len(roles))
		if at >= places-ends {
			for role, name := range roles {
				if goal := 50 * random.IntN(3); name != "random" {
					if opposed && role == len(roles)-1 {
						goal = 100 - int(values[at][role-1])
					}
					values[at][role] = float64(goal)
					fmt.Fprintf(&rules, "(pays %d %s %d)", at, name, goal)
				}
			}
			continue
		}
		mover, moves := random.IntN(len(roles)), 2+random.IntN(2)
		for n := range moves {
			to := at + 1 + random.IntN(min(8, places-at-1))
			fmt.Fprintf(&rules, "(arc %d %s %d %d)", at, roles[mover], to, n)
			gain, others := values[to][mover]-values[at][mover], 0.0
			for role := range roles {
				if others += values[to][role] - values[at][role]; roles[mover] == "random" {
					values[at][role] += values[to][role] / float64(moves)
				}
			}
			if roles[mover] != "random" && (n == 0 || gain > 1e-9 || gain > -1e-9 && others < 0) {
				copy(values[at], values[to])
			}
		}
	}
	return rules.String(), values[0]
}

func TestBoundsOfManyRolesAgreeWithTheSolver(t *testing.T) {
	for seed := range uint64(60) {
		roles := []string{"a", "b", "c", "d"}[:3+seed%2]
		rules, _ := randomGame(rand.New(rand.NewPCG(seed, 0)), roles, false)
		tree := New(compile(t, rules, []string{"prover", "portable"}[seed/2%2]), Options{Threads: 1, Seed: seed})
		for i := 0; i < 200 && !tree.Solved(); i++ {
			search(t, tree, 10)
			checkBounds(t, tree)
		}
		if !tree.Solved() {
			t.Errorf("seed %d is not solved", seed)
		}
	}
}

// In half of its turns, each of two opposed players leaves the move to a teammate.
func TestTeamsAreProvenToGetWhatTwoPlayersWould(t *testing.T) {
	for seed := range uint64(40) {
		rules, want := randomGame(rand.New(rand.NewPCG(seed, 2)), []string{"a", "b"}, true)
		rules = regexp.MustCompile(`\(arc \d*[13579] [ab]`).ReplaceAllString(rules, "${0}2")
		e := compile(t, rules+"(role b2) (role a2) (<= (pays ?x a2 ?g) (pays ?x a ?g)) (<= (pays ?x b2 ?g) (pays ?x b ?g))", "portable")
		tree := New(e, Options{Threads: 1, Seed: seed})
		if seed%4 == 0 {
			tree.SetEvaluator(learnt(t, e, 1000))
		}
		search(t, tree, 100_000)
		checkBounds(t, tree)
		if s := tree.Verdict(0); !s.Proven || !slices.Equal(s.Values, []float64{want[0], want[1], want[1], want[0]}) {
			t.Errorf("seed %d: got %+v, want %v proven", seed, s, want)
		}
	}
}

func TestTeammatesWhoMoveAtOnceAreNotProvenToAgree(t *testing.T) {
	e := compile(t, `(role a) (role b) (role c) (side left) (side right) (legal c wait)
		(<= (legal a ?s) (side ?s)) (<= (legal b ?s) (side ?s)) (<= (next over) (does c wait)) (<= terminal (true over))
		(<= (next met) (does a ?s) (does b ?s)) (ours a) (ours b)
		(<= (goal ?r 100) (ours ?r) (true met)) (<= (goal ?r 0) (ours ?r) (not (true met)))
		(<= (goal c 0) (true met)) (<= (goal c 100) (not (true met)))`, "portable")
	for _, leaves := range []evaluator.Evaluator{playouts, learnt(t, e, 1000)} {
		tree := New(e, Options{Threads: 1, Evaluator: leaves})
		search(t, tree, 1000)
		if s := tree.Verdict(0); tree.teams == nil || s.Proven || s.Moves[0].Floor != 0 {
			t.Errorf("the teams are %v, and the verdict %+v", tree.teams, s)
		}
	}
}

func TestExpectedGoalsAreExact(t *testing.T) {
	for seed := range uint64(60) {
		roles := [][]string{{"a", "random"}, {"random", "a", "b"}, {"a", "random", "b"}, {"a", "b"}}[seed%4]
		rules, want := randomGame(rand.New(rand.NewPCG(seed, 1)), roles, seed%4 == 1)
		e := compile(t, rules, "portable")
		tree := New(e, Options{Threads: 1 + int(seed/4%2), Seed: seed})
		if seed%8 == 1 {
			tree.SetEvaluator(learnt(t, e, 1000))
		}
		search(t, tree, 1_000_000)
		checkBounds(t, tree)
		for role, value := range want {
			if s := tree.Verdict(role); !s.Proven || math.Abs(s.Values[role]-value) > 0.01 {
				t.Errorf("seed %d: got %+v, want %v proven", seed, s, want)
			}
		}
	}
}

// Each bet wins on some faces of a die.
func TestANetLearnsWhatChanceWillDo(t *testing.T) {
	e := compile(t, `(role a) (role random) (role b) (init choosing) (succ 0 1) (succ 1 2) (succ 2 3) (succ 3 4)
		(<= (legal a (bet ?n)) (true choosing) (succ ?m ?n)) (<= (legal a wait) (not (true choosing))) (legal b wait)
		(<= (legal random wait) (true choosing)) (<= (legal random (roll ?n)) (not (true choosing)) (succ ?m ?n))
		(<= (next (bet ?n)) (does a (bet ?n))) (<= (next over) (does random (roll ?n)))
		(<= (next won) (true (bet ?n)) (does random (roll ?m)) (wins ?n ?m))
		(wins 1 1) (wins 2 1) (wins 2 2) (wins 2 3) (wins 3 4) (wins 3 1) (wins 4 4)
		(<= terminal (true over))
		(<= (goal a 100) (true won)) (<= (goal a 0) (not (true won))) (<= (goal b 0) (true won)) (<= (goal b 100) (not (true won)))`, "portable")
	net := learnt(t, e, 600_000)
	batch, leaves := e.NewBatch(0), new(evaluator.Leaves)
	for bet, want := range map[term.Term]float64{"(bet 1)": 0.25, "(bet 2)": 0.75, "(bet 3)": 0.5} {
		batch.Load([]engine.State{after(t, e, bet)})
		leaves.Reset(batch)
		leaves.Add(0, 1)
		leaves.ReadStates(net.Traits().Read)
		net.NewFunc()(leaves)
		if got := leaves.Values; math.Abs(float64(got[0])-want) > 0.1 || got[1] != 0 || got[2] != 1-got[0] {
			t.Errorf("%s is valued at %v, want %g", bet, got, want)
		}
	}
}

func TestAPlayerThatMovesBesideChanceDoesNotMix(t *testing.T) {
	rules := strings.ReplaceAll(matrixGame([][]int{{100, 0, 50}, {60, 60, 60}, {0, 100, 70}}), " b", " random")
	tree := New(compile(t, rules, "portable"), Options{Threads: 1})
	search(t, tree, 3000)
	if best := tree.Verdict(0).Moves[0]; best.Move != "1" || best.Probability != 1 || tree.Verdict(1).Moves[0].Probability != 1.0/3 {
		t.Errorf("got %+v and %+v", tree.Verdict(0), tree.Verdict(1))
	}
}

func TestAPlayerThatIsAheadHurriesAlsoWhereItsFloorIsLow(t *testing.T) {
	// Once c can win, its other move is not searched, and so nothing proves that b gets 60.
	e := compile(t, `(role a) (role b) (role c) (init (at start))
		(way start b quick last) (way start b slow late) (way late a on last) (way last c win won) (way last c dawdle open)
		(way open c left lost) (way open c right full)
		(<= (moves ?r) (true (at ?p)) (way ?p ?r ?m ?q)) (<= (legal ?r ?m) (true (at ?p)) (way ?p ?r ?m ?q))
		(<= (legal ?r wait) (role ?r) (not (moves ?r))) (<= (next (at ?q)) (true (at ?p)) (does ?r ?m) (way ?p ?r ?m ?q))
		(pays won 60 100) (pays lost 0 0) (pays full 100 0) (<= terminal (true (at ?p)) (pays ?p ?b ?c)) (goal a 0)
		(<= (goal b ?b) (true (at ?p)) (pays ?p ?b ?c)) (<= (goal c ?c) (true (at ?p)) (pays ?p ?b ?c))`, "portable")
	tree := New(e, Options{Threads: 1})
	search(t, tree, 1000)
	if best := tree.Verdict(1).Moves[0]; best.Move != "quick" || best.Value != 60 || best.Floor != 0 {
		t.Errorf("got %+v", best)
	}
}
