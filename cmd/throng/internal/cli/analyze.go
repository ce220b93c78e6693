package cli

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"throng/internal/engine"
	"throng/internal/insight"
	"throng/internal/mcts"
	"throng/internal/puzzle"
	"throng/reasoner"
)

// analysis is the JSON of analyze.
type analysis struct {
	Game    string    `json:"game"`
	Backend string    `json:"backend"`
	Roles   []string  `json:"roles"`
	Value   []float64 `json:"value"`
	Proven  bool      `json:"proven"`
	// Moves has a list for each role, best first.
	Moves [][]analyzedMove `json:"moves"`
	Line  [][]string       `json:"line"`
	// Played is the joint move that a record goes on with.
	Played   []string `json:"played,omitempty"`
	Leaves   int64    `json:"leaves"`
	Playouts int64    `json:"playouts"`
	Seconds  float64  `json:"seconds"`
}

type analyzedMove struct {
	Move   string  `json:"move"`
	Visits int64   `json:"visits"`
	Value  float64 `json:"value"`
	Low    int     `json:"low"`
	High   int     `json:"high"`
	Proven bool    `json:"proven"`
	// Steps is null unless the end is known.
	Steps       *int    `json:"steps"`
	Probability float64 `json:"probability"`
}

func newAnalyzeCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "analyze GAME",
		Short: "Search one position and show what each move is worth",
		Long: `Analyze searches a position, and prints each move's visits and value, whether it
is proven, and the best line. GAME may also be a match record, a .json file, whose
position --step chooses.`,
		Example: `  throng analyze connectfour --moves "(drop 4) (drop 4)" --seconds 10
  throng analyze match.json --step 12`,
	}
	opening := movesFlag(cmd)
	duration := secondsKind.flag(cmd, "seconds", "3", "time to search")
	nodes := between(1, math.MaxInt32).flag(cmd, "nodes", "", "search this many leaves instead; repeatable with --seed and --threads 1")
	step := between(0, math.MaxInt32).flag(cmd, "step", "0", "of a record, the position after this many joint moves")
	sheet := textKind.flag(cmd, "game", "", "the `GAME` of a record that holds no rules")
	seed := cmd.Flags().Uint64("seed", 0, "seed of the search (default: a new one)")
	addCompileFlags(cmd)
	threadsSetting.flag(cmd)

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		ctx, flags := cmd.Context(), cmd.Flags()
		var rules *reasoner.Rules
		var played []reasoner.Term
		var err error
		switch {
		case strings.HasSuffix(strings.ToLower(args[0]), ".json") && !strings.Contains(args[0], "://"):
			rules, played, err = openRecordAt(ctx, args[0], *sheet, *step, opening)
		case flags.Changed("step") || flags.Changed("game"):
			err = usagef("--step and --game need a match record, a .json file")
		default:
			rules, err = a.loadRules(ctx, args[0])
		}
		if err != nil {
			return err
		}
		game, err := a.compileRules(ctx, rules)
		if err != nil {
			return err
		}
		defer game.Close()
		root, _, err := opening.play(ctx, game, args)
		if err != nil {
			return err
		}

		options := mcts.Options{Threads: threadsSetting.get(a), Memory: memorySetting.get(a), Seed: *seed}
		if !flags.Changed("seed") {
			options.Seed = rand.Uint64()
		}
		if *nodes > 0 && !flags.Changed("seconds") {
			*duration = longestSeconds * time.Second
		}
		stop := a.showTimer("searching on %s", game.Backend())
		views, err := searchPosition(ctx, engine.Of(game), root, options, *duration, *nodes)
		stop()
		if err != nil {
			return err
		}
		report, line := newAnalysis(game, views)
		for _, move := range played {
			report.Played = append(report.Played, rules.Format(move))
		}
		if a.json {
			return a.printJSON(report)
		}
		a.printAnalysis(report, views[0].Mixed, formatLine(game, root, line))
		return nil
	}
	return cmd
}

// openRecordAt puts a record's first moves before those of the opening. If the
// opening has no others, it also returns the joint move that came next.
func openRecordAt(ctx context.Context, path, sheet string, step int, o *opening) (rules *reasoner.Rules, next []reasoner.Term, err error) {
	history, err := readHistory(ctx, path, sheet)
	if err != nil {
		return nil, nil, err
	}
	if history.Rules == nil {
		return nil, nil, fmt.Errorf("%s holds no rules; name them with --game", path)
	}
	last := len(history.Steps) - 1
	if step > last {
		return nil, nil, usagef("--step is %d, but %s has only %d steps", step, path, last)
	}
	if step < last && len(o.texts) == 0 {
		next = history.Steps[step+1].Moves
	}
	var before []string
	for _, s := range history.Steps[1 : step+1] {
		for _, move := range s.Moves {
			before = append(before, history.Rules.Format(move))
		}
	}
	o.texts = append(before, o.texts...)
	return history.Rules, next, nil
}

// searchPosition returns each role's view. Being interrupted ends the search early, and is no error.
func searchPosition(ctx context.Context, e engine.Engine, root engine.State, o mcts.Options, duration time.Duration, nodes int) ([]insight.Snapshot, error) {
	e.PrepareDecisive(ctx)
	ctx, cancel := context.WithTimeout(ctx, duration)
	defer cancel()
	var best puzzle.Line
	if len(e.Roles()) == 1 {
		// Averages say little about a puzzle's best line, so that has its own search.
		half, cancel := context.WithTimeout(ctx, duration/2)
		search := puzzle.New(e, root, puzzle.Options{Threads: o.Threads, Memory: o.Memory, Seed: o.Seed})
		search.Run(half, nodes)
		cancel()
		best = search.Best()
	}
	tree := mcts.New(e, o)
	tree.SetRoot(root)
	if err := tree.Search(ctx, nodes); err != nil {
		return nil, err
	}
	views := []insight.Snapshot{tree.Snapshot(0)}
	if views[0].Values == nil {
		return nil, fmt.Errorf("the search ended before it had seen the legal moves: %w", ctx.Err())
	}
	for role := 1; role < len(e.Roles()); role++ {
		views = append(views, tree.Verdict(role))
	}
	if len(best.Moves) > 0 && !views[0].Proven {
		promote(&views[0], e, best)
	}
	return views, nil
}

// promote puts a puzzle's best line first in the tree's view.
func promote(view *insight.Snapshot, e engine.Engine, best puzzle.Line) {
	view.Line = nil
	for _, move := range best.Moves {
		view.Line = append(view.Line, []reasoner.Term{e.Term(0, move)})
	}
	i := slices.IndexFunc(view.Moves, func(c insight.Candidate) bool { return c.Move == view.Line[0][0] })
	first := view.Moves[i]
	view.Moves[0].Probability, first.Probability = 0, 1
	first.Value, first.Floor = float64(best.Score), best.Score
	if best.Proven {
		first.Ceiling, first.Proven, first.Distance = best.Score, true, len(best.Moves)
	}
	view.Moves = slices.Insert(slices.Delete(view.Moves, i, i+1), 0, first)
	view.Values[0], view.Proven = first.Value, best.Proven
}

func newAnalysis(game *reasoner.Game, views []insight.Snapshot) (report analysis, line [][]engine.Move) {
	rules, first := game.Rules(), views[0]
	report = analysis{
		Game: rules.Name(), Backend: game.Backend(), Value: first.Values, Proven: first.Proven, Line: [][]string{},
		Leaves: first.Leaves, Playouts: first.Playouts, Seconds: first.Seconds,
	}
	for role, view := range views {
		moves := []analyzedMove{}
		for _, c := range view.Moves {
			m := analyzedMove{rules.Format(c.Move), c.Visits, c.Value, c.Floor, c.Ceiling, c.Proven, nil, c.Probability}
			if c.Distance > 0 {
				m.Steps = &c.Distance
			}
			moves = append(moves, m)
		}
		report.Roles, report.Moves = append(report.Roles, rules.Format(game.Roles()[role])), append(report.Moves, moves)
	}
	for _, terms := range first.Line {
		joint := make([]engine.Move, len(terms))
		for role, move := range terms {
			joint[role], _ = engine.Of(game).Move(role, move) // the engine named it
		}
		line, report.Line = append(line, joint), append(report.Line, formatJoint(game, joint))
	}
	return report, line
}
