package reasoner_test

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"throng/games"
	"throng/internal/engine"
	"throng/internal/host"
	"throng/reasoner"
)

// eachBatch runs a test on every back end, with all lanes at the start.
func eachBatch(t *testing.T, rules *reasoner.Rules, test func(*testing.T, *reasoner.Game, *reasoner.Batch)) {
	for _, backend := range reasoner.Backends() {
		t.Run(rules.Name()+"/"+backend, func(t *testing.T) {
			game := compile(t, rules, backend)
			test(t, game, startBatch(t, game))
		})
	}
}

func startBatch(t testing.TB, game *reasoner.Game) *reasoner.Batch {
	batch := must(game.NewBatch(1))(t)
	must(0, batch.Load(t.Context(), slices.Repeat([]reasoner.State{game.Initial()}, batch.Lanes())...))(t)
	return batch
}

func parseText(t *testing.T, name, text string) *reasoner.Rules {
	return must(reasoner.Parse(name, []byte(text)))(t)
}

// termsOf returns the terms of some numbers, sorted, and checks the way back.
func termsOf[N reasoner.Move | reasoner.Percept | reasoner.Fact](t *testing.T, numbering *reasoner.Numbering[N], numbers []N) (terms []reasoner.Term) {
	t.Helper()
	for _, number := range numbers {
		term := must(numbering.Term(number))(t)
		if back := must(numbering.Number(term))(t); back != number || !slices.IsSorted(numbers) {
			t.Fatalf("%d, of %v, stands for %s, whose number is %d", number, numbers, term, back)
		}
		terms = append(terms, term)
	}
	return slices.Sorted(slices.Values(terms))
}

// peeks ends at different steps, has a fact that always holds, and shows a percept even without a move.
const peeks = `(role p) (role random) (init (at 0)) (init lit) (<= (next lit) (true lit))
	(step 0 1) (step 1 2) (step 2 3) (legal p wait) (legal random stop) (legal random go)
	(<= (next (at ?y)) (true (at ?x)) (step ?x ?y) (does random go)) (<= (next (stopped ?x)) (true (at ?x)) (does random stop))
	(<= (sees p ?m) (does random ?m)) (<= (sees p light) (true lit))
	(<= terminal (true (stopped ?x))) (<= terminal (true (at 3)))
	(<= (goal p 100) (true (at 3))) (<= (goal p 20) (not (true (at 3))))`

// Every lane plays a random game, and now and then sits out, beside the prover's Game.
func TestBatchAgreesWithTheProver(t *testing.T) {
	for rules, lanes := range map[*reasoner.Rules]int{
		must(games.Load(t.Context(), "tictactoe"))(t): 20, parseText(t, "peeks", peeks): 300, parseText(t, "orders", orders("")): 3,
	} {
		reference, roles := compile(t, rules, "prover"), len(rules.Roles())
		eachBatch(t, rules, func(t *testing.T, game *reasoner.Game, batch *reasoner.Batch) {
			ctx, random := t.Context(), rand.New(rand.NewPCG(1, 2))
			states := slices.Repeat([]reasoner.State{reference.Initial()}, min(lanes, batch.Lanes()))
			must(0, batch.Load(ctx, slices.Repeat([]reasoner.State{game.Initial()}, len(states))...))(t)
			seen := slices.Repeat([][][]reasoner.Term{make([][]reasoner.Term, roles)}, len(states))
			keys := map[reasoner.Key]reasoner.State{}
			for running := true; running; {
				running = false
				var moves []reasoner.Move
				means := must(batch.Playouts(2, nil))(t)
				for lane, state := range states {
					facts, over := reference.Facts(state), must(reference.Terminal(ctx, state))(t)
					own, key := must(batch.State(lane))(t), must(batch.Key(lane))(t)
					if earlier, met := keys[key]; met && !earlier.Equal(own) || key != must(game.State(facts))(t).Key() {
						t.Fatalf("%v has the wrong key", facts)
					}
					keys[key] = own
					if !slices.Equal(game.Facts(own), facts) || must(batch.Terminal(lane))(t) != over ||
						!slices.Equal(termsOf(t, game.FactNumbers(), must(batch.Facts(lane, nil))(t)), facts) {
						t.Fatalf("lane %d holds %v, want %v", lane, game.Facts(own), facts)
					}
					var joint []reasoner.Term
					sitsOut := over || random.IntN(5) == 0
					for role, goal := range must(reference.Goals(ctx, state))(t) {
						numbers, legal := must(game.MoveNumbers(role))(t), must(batch.Legal(lane, role, nil))(t)
						percepts := termsOf(t, must(game.PerceptNumbers(role))(t), must(batch.Percepts(lane, role, nil))(t))
						if !slices.Equal(termsOf(t, numbers, legal), must(reference.Legal(ctx, state, role))(t)) ||
							!slices.Equal(percepts, seen[lane][role]) || must(batch.Goal(lane, role))(t) != goal ||
							over && means[lane*roles+role] != float64(goal) {
							t.Fatalf("lane %d is wrong about role %d in %v", lane, role, facts)
						}
						if moves = append(moves, reasoner.NoMove); !sitsOut {
							moves[len(moves)-1] = legal[random.IntN(len(legal))]
							joint = append(joint, must(numbers.Term(moves[len(moves)-1]))(t))
						}
					}
					if running, seen[lane] = running || !over, make([][]reasoner.Term, roles); !sitsOut {
						seen[lane], states[lane] = must(reference.Percepts(ctx, state, joint))(t), must(reference.Next(ctx, state, joint))(t)
					}
				}
				must(0, batch.Apply(moves))(t)
			}
		})
	}
}

func TestBatchPlayoutsGiveEachLaneItsMean(t *testing.T) {
	eachBatch(t, parseText(t, "peeks", peeks), func(t *testing.T, game *reasoner.Game, batch *reasoner.Batch) {
		late := must(game.State([]reasoner.Term{"(at 2)", "lit"}))(t)
		states, want := []reasoner.State{late, game.Initial()}[:min(batch.Lanes(), 2)], []float64{60, 0, 30, 0}
		must(0, batch.Load(t.Context(), states...))(t)
		means := must(batch.Playouts(10_000, nil))(t)
		if !slices.EqualFunc(means, want[:2*len(states)], func(a, b float64) bool { return math.Abs(a-b) < 2 }) {
			t.Errorf("the means are %v, want about %v", means, want)
		}
	})
}

func errorOf[T any](_ T, err error) error { return err }

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("got the error %v, want %q", err, text)
	}
}

func TestMisuseOfABatchIsAnErrorAndChangesNothing(t *testing.T) {
	rules := parseText(t, "coins", coins)
	eachBatch(t, rules, func(t *testing.T, game *reasoner.Game, batch *reasoner.Batch) {
		ctx, start := t.Context(), game.Initial()
		ann, bob := must(game.MoveNumbers(0))(t), must(game.MoveNumbers(1))(t)
		take, annWaits, bobWaits := must(ann.Number("(take 2)"))(t), must(ann.Number("wait"))(t), must(bob.Number("wait"))(t)
		wantError(t, errorOf(must(game.NewBatch(0))(t).Terminal(0)), "lane 0 is not in use")
		must(0, batch.Load(ctx))(t)
		must(0, errors.Join(batch.Apply(nil), errorOf(batch.Playouts(3, nil)), batch.Load(ctx, start)))(t)

		wantError(t, batch.Load(ctx, compile(t, rules, "prover").Initial()), "lane 0: the state does not belong")
		wantError(t, batch.Load(ctx, reasoner.State{}), "does not belong")
		wantError(t, batch.Load(ctx, slices.Repeat([]reasoner.State{start}, batch.Lanes()+1)...), "has room for")
		wantError(t, batch.Apply([]reasoner.Move{take}), "cannot apply 1 moves")
		wantError(t, batch.Apply([]reasoner.Move{annWaits, bobWaits}), "lane 0: wait is not a legal move for Ann")
		for _, bad := range []int{-1, -2, 99, math.MaxInt32, math.MinInt32} {
			wantError(t, batch.Apply([]reasoner.Move{take, reasoner.Move(bad)}), "is not a legal move for Bob")
			wantError(t, errorOf(batch.Legal(bad, 0, nil)), "is not in use")
			wantError(t, errorOf(batch.Goal(0, bad)), "there is no role")
			wantError(t, errorOf(game.PerceptNumbers(bad)), "there is no role")
			wantError(t, errorOf(ann.Term(reasoner.Move(bad))), "no move of Ann has the number")
			wantError(t, errorOf(game.FactNumbers().Term(reasoner.Fact(bad))), "no fact has the number")
		}
		wantError(t, errorOf(ann.Number("(take")), "is no move of Ann")
		wantError(t, errorOf(batch.State(1)), "lane 1 is not in use")
		wantError(t, errorOf(batch.Playouts(0, nil)), "cannot play 0")
		wantError(t, errorOf(batch.Playouts(math.MaxInt32, nil)), "cannot play")
		if !must(batch.State(0))(t).Equal(start) {
			t.Error("a refused call changed the state")
		}

		must(0, batch.Apply([]reasoner.Move{take, bobWaits}))(t)
		wantError(t, batch.Apply([]reasoner.Move{annWaits, bobWaits}), "lane 0: the game is over")
		game.Close()
		wantError(t, batch.Load(ctx, start), "closed")
		wantError(t, batch.Apply(nil), "closed")
		wantError(t, errorOf(batch.Playouts(1, nil)), "closed")
		wantError(t, errorOf(batch.Goal(0, 0)), "closed")
		wantError(t, errorOf(game.NewBatch(0)), "closed")
	})
}

func TestABatchFailsFromTheEndOfItsContextToTheNextLoad(t *testing.T) {
	eachBatch(t, must(games.Load(t.Context(), "connectfour"))(t), func(t *testing.T, game *reasoner.Game, batch *reasoner.Batch) {
		ctx, cancel := context.WithCancel(t.Context())
		must(0, batch.Load(ctx, game.Initial()))(t)
		time.AfterFunc(5*time.Millisecond, cancel)
		for _, err := range []error{errorOf(batch.Playouts(10_000_000, nil)), errorOf(batch.Terminal(0)), batch.Load(ctx, game.Initial())} {
			if !errors.Is(err, context.Canceled) {
				t.Errorf("got %v", err)
			}
		}
		must(0, errors.Join(batch.Load(t.Context(), game.Initial()), errorOf(batch.Playouts(1, nil))))(t)
	})
}

func TestClosingAGameStopsItsRunningBatches(t *testing.T) {
	eachBatch(t, parseText(t, "coins", coins), func(t *testing.T, game *reasoner.Game, first *reasoner.Batch) {
		var running sync.WaitGroup
		played := make(chan bool)
		for _, batch := range []*reasoner.Batch{first, startBatch(t, game)} {
			running.Go(func() {
				_, err := batch.Playouts(100, nil)
				for played <- true; err == nil; {
					_, err = batch.Playouts(100, nil)
				}
				wantError(t, err, "closed")
			})
			<-played
		}
		game.Close()
		running.Wait()
	})
}

func TestABatchNeverOverflowsSilently(t *testing.T) {
	rules := parseText(t, "counter", "role(r) init(control(r)) init(step(0)) legal(go) goal(r,100)\n"+
		"go :: step(N) & plus(N,1,M) ==> ~step(N) & step(M)\nterminal :- step(never)")
	eachBatch(t, rules, func(t *testing.T, game *reasoner.Game, batch *reasoner.Batch) {
		err := batch.Load(t.Context(), game.Initial())
		for step := 0; step < 1000 && err == nil; step++ {
			err = batch.Apply(must(batch.Legal(0, 0, nil))(t))
		}
		wantError(t, err, "has gone out of range")
		wantError(t, errorOf(batch.Goal(0, 0)), "has gone out of range")
	})
}

func TestABatchAllocatesNothingInALoop(t *testing.T) {
	eachBatch(t, parseText(t, "peeks", peeks), func(t *testing.T, game *reasoner.Game, batch *reasoner.Batch) {
		ctx, states := t.Context(), slices.Repeat([]reasoner.State{game.Initial()}, batch.Lanes())
		var moves, legal []reasoner.Move
		var percepts []reasoner.Percept
		var facts []reasoner.Fact
		var means []float64
		if count := testing.AllocsPerRun(20, func() {
			must(0, batch.Load(ctx, states...))(t)
			moves = moves[:0]
			for i := range 2 * len(states) {
				legal = must(batch.Legal(i/2, i%2, legal[:0]))(t)
				moves = append(moves, legal[0])
			}
			must(0, batch.Apply(moves))(t)
			means = must(batch.Playouts(3, means[:0]))(t)
			for lane := range states {
				percepts, facts = must(batch.Percepts(lane, 0, percepts[:0]))(t), must(batch.Facts(lane, facts[:0]))(t)
				_, _, _ = must(batch.Terminal(lane))(t), must(batch.Goal(lane, 0))(t), must(batch.Key(lane))(t)
			}
		}); count != 0 {
			t.Errorf("%v allocations a round", count)
		}
	})
}

// BenchmarkBatchPlayouts takes turns with what throng bench runs, and reports
// the API's playouts for each second of CPU time as a share of that.
func BenchmarkBatchPlayouts(b *testing.B) {
	for _, name := range []string{"tictactoe", "connectfour", "breakthrough", "hex"} {
		b.Run(name, func(b *testing.B) {
			const count = 1000
			game := compile(b, must(games.Load(b.Context(), name))(b), "")
			batch, bench := startBatch(b, game), engine.Of(game).NewBatch(1)
			bench.Load(slices.Repeat([]engine.State{engine.StateOf(game.Initial())}, bench.Lanes()))
			var ours, theirs time.Duration
			var means []float64
			var sampled int64
			for b.Loop() {
				began, start := time.Now(), host.CPUTime()
				means = must(batch.Playouts(count, means[:0]))(b)
				middle := host.CPUTime()
				sampled += bench.Sample(time.Since(began)).Playouts
				ours, theirs = ours+middle-start, theirs+host.CPUTime()-middle
			}
			b.ReportMetric(float64(b.N*count*batch.Lanes())/ours.Seconds()/(float64(sampled)/theirs.Seconds()), "of-bench")
		})
	}
}
