package cli

import (
	"io"

	"github.com/spf13/cobra"

	"throng/cmd/throng/internal/bridge"
)

func newBridgeCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "bridge",
		Short: "Print a page that connects Stanford's Gamemaster to a running player",
		Long: "Print a self-contained page that relays the messages of Stanford's Gamemaster to 'throng serve'.\n" +
			"Put it on the Gamemaster site, open it in a tab beside the manager, and give the manager its name.",
		Example: "  throng bridge --name throng --player http://127.0.0.1:9147 > bridge.html",
		Args:    arguments(),
	}
	nameSetting.flag(cmd)
	player := cmd.Flags().String("player", "http://127.0.0.1:9147", "the address at which the browser reaches the player")
	cmd.RunE = func(*cobra.Command, []string) error {
		page, err := bridge.Page(nameSetting.get(a), *player)
		if err != nil {
			return usagef("%w", err)
		}
		if a.json {
			return a.printJSON(map[string]string{"name": nameSetting.get(a), "player": *player, "page": page})
		}
		_, err = io.WriteString(a.out, page)
		return err
	}
	return cmd
}
