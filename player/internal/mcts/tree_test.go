package mcts

import (
	"context"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"reflect"
	"slices"
	"sync/atomic"
	"testing"

	"throng/internal/engine"
	"throng/internal/serial"
	"throng/internal/term"
	"throng/player/internal/solver"
	"throng/reasoner"
)

const sheets = "../../../reasoner/testdata/"

// checkBounds compares all that the tree has proven with the solver's table.
func checkBounds(t *testing.T, tree *Tree) {
	t.Helper()
	solution, err := solver.New(tree.engine, solver.Options{}).Solve(t.Context(), tree.rootState)
	if err != nil {
		t.Fatal(err)
	}
	if !solution.Opposed() && solution.Simultaneous() {
		return // the solver picks one equilibrium
	}
	for n := range tree.nodes {
		if n.mover == ended || tree.isAfterChoice(n) {
			continue
		}
		value, ok := solution.Value(n.state())
		if !ok {
			t.Fatalf("play cannot reach %v", tree.engine.Facts(n.state()))
		}
		for role := range tree.roles {
			floor, ceiling := n.seats()[role].getBounds()
			if solution.Simultaneous() || tree.chance >= 0 {
				value.Low[role], value.High[role] = value.High[role], value.Low[role] // the tree may know more
			}
			if int(floor) > value.Low[role] || int(ceiling) < value.High[role] {
				t.Fatalf("role %d has bounds %d to %d, but is worth %v, in %v", role, floor, ceiling, value, tree.engine.Facts(n.state()))
			}
		}
	}
}

func TestProofsAgreeWithTheSolver(t *testing.T) {
	files, _ := filepath.Glob(sheets + "valid/*.kif")
	if len(files) == 0 {
		t.Fatal("no sheets")
	}
	for _, game := range append(files, "tictactoe") {
		for threads, backend := range map[int]string{1: "prover", 3: ""} {
			t.Run(fmt.Sprint(filepath.Base(game), "/", threads), func(t *testing.T) {
				tree := New(compile(t, game, backend), Options{Threads: threads})
				search(t, tree, 100_000)
				checkBounds(t, tree)
				simultaneous := false
				for n := range tree.nodes {
					simultaneous = simultaneous || n.mover == mixed
				}
				if !tree.Solved() && !simultaneous {
					t.Error("the root is not solved")
				}
			})
		}
	}
}

func TestProofSurvivesRecycling(t *testing.T) {
	tree := New(compile(t, "tictactoe", "portable"), Options{Threads: 1})
	tree.budget = 16 * chunkBytes // room to keep a fraction of the game
	for range 100 {
		search(t, tree, 2000)
		tree.collect()
	}
	checkBounds(t, tree)
	if s := tree.Verdict(0); !s.Proven || s.Values[0] != 50 {
		t.Errorf("got %+v, want a proven draw", s)
	}
}

func TestTreeKeepsToItsMemory(t *testing.T) {
	const memory = 2 * minMemory
	for _, game := range []string{"nineboard", "lightcycles"} {
		tree := New(compile(t, game, ""), Options{Threads: 2, Memory: memory})
		search(t, tree, 250_000)
		held := 4 * len(tree.table)
		for _, chunk := range tree.arena.chunks {
			held += 8 * len(chunk)
		}
		if s := tree.Verdict(0); held > memory*5/4 || s.Leaves < 250_000 {
			t.Errorf("%s: the tree holds %d bytes after %d leaves", game, held, s.Leaves)
		}
	}
}

func TestSearchRepeatsExactly(t *testing.T) {
	for _, game := range []string{"connectfour", "lightcycles", "trio"} {
		e := compile(t, game, "")
		run := func(seed uint64) any {
			tree := New(e, Options{Threads: 1, Seed: seed, Memory: 1})
			search(t, tree, 50_000)
			s := tree.Snapshot(-1)
			s.Seconds = 0
			return s
		}
		if first := run(1); !reflect.DeepEqual(first, run(1)) || reflect.DeepEqual(first, run(2)) {
			t.Errorf("%s: the seed does not decide the search", game)
		}
	}
}

func TestTreeIsReused(t *testing.T) {
	e := compile(t, "connectfour", "")
	tree := New(e, Options{Threads: 1})
	search(t, tree, 50_000)
	best := tree.Verdict(-1).Moves[0]
	tree.SetRoot(after(t, e, best.Move))
	if len(tree.Verdict(-1).Moves) != 0 {
		t.Error("the old position's moves are still shown")
	}
	search(t, tree, 1)
	var visits int64
	for _, c := range tree.Verdict(-1).Moves {
		visits += c.Visits
	}
	if visits < best.Visits*9/10 {
		t.Errorf("%d of %d visits were kept", visits, best.Visits)
	}
}

// matrixGame returns a game of one simultaneous move, whose goals add up to 100.
func matrixGame(goals [][]int) string {
	rules := `(role a) (role b) (init start) (<= terminal (true (chose a ?x)))
		(<= (legal ?r ?x) (role ?r) (move ?x)) (<= (next (chose ?r ?x)) (does ?r ?x))`
	for x, row := range goals {
		rules += fmt.Sprintf("(move %d)", x)
		for y, goal := range row {
			chosen := fmt.Sprintf("(true (chose a %d)) (true (chose b %d))", x, y)
			rules += fmt.Sprintf("(<= (goal a %d) %s) (<= (goal b %d) %[2]s)", goal, chosen, 100-goal)
		}
	}
	return rules
}

func TestSimultaneousMovesFindTheEquilibrium(t *testing.T) {
	for name, c := range map[string]struct {
		goals [][]int
		want  []float64
	}{
		"rock, paper, scissors": {[][]int{{50, 0, 100}, {100, 50, 0}, {0, 100, 50}}, []float64{1. / 3, 1. / 3, 1. / 3}},
		"biased":                {[][]int{{50, 25, 100}, {75, 50, 45}, {0, 55, 50}}, []float64{1. / 16, 10. / 16, 5. / 16}},
		"with a useless move":   {[][]int{{50, 0, 100, 60}, {100, 50, 0, 60}, {0, 100, 50, 60}, {40, 40, 40, 50}}, []float64{1. / 3, 1. / 3, 1. / 3, 0}},
		"saddle point":          {[][]int{{50, 30}, {70, 50}}, []float64{0, 1}},
	} {
		// Regret matching alone must come near too. It is all there is until every joint move is proven.
		for proofs, tolerance := range map[bool]float64{true: 0.002, false: 0.06} {
			if !proofs && name == "saddle point" {
				continue
			}
			tree := New(compile(t, matrixGame(c.goals), "portable"), Options{Threads: 1})
			if !proofs {
				tree.total.Store(uneven)
			}
			search(t, tree, 300_000)
			for role := range 2 {
				s := tree.Verdict(role)
				if !s.Mixed || s.Proven != proofs {
					t.Errorf("%s: %+v", name, s)
				}
				for _, m := range s.Moves {
					if want := c.want[m.Move[0]-'0']; math.Abs(m.Probability-want) > tolerance {
						t.Errorf("%s: role %d plays %s with probability %.3f, want %.3f", name, role, m.Move, m.Probability, want)
					}
				}
			}
		}
	}
}

// graph returns a game in which roles a and b walk a graph. Each line of the
// rules given is (arc FROM MOVER TO) or (end AT A'S-GOAL B'S-GOAL).
func graph(rules string) string {
	return rules + `(role a) (role b) (init (at start))
		(<= (legal ?r (go ?y)) (true (at ?x)) (arc ?x ?r ?y))
		(<= (legal ?r wait) (true (at ?x)) (role ?r) (arc ?x ?mover ?y) (distinct ?r ?mover))
		(<= (next (at ?y)) (does ?r (go ?y)))
		(<= terminal (true (at ?x)) (end ?x ?a ?b))
		(<= (goal a ?a) (true (at ?x)) (end ?x ?a ?b))
		(<= (goal b ?b) (true (at ?x)) (end ?x ?a ?b))`
}

func TestChoiceAmongProofs(t *testing.T) {
	const paths = `(arc start a short) (arc short b over)
		(arc start a long) (arc long b longer) (arc longer a longest) (arc longest b over)`
	for name, c := range map[string]struct {
		rules    string
		want     term.Term
		value    float64
		distance int
	}{
		"fastest win":     {paths + "(arc start a over) (end over 100 0)", "(go over)", 100, 1},
		"longest defence": {paths + "(end over 0 100)", "(go long)", 0, 4},
		"own goal, not the lead": {`(arc start a lead) (end lead 60 0) (arc start a trust)
			(arc trust b share) (end share 80 90) (arc trust b spite) (end spite 0 50)`, "(go trust)", 80, 2},
		"a way out of a cycle": {`(arc start a round) (arc round b start) (arc round b over) (end over 100 0)
			(arc start a out) (arc out b over) (arc out b nearly) (arc nearly a over)`, "(go out)", 100, 3},
	} {
		tree := New(compile(t, graph(c.rules), ""), Options{Threads: 1})
		search(t, tree, 10_000)
		s := tree.Snapshot(0)
		if best := s.Moves[0]; best.Move != c.want || !best.Proven || best.Value != c.value || best.Distance != c.distance || len(s.Line) != c.distance {
			t.Errorf("%s: got %+v", name, s)
		}
	}
}

func TestBrokenGamesAreSearched(t *testing.T) {
	for file, want := range map[string]engine.Fault{
		"no_goal": engine.NoGoal, "no_legal_move": engine.NoLegalMove, "goal_out_of_range": engine.BadGoal, "never_ends": engine.CutOff,
	} {
		tree := New(compile(t, sheets+"invalid/"+file+".kif", ""), Options{Threads: 1})
		search(t, tree, 500)
		if tree.Faults()&want == 0 || len(tree.Verdict(0).Moves) == 0 {
			t.Errorf("%s: faults %b, verdict %+v", file, tree.Faults(), tree.Verdict(0))
		}
	}
}

// hooked is an engine whose batches call a function before they play out.
type hooked struct {
	engine.Engine
	hook func()
}

type hookedBatch struct {
	engine.Batch
	hook func()
}

func (e hooked) NewBatch(seed uint64) engine.Batch {
	return hookedBatch{e.Engine.NewBatch(seed), e.hook}
}

func (b hookedBatch) Playout(run engine.Run) engine.Tally {
	b.hook()
	return b.Batch.Playout(run)
}

func TestSearchGoesOnAfterAPanic(t *testing.T) {
	var calls atomic.Int32
	tree := New(hooked{compile(t, "connectfour", ""), func() {
		if calls.Add(1) == 20 {
			panic("planted")
		}
	}}, Options{Threads: 3})
	if p, ok := errors.AsType[serial.Panic](tree.Search(t.Context(), 0)); !ok || p.Stack == "" {
		t.Fatalf("got %v, want the panic", p)
	}
	search(t, tree, 5000)
	if got := len(tree.Verdict(0).Moves); got != 7 {
		t.Errorf("got %d moves, want 7", got)
	}
}

func TestCancelledSearchLeavesTheTreeInOrder(t *testing.T) {
	for _, backend := range slices.Compact([]string{reasoner.Backends()[0], "prover"}) {
		ctx, cancel := context.WithCancel(t.Context())
		var calls atomic.Int32
		tree := New(hooked{compile(t, "connectfour", backend), func() {
			if calls.Add(1) == 20 {
				cancel()
			}
		}}, Options{Threads: 2})
		if err := tree.Search(ctx, 0); err != nil {
			t.Fatal(err)
		}
		search(t, tree, 1)
	}
}

func TestAFavouriteThatHasBeenRefutedIsNotPlayed(t *testing.T) {
	p := averaging{&worker{spread: []float32{0.5}}}
	edges := []edge{{visits: 12_000, mean: 0.55}, {visits: 20_000, mean: 0.45}, {visits: 2000, mean: 0.4}, {visits: 300, mean: 0.9}}
	merit := p.rank(0, edges)
	for i := 1; i < len(edges); i++ {
		if merit(&edges[i]) >= merit(&edges[i-1]) {
			t.Errorf("%+v comes before %+v", edges[i], edges[i-1])
		}
	}
}
