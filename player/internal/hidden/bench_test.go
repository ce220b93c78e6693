package hidden

import (
	"flag"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"throng/internal/engine"
	"throng/internal/serial"
	"throng/internal/term"
	"throng/internal/testkit/enginetest"
	"throng/internal/testkit/testenv"
)

var (
	startClock = flag.Duration("start-clock", 10*time.Second, "the benchmarks' start clock")
	playClock  = flag.Duration("play-clock", time.Second, "the benchmarks' play clock")
	oneStart   = flag.Bool("one-start", false, "let each role's matches of a game share one start clock, to save time")
)

// entrant starts our side of a benchmark's matches.
type entrant struct {
	engine  engine.Engine
	random  *rand.Rand
	started map[int]*Thinker
}

func newEntrant(b testing.TB, sheet string) *entrant {
	return &entrant{enginetest.Load(b, sheet, ""), rand.New(rand.NewPCG(1, 2)), map[int]*Thinker{}}
}

func (e *entrant) start(b testing.TB, role int) *Thinker {
	if e.started[role] == nil || !*oneStart {
		ctx, cancel := within(b, *startClock)
		defer cancel()
		e.started[role] = newThinker(b, e.engine, role, Options{Seed: e.random.Uint64()})
		think(b, ctx, e.started[role])
	}
	return fork(b, e.started[role])
}

func (e *entrant) seat(b testing.TB, role int) contestant {
	thinker := e.start(b, role)
	if !*oneStart || thinker.equilibrium != nil {
		return seat(b, thinker, *playClock, e.random)
	}
	// What one match learnt would help the next, so the time for learning is given up.
	return func(last *Observation) term.Term {
		ctx, cancel := within(b, *playClock)
		defer cancel()
		if observe(b, ctx, thinker, last); len(thinker.safe) > 1 {
			searching, cancel := serial.Share(ctx, 1-laterLearning)
			defer cancel()
			if err := thinker.search(searching, 0); searching.Err() == nil {
				b.Fatal(err)
			}
		}
		return drawMove(thinker.Snapshot(), e.random)
	}
}

// report gives the mean of some results, and the radius of its 95% interval.
func report(b *testing.B, name string, results []float64) {
	n, mean, variance := float64(len(results)), 0.0, 0.0
	for _, r := range results {
		mean += r / n
	}
	for _, r := range results {
		variance += (r - mean) * (r - mean) / max(n-1, 1)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(mean, name)
	b.ReportMetric(1.96*math.Sqrt(variance/n), name+"±")
}

// BenchmarkBestResponse plays a match in each role for each iteration, and also gives the exact expectations.
func BenchmarkBestResponse(b *testing.B) {
	for _, name := range slices.Sorted(maps.Keys(cases)) {
		b.Run(name, func(b *testing.B) {
			ours := newEntrant(b, caseSheet(name))
			roles := engine.Players(ours.engine)
			responses, exact, goals := make([]*response, len(roles)), make([]float64, len(roles)), make([][]float64, len(roles))
			for i, role := range roles {
				responses[i], exact[i] = respond(b, ours.start(b, role))
			}
			for b.Loop() {
				for i, role := range roles {
					contestants := make([]contestant, len(ours.engine.Roles()))
					if contestants[role] = ours.seat(b, role); len(roles) == 2 {
						contestants[roles[1-i]] = responses[i].contestant()
					}
					goals[i] = append(goals[i], float64(referee(b, ours.engine, contestants, ours.random, nil)[role]))
				}
			}
			for i, role := range roles {
				report(b, string(ours.engine.Roles()[role]), goals[i])
				b.ReportMetric(exact[i], string(ours.engine.Roles()[role])+"-exact")
			}
		})
	}
}

func BenchmarkNumberGuessing(b *testing.B) {
	ours := newEntrant(b, testenv.Shared(b, "corpus/gdl2/numberGuessing.kif"))
	var goals []float64
	for b.Loop() {
		goals = append(goals, float64(referee(b, ours.engine, []contestant{ours.seat(b, 0), nil}, ours.random, nil)[0]))
	}
	report(b, "goal", goals)
}

// BenchmarkBaseline plays a match in each role for each iteration. The score counts a higher goal as 100 and an equal one as 50.
func BenchmarkBaseline(b *testing.B) {
	for _, game := range []string{"kriegTTT_4x4", "kriegTTT_5x5", "latentTTT", "transit", "bankerAndThief"} {
		b.Run(game, func(b *testing.B) {
			ours := newEntrant(b, testenv.Shared(b, "corpus/gdl2/"+game+".kif"))
			roles := engine.Players(ours.engine)
			var scores, leads []float64
			for b.Loop() {
				score, lead := 0.0, 0.0
				for i, role := range roles {
					other, contestants := roles[1-i], make([]contestant, len(ours.engine.Roles()))
					contestants[role], contestants[other] = ours.seat(b, role), separateSamples(b, ours.engine, other, ours.random)
					goals := referee(b, ours.engine, contestants, ours.random, nil)
					score += 25 * float64(1+min(max(goals[role]-goals[other], -1), 1))
					lead += float64(goals[role]-goals[other]) / 2
				}
				scores, leads = append(scores, score), append(leads, lead)
			}
			report(b, "score", scores)
			report(b, "lead", leads)
		})
	}
}
