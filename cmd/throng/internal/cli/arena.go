package cli

import (
	"cmp"
	"errors"
	"net"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"throng/cmd/throng/internal/arena"
	"throng/cmd/throng/internal/tournament"
	"throng/internal/repository"
)

var (
	arenaHostSetting = newSetting("arena-host", textKind, "127.0.0.1", "address to listen on; beyond loopback it needs --invite")
	arenaPortSetting = newSetting("arena-port", between(0, 65535), "9149", "port to listen on; 0 takes a free one")
	inviteSetting    = newSetting("invite", textKind, "", "the `code` that a new name needs to join the arena")
)

func newArenaCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "arena",
		Short: "Host a running tournament that players join, with a page to share",
		Long: `Arena keeps pairing the players that are present, and rates them, until it is
interrupted. Players enter with "throng join", and visitors follow it in a browser.
The same --out resumes it, with any games and house players.

` + playersHelp,
		Example: `  throng arena --out class --games tictactoe,connectfour --players random,uct --parallel 10 --host 0.0.0.0 --invite apples
  throng arena rename ana "Ana Díaz" --out class`,
		Args: arguments(),
	}
	folder := cmd.PersistentFlags().String("out", "", "`folder` for the records, the players and the index")
	field := addFieldFlags(cmd, "the house players, built in or at addresses")
	pause := secondsOrZeroKind.flag(cmd, "pause", "0", "seconds between one match and the next, in each of the --parallel places")
	arenaHostSetting.addTo(cmd.Flags(), "host")
	arenaPortSetting.addTo(cmd.Flags(), "port")
	for _, add := range []func(*cobra.Command){inviteSetting.flag, parallelSetting.flag, startClockSetting.flag, playClockSetting.flag,
		graceSetting.flag, threadsSetting.flag, memorySetting.flag, backendSetting.flag} {
		add(cmd)
	}
	chooseRunner := a.addRunnerFlags(cmd)

	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if len(*field.games) == 0 || *folder == "" {
			return usagef("an arena needs --games and --out")
		}
		runner, err := chooseRunner(*folder)
		if err != nil {
			return err
		}
		plan, err := a.readField(cmd.Context(), field)
		if err != nil {
			return err
		}
		for i, game := range plan.Games {
			plan.Games[i].Name = publicName(game.Name)
		}
		if err := tournament.CheckGames(plan.Games); err != nil {
			return usageError{err}
		}
		options := arena.Options{Games: plan.Games, House: plan.Players, Clocks: plan.Clocks, Scramble: plan.Scramble,
			Pause: *pause, Invite: inviteSetting.get(a), Local: a.localRunner()}
		options.Cluster, _ = runner.(arena.Cluster)
		return a.runArena(cmd, *folder, options)
	}
	cmd.AddCommand(
		newEditCommand(a, folder, arena.Remove, "Take a player off the leaderboard and out of play; its opponents keep their results", "NAME"),
		newEditCommand(a, folder, arena.Rename, "Give a player another name, with all its results", "NAME", "NEW"),
		newEditCommand(a, folder, arena.Reset, "Forget a name's secret and undo its removal, so that the next to join claims it", "NAME"))
	return cmd
}

// publicName leaves out the operator's folders, which visitors need not see, and the version in a repository's address.
func publicName(game string) string {
	folder, _ := repository.CutVersion(filepath.ToSlash(game))
	return path.Base(folder)
}

func (a *app) runArena(cmd *cobra.Command, folder string, options arena.Options) (err error) {
	host := strings.Trim(cmp.Or(arenaHostSetting.get(a), arenaHostSetting.byDefault), "[]")
	address, err := net.ResolveTCPAddr("tcp", net.JoinHostPort(host, strconv.Itoa(arenaPortSetting.get(a))))
	if err != nil {
		return err
	}
	if !address.IP.IsLoopback() && options.Invite == "" {
		return usagef("beyond loopback an arena needs --invite CODE, which players then give to join")
	}
	hosted, err := arena.Open(folder, a.log)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, hosted.Close()) }()
	if err := hosted.Prepare(options); err != nil {
		return err
	}
	listener, err := net.ListenTCP("tcp", address)
	if err != nil {
		return err
	}
	defer listener.Close()
	if address.IP.IsUnspecified() {
		machine, _ := os.Hostname()
		host = cmp.Or(machine, "localhost")
	}
	url := "http://" + net.JoinHostPort(host, strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)) + "/"
	invite := ""
	if options.Invite != "" {
		invite = " --invite CODE"
	}
	a.printf("The arena is at %s\nEnter a player with: throng join %[1]s --name NAME%s\n", url, invite)
	if a.json {
		if err := a.printJSON(map[string]string{"url": url}); err != nil {
			return err
		}
	}
	return hosted.Run(cmd.Context(), listener)
}

func newEditCommand(a *app, folder *string, action, summary string, names ...string) *cobra.Command {
	return &cobra.Command{
		Use:   action + " " + strings.Join(names, " "),
		Short: summary,
		Long:  summary + ".\nThe arena in --out may be running or stopped.",
		Args:  arguments(names...),
		RunE: func(cmd *cobra.Command, args []string) error {
			if *folder == "" {
				return usagef("name the arena's folder with --out")
			}
			edit := arena.Edit{Action: action, Player: args[0], NewName: strings.Join(args[1:], "")}
			if err := edit.Apply(cmd.Context(), *folder, a.log); err != nil || !a.json {
				return err
			}
			return a.printJSON(edit)
		},
	}
}
