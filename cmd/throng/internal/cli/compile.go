package cli

import (
	"cmp"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"throng/internal/engine"
	"throng/reasoner"
)

type compileResult struct {
	Backend      string         `json:"backend"`
	Stages       []compileStage `json:"stages"`
	Facts        int            `json:"facts"`
	Moves        []int          `json:"moves"`
	Percepts     []int          `json:"percepts,omitempty"`
	Gates        int            `json:"gates"`
	Phases       int            `json:"phases"`
	Instructions int            `json:"instructions_per_step"`
	CodeBytes    int            `json:"code_bytes"`
	Seconds      float64        `json:"compile_seconds"`
}

type compileStage struct {
	Name    string  `json:"name"`
	Size    int     `json:"size"`
	Unit    string  `json:"unit"`
	Seconds float64 `json:"seconds"`
}

func newCompileCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "compile GAME",
		Short:   "Show each stage on the way from rules to machine code",
		Example: "  throng compile reversi\n  throng compile tictactoe --dump dot | dot -Tsvg > tictactoe.svg",
		Args:    arguments("GAME"),
	}
	addCompileFlags(cmd)
	dump := cmd.Flags().String("dump", "", "write a stage instead: `ground` rules, the propnet as dot, or the code as asm")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		switch {
		case *dump != "" && *dump != "ground" && *dump != "dot" && *dump != "asm":
			return usagef("--dump: want ground, dot or asm, not %q", *dump)
		case *dump != "" && a.json:
			return usagef("--dump writes text, so it cannot go with --json")
		case a.backend() == "prover":
			return usagef("the prover compiles nothing: choose another --backend")
		}
		start := time.Now()
		rules, err := a.loadRules(cmd.Context(), args[0])
		if err != nil {
			return err
		}
		read := engine.Stage{Name: "read", Size: len(rules.Text()), Unit: "bytes", Time: time.Since(start)}
		// Naming the back end makes a game that cannot be compiled an error that says why.
		game, err := a.compileFor(cmd.Context(), rules, cmp.Or(a.backend(), reasoner.Backends()[0]))
		if err != nil {
			return err
		}
		defer game.Close()
		e := engine.Of(game)
		// A game whose moves are compiled part by part has only the circuit of its parts.
		if joined, ok := e.(interface{ Parts() engine.Engine }); ok && *dump != "" {
			e = joined.Parts()
		}
		switch *dump {
		case "ground":
			return e.(engine.Compiled).WriteGround(cmd.Context(), a.out)
		case "dot":
			return e.Network().WriteDot(a.out)
		case "asm":
			return e.(engine.Compiled).WriteCode(a.out)
		}
		return a.printCompiled(describeCompiled(e, read))
	}
	return cmd
}

func describeCompiled(e engine.Engine, read engine.Stage) compileResult {
	report := e.Report()
	result := compileResult{
		Backend: e.Backend(), Facts: e.FactCount(), Gates: report.Gates,
		Phases: report.Phases, Instructions: report.Instructions, CodeBytes: report.CodeBytes,
	}
	if net := e.Network(); net != nil {
		result.Facts = len(net.Facts)
	}
	for role := range e.Roles() {
		result.Moves = append(result.Moves, e.MoveCount(role))
		if e.Hidden() {
			result.Percepts = append(result.Percepts, e.PerceptCount(role))
		}
	}
	for _, stage := range append([]engine.Stage{read}, report.Stages...) {
		result.Stages = append(result.Stages, compileStage{stage.Name, stage.Size, stage.Unit, stage.Time.Seconds()})
		result.Seconds += stage.Time.Seconds()
	}
	return result
}

func (a *app) printCompiled(result compileResult) error {
	if a.json {
		return a.printJSON(result)
	}
	milliseconds := func(seconds float64) string { return fmt.Sprintf("%.1f", 1000*seconds) }
	rows := [][]string{{"stage", "size", "", "ms"}}
	for _, stage := range result.Stages {
		rows = append(rows, []string{stage.Name, grouped(stage.Size), stage.Unit, milliseconds(stage.Seconds)})
	}
	a.printTable("lrlr", append(rows, []string{"total", "", "", milliseconds(result.Seconds)}))
	a.printf("\nback end: %s\nfacts: %s\nmoves by role: %v\n", result.Backend, grouped(result.Facts), result.Moves)
	if result.Percepts != nil {
		a.printf("percepts by role: %v\n", result.Percepts)
	}
	a.printf("phases: %d\ninstructions a step: %s\nbytes of code: %s\n", result.Phases, grouped(result.Instructions), grouped(result.CodeBytes))
	return nil
}
