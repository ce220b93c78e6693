package cli

import (
	"github.com/spf13/cobra"

	"throng/games"
)

func newGamesCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "games",
		Short: "List the embedded games",
		Args:  arguments(),
		RunE: func(*cobra.Command, []string) error {
			if a.json {
				return a.printJSON(map[string][]string{"games": games.Names()})
			}
			var rows [][]string
			for _, name := range games.Names() {
				rows = append(rows, []string{name, games.Summary(name)})
			}
			a.printTable("l", rows)
			return nil
		},
	}
}
