package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"throng/cmd/throng/internal/spell"
	"throng/cmd/throng/internal/tournament/entrant"
	"throng/player"
	"throng/reasoner"
)

// analysis is the JSON of analyze.
type analysis struct {
	Game    string `json:"game"`
	Backend string `json:"backend"`
	Method  string `json:"method"`
	// Knowledge says that the game was recognised in the folder of knowledge.
	Knowledge bool      `json:"knowledge"`
	Roles     []string  `json:"roles"`
	Value     []float64 `json:"value"`
	Proven    bool      `json:"proven"`
	// Moves has a list for each role, best first.
	Moves [][]analyzedMove `json:"moves"`
	Line  [][]string       `json:"line"`
	// Played is the joint move that a record goes on with.
	Played   []string `json:"played,omitempty"`
	Leaves   int64    `json:"leaves"`
	Playouts int64    `json:"playouts"`
	Seconds  float64  `json:"seconds"`
	// Belief is given in a game with hidden information.
	Belief *analyzedBelief `json:"belief,omitempty"`
}

type analyzedMove struct {
	Move     string  `json:"move"`
	Searched bool    `json:"searched"`
	Visits   int64   `json:"visits"`
	Value    float64 `json:"value"`
	Low      int     `json:"low"`
	High     int     `json:"high"`
	Proven   bool    `json:"proven"`
	// Steps is null unless the end is known.
	Steps       *int    `json:"steps"`
	Probability float64 `json:"probability"`
}

func newAnalyzeCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "analyze GAME",
		Short: "Think about one position and show what each move is worth",
		Long: `Analyze thinks about a position as the player does in a match, and prints each
move's visits and value, whether it is proven, and the best line. GAME may also be
a match record, a .json file, whose position --step chooses. Where information
is hidden, it thinks as one role, and shows the states that this role may be in.`,
		Example: `  throng analyze connectfour --moves "(drop 4) (drop 4)" --seconds 10
  throng analyze match.json --step 12 --player mcts:learn=false`,
	}
	opening := movesFlag(cmd)
	duration := secondsKind.flag(cmd, "seconds", "3", "time to think")
	nodes := between(1, math.MaxInt32).flag(cmd, "nodes", "", "search this many leaves instead; repeatable with --seed and --threads 1")
	step := between(0, math.MaxInt32).flag(cmd, "step", "0", "of a record, the position after this many joint moves")
	sheet := textKind.flag(cmd, "game", "", "the `GAME` of a record that holds no rules")
	role := textKind.flag(cmd, "role", "", "where information is hidden, think as this `role` (default: the first with a choice)")
	who := kind[entrant.Entrant]{"spec", parseSearcher}.flag(cmd, "player", entrant.MCTS, "think as this player, such as mcts:learn=false")
	seed := cmd.Flags().Uint64("seed", 0, "seed of the search (default: a new one)")
	addCompileFlags(cmd)
	threadsSetting.flag(cmd)
	knowledgeSetting.flag(cmd)

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		ctx, flags := cmd.Context(), cmd.Flags()
		var rules *reasoner.Rules
		var played []reasoner.Term
		var view *viewpoint
		var err error
		switch {
		case strings.HasSuffix(strings.ToLower(args[0]), ".json") && !strings.Contains(args[0], "://"):
			rules, played, view, err = openRecordAt(ctx, args[0], *sheet, *step, opening)
		case flags.Changed("step") || flags.Changed("game"):
			err = usagef("--step and --game need a match record, a .json file")
		default:
			rules, err = a.loadRules(ctx, args[0])
		}
		if err != nil {
			return err
		}
		game, err := a.compileFor(ctx, rules, cmp.Or(who.Backend, a.backend()))
		if err != nil {
			return err
		}
		defer game.Close()
		at, err := opening.play(ctx, game, args)
		if err == nil && view == nil {
			view, err = viewpointAt(ctx, at, *role)
		}
		if err != nil {
			return err
		}

		if !flags.Changed("seed") {
			*seed = rand.Uint64()
		}
		o := who.Options
		o.Threads, o.Memory = cmp.Or(o.Threads, threadsSetting.get(a)), cmp.Or(o.Memory, memorySetting.get(a))
		o.Nodes, o.Seed, o.Log = cmp.Or(o.Nodes, *nodes), cmp.Or(o.Seed, *seed), a.log
		o.Knowledge = who.KnowledgeOr(knowledgeSetting.get(a))
		if o.Nodes > 0 && !flags.Changed("seconds") {
			*duration = 0
		}
		found, err := a.analyzeAs(ctx, at, view, o, *duration)
		if err != nil {
			return err
		}
		report := newAnalysis(rules, found)
		if view != nil {
			report.Belief, found.Line = newAnalyzedBelief(rules, view.role, found.Belief), nil
		}
		if played != nil {
			report.Played = spell.All(rules, played)
		}
		if a.json {
			return a.printJSON(report)
		}
		a.printAnalysis(report, found.Mixed, at.formatLine(found.Line))
		return nil
	}
	return cmd
}

func parseSearcher(spec string) (entrant.Entrant, error) {
	e, err := entrant.Parse(spec)
	if err == nil && e.Kind != entrant.MCTS {
		err = errors.New("want mcts, with any settings")
	}
	return e, err
}

// analyze thinks for a time, or if that is 0 until the nodes are spent. Being interrupted ends it early, and is no error.
func (a *app) analyze(ctx context.Context, at *position, o player.Options, duration time.Duration) (player.Analysis, error) {
	return a.analyzeAs(ctx, at, nil, o, duration)
}

// analyzeAs is analyze from one role's viewpoint, unless that is nil.
func (a *app) analyzeAs(ctx context.Context, at *position, view *viewpoint, o player.Options, duration time.Duration) (player.Analysis, error) {
	analyzer, err := player.NewAnalyzer(at.game, o)
	if err != nil {
		return player.Analysis{}, err
	}
	if duration > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, duration)
		defer cancel()
	}
	defer a.showTimer("thinking on %s", at.game.Backend())()
	if view != nil {
		return analyzer.AnalyzeHidden(ctx, view.role, view.seen, nil)
	}
	return analyzer.Analyze(ctx, at.state, nil)
}

// openRecordAt puts a record's first moves before those of the opening. If the
// opening has no others, it also returns the joint move that came next. A record
// that holds only what one role saw gives that viewpoint instead.
func openRecordAt(ctx context.Context, path, sheet string, step int, o *opening) (rules *reasoner.Rules, next []reasoner.Term, view *viewpoint, err error) {
	history, err := readHistory(ctx, path, sheet)
	if err != nil {
		return nil, nil, nil, err
	}
	if history.Rules == nil {
		return nil, nil, nil, fmt.Errorf("%s holds no rules; name them with --game", path)
	}
	last := len(history.Steps) - 1
	if step > last {
		return nil, nil, nil, usagef("--step is %d, but %s has only %d steps", step, path, last)
	}
	if history.Partial {
		role := slices.IndexFunc(history.Steps[last].Moves, func(move reasoner.Term) bool { return move != "" })
		if role < 0 || step == last && history.Stopped || len(o.texts) > 0 {
			return nil, nil, nil, usagef("%s holds only what one role saw, so it needs a --step before its end, and no --moves", path)
		}
		return history.Rules, nil, newViewpoint(role, history.Steps[1:step+1]), nil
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
	return history.Rules, next, nil, nil
}

func newAnalysis(rules *reasoner.Rules, found player.Analysis) analysis {
	report := analysis{
		Game: rules.Name(), Backend: found.Backend, Method: found.Method, Knowledge: found.Knowledge, Roles: spell.All(rules, rules.Roles()),
		Value: found.Values, Proven: found.Proven, Line: formatJoints(rules, found.Line),
		Leaves: found.Leaves, Playouts: found.Playouts, Seconds: found.Seconds,
	}
	for _, candidates := range found.Moves {
		moves := []analyzedMove{}
		for _, c := range candidates {
			m := analyzedMove{rules.Format(c.Move), c.Searched, c.Visits, c.Value, c.Floor, c.Ceiling, c.Proven, nil, c.Probability}
			if c.Distance > 0 {
				m.Steps = &c.Distance
			}
			moves = append(moves, m)
		}
		report.Moves = append(report.Moves, moves)
	}
	return report
}
