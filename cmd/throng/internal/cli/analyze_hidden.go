package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"throng/cmd/throng/internal/spell"
	"throng/player"
	"throng/protocol"
	"throng/reasoner"
)

// analyzedBelief is the JSON of the states that a role may be in.
type analyzedBelief struct {
	Role      string          `json:"role"`
	States    int             `json:"states"`
	Complete  bool            `json:"complete"`
	Guess     bool            `json:"guess"`
	Likeliest []possibleState `json:"likeliest"`
}

type possibleState struct {
	Facts       []string `json:"facts"`
	Probability float64  `json:"probability"`
}

// viewpoint is what one role has seen of a game with hidden information.
type viewpoint struct {
	role int
	seen []protocol.View
}

// viewpointAt takes the role that is named, or else the first with a choice. It
// returns nil where nothing is hidden, or the game is over.
func viewpointAt(ctx context.Context, at *position, name string) (*viewpoint, error) {
	rules := at.game.Rules()
	if !rules.Hidden() && name != "" {
		return nil, usagef("--role needs a game with hidden information")
	}
	over, err := at.game.Terminal(ctx, at.state)
	if over || err != nil || !rules.Hidden() {
		return nil, err
	}
	t, err := at.legalMoves(ctx)
	players := seatedRoles(rules)
	seat := max(slices.IndexFunc(players, func(role int) bool { return len(t.legal[role]) > 1 }), 0)
	if name != "" {
		seat = slices.IndexFunc(players, func(role int) bool { return strings.EqualFold(t.roleName(role), name) })
	}
	if seat < 0 || len(players) == 0 {
		return nil, usagef("--role: %s has no player named %q", rules.Name(), name)
	}
	return newViewpoint(players[seat], at.steps), err
}

func newViewpoint(role int, steps []protocol.Step) *viewpoint {
	v := &viewpoint{role: role}
	for _, step := range steps {
		view := protocol.View{Move: step.Moves[role]}
		if step.Percepts != nil {
			view.Percepts = step.Percepts[role]
		}
		v.seen = append(v.seen, view)
	}
	return v
}

func newAnalyzedBelief(rules *reasoner.Rules, role int, b *player.Belief) *analyzedBelief {
	belief := &analyzedBelief{rules.Format(rules.Roles()[role]), b.States, b.Complete, b.Guess, []possibleState{}}
	for _, state := range b.Likeliest {
		belief.Likeliest = append(belief.Likeliest, possibleState{spell.All(rules, state.Facts), state.Probability})
	}
	return belief
}

// printBelief lists once the facts that all the states shown have in common.
func (a *app) printBelief(b *analyzedBelief) {
	count := fmt.Sprintf("one of %s states", grouped(b.States))
	switch {
	case b.Guess:
		count = "a state like these, although none fits all that it saw"
	case !b.Complete:
		count += " that were found, or in others"
	case b.States == 1:
		count = "only this state"
	}
	a.printf("\n%s may be in %s.\n", safe(b.Role), count)
	if len(b.Likeliest) == 0 {
		return
	}
	common := slices.DeleteFunc(slices.Clone(b.Likeliest[0].Facts), func(fact string) bool {
		return slices.ContainsFunc(b.Likeliest, func(s possibleState) bool { return !slices.Contains(s.Facts, fact) })
	})
	rows := [][]string{{"probability", "facts"}, {"all shown", strings.Join(common, " ")}}
	for i := 0; i < len(b.Likeliest) && b.States > 1; i++ {
		own := slices.DeleteFunc(slices.Clone(b.Likeliest[i].Facts), func(fact string) bool { return slices.Contains(common, fact) })
		rows = append(rows, []string{fmt.Sprintf("%.3f", b.Likeliest[i].Probability), strings.Join(own, " ")})
	}
	a.printTable("rl", rows)
}
