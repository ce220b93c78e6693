package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"throng/games"
	"throng/reasoner"
)

// checkResult is the JSON of check.
type checkResult struct {
	*reasoner.Report
	Errors   int `json:"errors"`
	Warnings int `json:"warnings"`
}

func newCheckCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check GAME",
		Short: "Find what is wrong with a rule sheet, and describe the game",
		Long: "Check reports every fault in a sheet's text, then plays the game to find faults of play:\n" +
			"in every state if there are few, and in random playouts otherwise.\n" +
			"It exits with 1 on an error, and with 0 on warnings alone.",
		Example: "  throng check tictactoe\n  throng check mygame.kif --seconds 30",
		Args:    arguments("GAME"),
	}
	var options reasoner.CheckOptions
	cmd.Flags().BoolVar(&options.TextOnly, "text-only", false, "do not play the game")
	cmd.Flags().Uint64Var(&options.Seed, "seed", 0, "seed of the playouts")
	seconds := secondsKind.flag(cmd, "seconds", "5", "longest time spent playing")
	backendSetting.flag(cmd)
	memorySetting.flag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		name, text, err := games.Read(cmd.Context(), args[0])
		if err != nil {
			return err
		}
		options.Duration, options.Backend, options.Memory = *seconds, a.backend(), memorySetting.get(a)
		stopTimer := a.showTimer("checking %s", name)
		report := reasoner.Check(cmd.Context(), name, text, options)
		stopTimer()
		result := checkResult{report, report.Count(reasoner.SeverityError), report.Count(reasoner.SeverityWarning)}
		a.printCheck(result)
		if a.json {
			err = a.printJSON(result)
		}
		if err == nil && (result.Errors > 0 || cmd.Context().Err() != nil) {
			return errReported
		}
		return err
	}
	return cmd
}

func (a *app) printCheck(result checkResult) {
	const indent = "    "
	for _, fault := range result.Faults {
		a.printf("%s:%v\n", safe(result.Name), fault)
		if excerpt := fault.Excerpt(); excerpt != "" {
			a.printf("%s%s\n", indent, strings.ReplaceAll(excerpt, "\n", "\n"+indent))
		}
		a.printMovesToFault(fault, indent)
	}
	if len(result.Faults) > 0 {
		a.printf("\n")
	}
	if result.Summary != nil {
		a.printTable("l", summaryRows(result.Summary))
		a.printf("\n")
	}
	a.printf("%s: %s, %s\n", safe(result.Name), counted(result.Errors, "error"), counted(result.Warnings, "warning"))
}

// printMovesToFault shows a whole game of ordinary length, and the start of a longer one.
func (a *app) printMovesToFault(fault reasoner.Fault, indent string) {
	const longest, start = 500, 10
	moves := fault.Moves
	if len(moves) > longest {
		moves = moves[:start]
	}
	if fault.Steps > 0 {
		a.printf("%sthe moves that reach it:\n", indent)
	}
	for i, joint := range moves {
		a.printf("%s%4d. %s\n", indent, i+1, safe(strings.Join(joint, "  ")))
	}
	if left := fault.Steps - len(moves); left > 0 {
		a.printf("%s      and %s more\n", indent, grouped(left))
	}
}

func summaryRows(s *reasoner.Summary) [][]string {
	perRole := func(value func(role int) string) string {
		parts := make([]string, len(s.Roles))
		for role, name := range s.Roles {
			parts[role] = name + " " + value(role)
		}
		return strings.Join(parts, ", ")
	}
	seen, gates := "", grouped(s.Gates)
	if s.Backend == "prover" {
		seen, gates = " (seen in play)", "none: played by the prover"
	}
	states := "not all visited"
	if s.States > 0 {
		states = fmt.Sprintf("%s, of which %s terminal", grouped(s.States), grouped(s.TerminalStates))
	}
	rows := [][]string{
		{"roles", strings.Join(s.Roles, ", ")},
		{"facts", grouped(s.Facts) + seen},
		{"moves", perRole(func(role int) string { return grouped(s.Moves[role]) }) + seen},
		{"gates", gates},
		{"states", states},
	}
	source := "exact, over every state"
	if !s.Exact {
		source = counted(int(s.Playouts), "playout")
	}
	if rows = append(rows, []string{"random play", source}); !s.Exact && s.Playouts == 0 {
		return rows
	}
	return append(rows,
		[]string{"branching", fmt.Sprintf("%.2f", s.Branching)},
		[]string{"mean length", fmt.Sprintf("%.2f", s.MeanLength)},
		[]string{"mean goals", perRole(func(role int) string { return fmt.Sprintf("%.2f", s.MeanGoals[role]) })})
}

// counted writes a number of things, such as "1 error" or "2 errors".
func counted(count int, thing string) string {
	if count != 1 {
		thing += "s"
	}
	return grouped(count) + " " + thing
}
