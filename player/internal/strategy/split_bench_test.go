package strategy

import (
	"cmp"
	"context"
	"flag"
	"io"
	"math"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/sirupsen/logrus"

	"throng/internal/engine"
	"throng/internal/testkit/compound"
	"throng/internal/testkit/enginetest"
	"throng/internal/testkit/testenv"
)

var (
	splitGames = flag.String("split.games", "chinook,connect-tuple-sum", "public games, or names that package compound takes")
	startClock = flag.Duration("split.start", 4*time.Second, "each player's time before the first move")
	playClock  = flag.Duration("split.play", 100*time.Millisecond, "each player's time for a move")
)

// BenchmarkSplitAgainstWhole plays a match for each iteration, in each seat in turn. The
// players think one after the other on one thread. A higher goal scores 1, and an equal one a half.
func BenchmarkSplitAgainstWhole(b *testing.B) {
	for game := range strings.SplitSeq(*splitGames, ",") {
		b.Run(game, func(b *testing.B) {
			var e engine.Engine
			if strings.Contains(game, "-") {
				e = enginetest.Compile(b, compound.Sheet(b, game), "")
			} else {
				e = enginetest.Load(b, filepath.Join(testenv.Shared(b, "corpus/ggp"), game+".kif"), "")
			}
			var matches, points float64
			for seat := 0; b.Loop(); seat = 1 - seat {
				goals := playSplitMatch(b, e, seat)
				matches, points = matches+1, points+float64(cmp.Compare(goals[seat], goals[1-seat])+1)/2
			}
			// Wilson's 95% interval.
			const z = 1.96
			centre, margin := points+z*z/2, z*math.Sqrt(points*(matches-points)/matches+z*z/4)
			b.ReportMetric(100*points/matches, "%")
			b.ReportMetric(100*(centre-margin)/(matches+z*z), "%-low")
			b.ReportMetric(100*(centre+margin)/(matches+z*z), "%-high")
		})
	}
}

func playSplitMatch(b *testing.B, e engine.Engine, seat int) (goals [2]int) {
	var thinkers [2]Thinker
	for role := range thinkers {
		o := Options{Roles: []int{role}, Threads: 1, Memory: 512 << 20, Seed: rand.Uint64(), Log: &logrus.Logger{Out: io.Discard}}
		if thinkers[role] = newGameThinker(e, e.Initial(), o); role == seat {
			thinkers[role] = New(e, e.Initial(), o)
		}
	}
	think := func(thinker Thinker, clock time.Duration) {
		ctx, cancel := context.WithTimeout(b.Context(), clock)
		defer cancel()
		if _, err := thinker.Think(ctx, false); err != nil {
			b.Error(err)
		}
	}
	for _, thinker := range thinkers {
		think(thinker, *startClock)
	}
	batch := e.NewBatch(0)
	for batch.Load([]engine.State{e.Initial()}); !batch.Terminal(0); {
		var joint []engine.Move
		for role, thinker := range thinkers {
			legal := batch.Legal(0, role, nil)
			move := legal[rand.N(len(legal))]
			if len(legal) > 1 {
				think(thinker, *playClock)
			}
			if s := thinker.Snapshot(role, false); len(s.Moves) > 0 {
				move, _ = e.Move(role, s.Draw(rand.Float64()).Move)
			}
			joint = append(joint, move)
		}
		batch.Apply(joint)
		for _, thinker := range thinkers {
			thinker.Advance(batch.State(0, nil), joint)
		}
	}
	return [2]int{batch.Goal(0, 0), batch.Goal(0, 1)}
}
