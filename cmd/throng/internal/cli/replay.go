package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"throng/cmd/throng/internal/record"
	"throng/cmd/throng/internal/spell"
	"throng/games"
	"throng/protocol"
	"throng/reasoner"
)

func newReplayCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "replay FILE",
		Short: "Step through a match record",
		Long: `Replay shows a record of Throng's or of ggp-base's. At a terminal it waits after
each step; elsewhere it prints them all. Where it has the rules, it checks the
record against them. In a game with hidden information, --role shows only what
that role knew: its own moves and percepts.`,
		Example: "  throng replay match.json\n  throng replay ggp-base.json --game connectFour.kif --step 12",
		Args:    arguments("FILE"),
	}
	game := textKind.flag(cmd, "game", "", "the `GAME` of a record that holds no rules")
	step := between(0, 1<<30).flag(cmd, "step", "", "show only the position after so many moves")
	role := textKind.flag(cmd, "role", "", "show only what this `role` saw")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		history, err := readHistory(cmd.Context(), args[0], *game)
		if err != nil {
			return err
		}
		if last := len(history.Steps) - 1; *step > last {
			return usagef("--step is %d, and the match has %s", *step, plural(last, "step"))
		}
		view := &matchView{app: a, showStates: true}
		if view.viewers, err = replayViewers(history, *role); err != nil {
			return err
		}
		switch ctx := cmd.Context(); {
		case a.json && cmd.Flags().Changed("step"):
			return a.printJSON(view.describe(history, *step))
		case a.json:
			return a.printJSON(view.describe(history, len(history.Steps)-1))
		case cmd.Flags().Changed("step"):
			view.showHeading(history)
			view.showStep(ctx, history, *step)
		case a.terminal && isTerminal(a.in):
			return view.browse(ctx, history)
		default:
			view.showNew(ctx, history)
			view.showResult(history)
		}
		return cmd.Context().Err()
	}
	return cmd
}

// replayViewers returns the role whose view is shown, or none if everything is.
func replayViewers(h protocol.History, name string) ([]int, error) {
	roles := roleNames(h)
	role := slices.IndexFunc(roles, func(role string) bool { return strings.EqualFold(role, name) })
	own := slices.IndexFunc(h.Players, func(player string) bool { return player != "" })
	switch {
	case name != "" && role < 0:
		return nil, usagef("there is no role %s; the match has %s", name, strings.Join(roles, ", "))
	case h.Partial && own >= 0 && name != "" && role != own:
		return nil, usagef("the record holds only what %s saw", roles[own])
	case h.Partial && own >= 0:
		return []int{own}, nil
	case name == "" || h.Rules == nil || !h.Rules.Hidden():
		return nil, nil
	}
	return []int{role}, nil
}

// readHistory loads a record, with the named game's rules or else its own, and
// checks it by them. The history has no rules if neither is there.
func readHistory(ctx context.Context, path, game string) (protocol.History, error) {
	r, err := record.Read(path)
	if err != nil {
		return protocol.History{}, err
	}
	var rules *reasoner.Rules
	if game != "" {
		if rules, err = games.Load(ctx, game); err != nil {
			return protocol.History{}, err
		}
	} else if rules, err = r.Rules(); errors.Is(err, record.ErrNoRules) {
		err = nil
	}
	var history protocol.History
	if err == nil {
		history, err = r.History(rules)
	}
	if err == nil && rules != nil {
		err = checkHistory(ctx, history)
	}
	if err != nil {
		return protocol.History{}, fmt.Errorf("%s: %w", path, err)
	}
	return history, nil
}

func checkHistory(ctx context.Context, h protocol.History) error {
	game, err := onProver(ctx, h.Rules)
	if err != nil {
		return err
	}
	defer game.Close()
	return record.Verify(ctx, game, h)
}

// describe is the JSON of a replay. A move that may not be shown is empty, and so is a list of percepts or facts.
func (v *matchView) describe(h protocol.History, step int) any {
	replay := struct {
		matchSummary
		Moves    [][]string   `json:"moves"`
		Percepts [][][]string `json:"percepts,omitempty"`
		Step     int          `json:"step"`
		State    []string     `json:"state"`
	}{summarise(h), [][]string{}, nil, step, []string{}}
	for _, played := range h.Steps[1:] {
		moves, percepts := spell.All(h.Rules, played.Moves), make([][]string, len(played.Percepts))
		for role := range moves {
			if !v.mayShow(role) {
				moves[role] = ""
			}
		}
		for role, seen := range played.Percepts {
			if percepts[role] = []string{}; v.mayShow(role) {
				percepts[role] = spell.All(h.Rules, seen)
			}
		}
		if replay.Moves = append(replay.Moves, moves); played.Percepts != nil {
			replay.Percepts = append(replay.Percepts, percepts)
		}
	}
	if v.viewers == nil {
		replay.State = spell.All(h.Rules, h.Steps[step].Facts)
	}
	return replay
}

// browse shows one step at a time.
func (v *matchView) browse(ctx context.Context, h protocol.History) error {
	keys, last := newKeyboard(v.in), len(h.Steps)-1
	v.showHeading(h)
	for at := 0; at <= last; {
		v.showStep(ctx, h, at)
		v.printf("Step %d of %d. Enter goes on, b back, a number there, q quits: ", at, last)
		line, err := keys.readLine(ctx)
		if errors.Is(err, errInputEnded) || line == "q" {
			return nil
		} else if err != nil {
			return err
		}
		if number, err := strconv.Atoi(line); err == nil {
			at = min(max(number, 0), last)
		} else if line == "b" {
			at = max(at-1, 0)
		} else {
			at++
		}
	}
	v.showResult(h)
	return nil
}
