package cli

import (
	"io"

	"github.com/spf13/cobra"
)

func newConvertCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "convert GAME",
		Short:   "Write a game in any dialect as standard GDL",
		Example: "  throng convert nineboard-epilog --to kif > nineboard.kif",
		Args:    arguments("GAME"),
	}
	to := oneOf("dialect", "kif").flag(cmd, "to", "kif", "the dialect to write: kif")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		rules, err := a.loadRules(cmd.Context(), args[0])
		if err != nil {
			return err
		}
		if a.json {
			return a.printJSON(map[string]any{"from": rules.Dialect(), "to": *to, "rules": rules.KIF()})
		}
		_, err = io.WriteString(a.out, rules.KIF())
		return err
	}
	return cmd
}
