package cli

import (
	"context"
	"fmt"
	"runtime/debug"

	"throng/cmd/throng/internal/bench"
	"throng/internal/host"
	"throng/player"
)

// searchSpeed is the JSON of bench --search.
type searchSpeed struct {
	Game                 string  `json:"game"`
	Backend              string  `json:"backend"`
	Threads              int     `json:"threads"`
	Leaves               int64   `json:"leaves"`
	Playouts             int64   `json:"playouts"`
	Seconds              float64 `json:"seconds"`
	CPUSeconds           float64 `json:"cpu_seconds"`
	LeavesPerSecond      float64 `json:"leaves_per_second"`
	PlayoutsPerSecond    float64 `json:"playouts_per_second"`
	LeavesPerCPUSecond   float64 `json:"leaves_per_cpu_second"`
	PlayoutsPerCPUSecond float64 `json:"playouts_per_cpu_second"`
	// Proven says that the search ended early, with nothing left to find.
	Proven bool `json:"proven"`
	// These are 0 where the game has no net, or is proven without one.
	GuidedLeavesPerSecond    float64 `json:"guided_leaves_per_second"`
	TrainingSamplesPerSecond float64 `json:"training_samples_per_second"`
}

// benchSearch goes on past a game that fails, and then fails.
func (a *app) benchSearch(ctx context.Context, args []string, options bench.Options) error {
	names, err := expandFolders(args)
	if err != nil {
		return err
	}
	rows := [][]string{{"game", "backend", "leaves/s", "playouts/s", "leaves/CPU-s", "playouts/CPU-s", "guided leaves/s", "training samples/s", ""}}
	var failure error
	for _, name := range names {
		s, err := a.measureSearch(ctx, name, options)
		if ctx.Err() != nil {
			failure = ctx.Err()
			break
		}
		var line any = s
		if err != nil {
			failure, line = errReported, bench.Failure{Game: name, Error: err.Error()}
			a.complain(err)
		} else {
			rows = append(rows, s.row())
		}
		if a.json {
			if err := a.printJSON(line); err != nil {
				return err
			}
		}
	}
	if len(rows) > 1 {
		a.printTable("llrrrrrrl", rows)
	}
	return failure
}

func (s searchSpeed) row() []string {
	row := []string{s.Game, s.Backend}
	for _, rate := range []float64{s.LeavesPerSecond, s.PlayoutsPerSecond, s.LeavesPerCPUSecond, s.PlayoutsPerCPUSecond, s.GuidedLeavesPerSecond, s.TrainingSamplesPerSecond} {
		row = append(row, grouped(int64(rate)))
	}
	if s.Proven {
		row = append(row, fmt.Sprintf("proven in %.3f s", s.Seconds))
	}
	return row
}

func (a *app) measureSearch(ctx context.Context, name string, options bench.Options) (searchSpeed, error) {
	game, err := a.compileGame(ctx, name)
	if err != nil {
		return searchSpeed{}, err
	}
	defer game.Close()
	// A first search of one leaf compiles what playouts need, which is not to be timed.
	tree := player.Options{Threads: options.Threads, Memory: memorySetting.get(a), Seed: options.Seed, Evaluator: "playouts", NoSolver: true}
	first, start := tree, &position{game: game, state: game.Initial()}
	first.Nodes = 1
	if _, err := a.analyze(ctx, start, first, 0); err != nil {
		return searchSpeed{}, fmt.Errorf("%s: %w", name, err)
	}
	debug.FreeOSMemory() // or collecting what compiling left would be charged to the search

	before := host.CPUTime()
	v, err := a.analyze(ctx, start, tree, options.Duration)
	if err != nil {
		return searchSpeed{}, fmt.Errorf("%s: %w", name, err)
	}
	cpu := (host.CPUTime() - before).Seconds()
	var guided player.Analysis
	if tree.Evaluator = "net"; !v.Proven {
		if guided, err = a.analyze(ctx, start, tree, options.Duration); err != nil {
			return searchSpeed{}, fmt.Errorf("%s: %w", name, err)
		} else if guided.Method != tree.Evaluator {
			guided = player.Analysis{}
		}
	}
	per := func(count int64, seconds float64) float64 { return float64(count) / max(seconds, 1e-6) }
	return searchSpeed{
		Game: name, Backend: game.Backend(), Threads: options.Threads, Proven: v.Proven,
		Leaves: v.Leaves, Playouts: v.Playouts, Seconds: v.Seconds, CPUSeconds: cpu,
		LeavesPerSecond: per(v.Leaves, v.Seconds), PlayoutsPerSecond: per(v.Playouts, v.Seconds),
		LeavesPerCPUSecond: per(v.Leaves, cpu), PlayoutsPerCPUSecond: per(v.Playouts, cpu),
		GuidedLeavesPerSecond: per(guided.Leaves, guided.Seconds), TrainingSamplesPerSecond: per(guided.TrainingSteps, guided.TrainingSeconds),
	}, nil
}
