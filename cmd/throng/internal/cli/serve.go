package cli

import (
	"cmp"
	"context"
	"errors"
	"net"
	"net/netip"
	"runtime"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"throng/cmd/throng/internal/tournament/entrant"
	"throng/internal/host"
	"throng/player"
	"throng/protocol"
)

var (
	hostSetting       = newSetting("host", textKind, "127.0.0.1", "address to listen on; 0.0.0.0 is all of this machine's")
	portSetting       = newSetting("port", between(0, 65535), "9147", "port to listen on; 0 takes a free one")
	allowSetting      = newSetting("allow", networksKind, "", "networks that may connect, such as 10.0.0.0/8,::1; empty is anyone")
	maxMatchesSetting = newSetting("max-matches", between(1, 1024), "1", "matches to play at once")
	marginSetting     = newSetting("margin", secondsOrZeroKind, "0", "seconds of each clock kept for the network; 0 chooses by the clock")
	ponderSetting     = newSetting("ponder", boolKind, "true", "think on the other players' time")
	leadSetting       = newSetting("lead", boolKind, "true", "against one rival, play to be ahead and not only for the own goal")
	recordsSetting    = newSetting("records", textKind, "", "`folder` to save every match in")
)

// networksKind is a list of CIDR networks and single addresses.
var networksKind = kind[[]netip.Prefix]{listKind.name, func(text string) ([]netip.Prefix, error) {
	items, _ := listKind.parse(text)
	var networks []netip.Prefix
	for _, item := range items {
		network, err := netip.ParsePrefix(item)
		if address, notOne := netip.ParseAddr(item); notOne == nil {
			network, err = address.Unmap().Prefix(address.Unmap().BitLen())
		}
		if err != nil {
			return nil, errors.New("want networks such as 192.0.2.0/24, or addresses")
		}
		networks = append(networks, network)
	}
	return networks, nil
}}

func newServeCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Play the matches that a game manager sends",
		Long: `Serve is the player: it answers the General Game Playing protocol over HTTP until
it is interrupted. The protocol has no authentication, so it listens on loopback
unless --host says otherwise.`,
		Example: "  throng serve\n  throng serve --host 0.0.0.0 --allow 192.0.2.0/24 --records matches",
		Args:    arguments(),
		RunE:    func(cmd *cobra.Command, _ []string) error { return a.serve(cmd.Context()) },
	}
	hostSetting.flag(cmd)
	portSetting.flag(cmd)
	allowSetting.flag(cmd)
	nameSetting.flag(cmd)
	threadsSetting.flag(cmd)
	memorySetting.flag(cmd)
	backendSetting.flag(cmd)
	maxMatchesSetting.flag(cmd)
	marginSetting.flag(cmd)
	ponderSetting.flag(cmd)
	leadSetting.flag(cmd)
	recordsSetting.flag(cmd)
	knowledgeSetting.flag(cmd)
	knowledgeLimitSetting.flag(cmd)
	webSetting.flag(cmd)
	webHostSetting.flag(cmd)
	webPortSetting.flag(cmd)
	return cmd
}

func (a *app) serve(ctx context.Context) error {
	if err := a.checkBackend(); err != nil {
		return err
	}
	var observers []protocol.Observer
	if folder := recordsSetting.get(a); folder != "" {
		keep, err := a.keepRecords(folder)
		if err != nil {
			return err
		}
		observers = append(observers, keep)
	}
	addresses := map[string]string{}
	if webSetting.get(a) {
		show, address, stop, err := a.showMatches(ctx)
		if err != nil {
			return err
		}
		defer stop()
		observers, addresses["url"] = append(observers, show), address
	}
	ballast := min(a.searchMemory()/8, maxBallast)
	if memorySetting.get(a) > 0 {
		ballast = 0 // it would count against the collector's limit, which --memory sets
	}
	observers = append(observers, newHeapKeeper(ballast).observe)
	options := protocol.Options{
		Name: nameSetting.get(a), Matches: maxMatchesSetting.get(a), Margin: marginSetting.get(a), Allow: allowSetting.get(a), Log: a.log,
		Observe: func(history protocol.History, matches []protocol.Match) {
			for _, observe := range observers {
				observe(history, matches)
			}
		},
	}

	host := strings.Trim(cmp.Or(hostSetting.get(a), hostSetting.byDefault), "[]")
	listener, err := net.Listen("tcp", net.JoinHostPort(host, strconv.Itoa(portSetting.get(a))))
	if err != nil {
		return err
	}
	if !listener.Addr().(*net.TCPAddr).IP.IsLoopback() && len(options.Allow) == 0 {
		a.log.Warn("anyone who can reach this port can start a match; --allow limits who")
	}

	// The server follows each match on a prover of its own.
	memory := a.searchMemory() / int64(options.Matches)
	options.Memory = memory / 8
	threads := max(1, cmp.Or(threadsSetting.get(a), cores)/options.Matches)
	// Spare Ps let the system's scheduler, not Go's, wake a reply while every search thread is busy.
	runtime.GOMAXPROCS(max(cores, threads*options.Matches) + 2)
	defer runtime.GOMAXPROCS(cores)
	thinker := player.MCTS(player.Options{
		Threads: threads, Memory: memory - options.Memory,
		Backend: a.backend(), Ponder: ponderSetting.get(a), OwnGoal: !leadSetting.get(a), Log: a.log,
		Knowledge: knowledgeSetting.get(a), AddKnowledge: true, KnowledgeLimit: knowledgeLimitSetting.get(a),
	})

	a.log.WithField("address", listener.Addr().String()).WithField("name", options.Name).Info("listening")
	if a.json {
		addresses["address"] = listener.Addr().String()
		if err := a.printJSON(addresses); err != nil {
			return errors.Join(err, listener.Close())
		}
	}
	return protocol.Serve(ctx, listener, thinker, options)
}

// cores is what the process may use, a container's limit included.
var cores = runtime.GOMAXPROCS(0)

// searchMemory is the budget of all searches together.
func (a *app) searchMemory() int64 { return cmp.Or(memorySetting.get(a), host.DefaultMemory()) }

// checkBackend fails now, and not in a match, if the back end that was named cannot run.
func (a *app) checkBackend() error { return entrant.CheckBackend(a.backend()) }
