package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"throng/cmd/throng/internal/bytesize"
	"throng/cmd/throng/internal/spell"
	"throng/internal/host"
	"throng/player"
	"throng/reasoner"
)

// solveReport is the JSON of solve.
type solveReport struct {
	Game    string   `json:"game"`
	Backend string   `json:"backend"`
	Roles   []string `json:"roles"`
	Solved  bool     `json:"solved"`
	Error   string   `json:"error,omitempty"`
	States  int      `json:"states"`
	*solveFindings
	*solveStrategy
	Plies   []solvePly `json:"plies"`
	Bytes   int64      `json:"bytes"`
	Seconds float64    `json:"seconds"`
}

// solveFindings is the part of a report that only a solved game has.
type solveFindings struct {
	Terminal int `json:"terminal"`
	solveValue
	// Exploitability is null unless the game has one player, or two that are opposed, and is solved exactly or by an equilibrium.
	Exploitability *float64      `json:"exploitability"`
	Assumptions    []string      `json:"assumptions"`
	Moves          [][]solveMove `json:"moves"`
	Line           [][]string    `json:"line"`
}

type solveValue struct {
	// Value is null if only bounds are known, and Steps where best play never ends.
	Value []float64 `json:"value"`
	Exact bool      `json:"exact"`
	Low   []int     `json:"low"`
	High  []int     `json:"high"`
	Steps *int      `json:"steps"`
}

type solveMove struct {
	Move string `json:"move"`
	solveValue
	Traps       int      `json:"traps"`
	Probability *float64 `json:"probability,omitempty"`
}

type solvePly struct {
	Positions int  `json:"positions"`
	Win       *int `json:"win,omitempty"`
	Loss      *int `json:"loss,omitempty"`
	Tie       *int `json:"tie,omitempty"`
}

func newSolveCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "solve GAME",
		Short: "Work out the value of every position of a small game",
		Long: `Solve finds every state that can be reached, and works back from the ends of the
game. It prints each role's value, each move's value, a best line and a table by
ply. Past its memory budget, it stops and says how far it got.

With chance, hidden information or moves that must be mixed, it gives the expected
goals and the strategy, for one player or for two whose goals have a constant sum.`,
		Example: "  throng solve tictactoe\n  throng solve tictactoe --moves \"(mark 2 2) (mark 1 2)\"",
	}
	opening := movesFlag(cmd)
	addCompileFlags(cmd)
	threadsSetting.flag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		ctx := cmd.Context()
		game, err := a.compileGame(ctx, args[0])
		if err != nil {
			return err
		}
		defer game.Close()
		at, err := opening.play(ctx, game, args)
		if err != nil {
			return err
		}
		rules, start := game.Rules(), time.Now()
		report := solveReport{Game: rules.Name(), Backend: game.Backend(), Roles: spell.All(rules, rules.Roles()), Plies: []solvePly{}}
		line, err := a.solve(ctx, &report, at)
		if report.Seconds = time.Since(start).Seconds(); errors.Is(err, player.ErrTooLarge) {
			return a.reportUnsolved(report)
		} else if err != nil {
			return err
		}
		if a.json {
			return a.printJSON(report)
		}
		a.printSolution(report, at.formatLine(line))
		return nil
	}
	return cmd
}

func (a *app) solveMemory() int64 { return cmp.Or(memorySetting.get(a), host.DefaultMemory()) }

// solve fills in the report, and returns a best line if there is one.
func (a *app) solve(ctx context.Context, report *solveReport, at *position) ([][]reasoner.Term, error) {
	rules := at.game.Rules()
	if rules.Hidden() {
		return nil, a.addEquilibrium(ctx, report, at, a.solveMemory())
	}
	solution, err := player.Solve(ctx, at.game, at.state, player.SolveOptions{
		Memory: a.solveMemory(), Threads: threadsSetting.get(a),
		Progress: func(p player.Progress) {
			report.States, report.Bytes, report.Plies = p.States, p.Bytes, report.Plies[:0]
			for _, positions := range p.Positions {
				report.Plies = append(report.Plies, solvePly{Positions: positions})
			}
			a.showSolving(p)
		},
	})
	if err != nil {
		return nil, err
	}
	outcome, _ := solution.At(at.state)
	report.fill(rules, solution, outcome, at.last())
	if _, chance := rules.Chance(); outcome.Exact() && !chance || len(seatedRoles(rules)) > 2 {
		if outcome.Exact() && (solution.Opposed || len(report.Roles) == 1) {
			report.Exploitability = new(0.0)
		}
		return outcome.Line, nil
	}
	err = a.addEquilibrium(ctx, report, at, a.solveMemory())
	if errors.Is(err, errors.ErrUnsupported) || errors.Is(err, player.ErrTooLarge) {
		report.Assumptions, err = append(report.Assumptions, fmt.Sprintf("There is no mixed strategy to show: %v.", err)), nil
	}
	return outcome.Line, err
}

func (a *app) showSolving(p player.Progress) {
	if p.Valued > 0 {
		a.progress("valued %s of %s states", grouped(p.Valued), grouped(p.States))
	} else {
		a.progress("ply %d: %s states in %s", len(p.Positions), grouped(p.States), bytesize.Format(p.Bytes))
	}
}

func (a *app) reportUnsolved(report solveReport) error {
	reached := ""
	if len(report.Plies) > 0 {
		reached = fmt.Sprintf(" after %s states, with all found up to ply %d", grouped(report.States), len(report.Plies)-1)
	}
	err := fmt.Errorf("not solved: the memory budget of %s ran out%s; raise --memory, or start later with --moves", bytesize.Format(a.solveMemory()), reached)
	report.Error = err.Error()
	if a.json {
		return cmp.Or(a.printJSON(report), err)
	}
	a.printPlies(report.Plies)
	return err
}

func (r *solveReport) fill(rules *reasoner.Rules, s *player.Solution, outcome player.Outcome, last []reasoner.Term) {
	r.Solved, r.States, r.Bytes, r.Plies = true, s.States, s.Bytes, nil
	r.solveFindings = &solveFindings{
		Terminal: s.Terminal, solveValue: newSolveValue(outcome.Value),
		Assumptions: append([]string{}, outcome.Assumptions...), Line: formatJoints(rules, outcome.Line),
	}
	for _, solved := range outcome.Moves {
		moves := []solveMove{}
		for _, m := range solved {
			moves = append(moves, solveMove{Move: rules.Format(m.Move), solveValue: newSolveValue(m.Value), Traps: m.Traps})
		}
		r.Moves = append(r.Moves, moves)
	}
	plies, counted := s.Plies(last)
	for _, ply := range plies {
		row := solvePly{Positions: ply.Positions}
		if counted {
			row.Win, row.Loss, row.Tie = &ply.Win, &ply.Loss, &ply.Tie
		}
		r.Plies = append(r.Plies, row)
	}
}

func newSolveValue(v player.Value) solveValue {
	value := solveValue{Exact: v.Exact(), Low: v.Low, High: v.High}
	for i := 0; i < len(v.Low) && value.Exact; i++ {
		value.Value = append(value.Value, float64(v.Low[i]))
	}
	if v.Steps >= 0 {
		value.Steps = &v.Steps
	}
	return value
}
