package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/spf13/cobra"

	"throng/cmd/throng/internal/spell"
	"throng/reasoner"
)

// opening is the text of --moves: what is played before a command studies a game.
type opening struct{ texts []string }

// movesFlag adds --moves to a command whose argument is GAME. Arguments after
// the flag are more moves, so that they need not be quoted as one.
func movesFlag(cmd *cobra.Command) *opening {
	o := &opening{}
	cmd.Flags().StringArrayVar(&o.texts, "moves", nil, "play these `moves` first, such as \"(mark 2 2) (mark 1 1)\"; forced moves beside them may be left out")
	cmd.Args = func(cmd *cobra.Command, args []string) error {
		if len(o.texts) > 0 {
			args = args[:min(len(args), 1)]
		}
		return arguments("GAME")(cmd, args)
	}
	return o
}

// play returns the position after the moves.
func (o *opening) play(ctx context.Context, game *reasoner.Game, args []string) (*position, error) {
	items, err := splitMoves(strings.Join(slices.Concat(o.texts, args[1:]), " "))
	if err != nil {
		return nil, usagef("--moves: %w", err)
	}
	p := &position{game: game, state: game.Initial()}
	for step := 1; len(items) > 0; step++ {
		if over, err := game.Terminal(ctx, p.state); err != nil {
			return nil, err
		} else if over {
			return nil, fmt.Errorf("--moves: the game is over before step %d, %.60q", step, items[0])
		}
		t, err := p.legalMoves(ctx)
		if err != nil {
			return nil, err
		}
		var joint []reasoner.Term
		if joint, items, err = t.read(items); err == nil {
			err = p.advance(ctx, t, joint)
		}
		if err != nil {
			return nil, fmt.Errorf("--moves: at step %d, %w", step, err)
		}
	}
	return p, nil
}

// splitMoves splits text at the spaces and commas that are outside brackets.
func splitMoves(text string) (items []string, err error) {
	depth, start := 0, 0
	cut := func(end, next int) {
		if start < end {
			items = append(items, text[start:end])
		}
		start = next
	}
	for at, r := range text {
		switch {
		case r == '(' || r == '[':
			depth++
		case r == ')' || r == ']':
			if depth--; depth < 0 {
				return nil, fmt.Errorf("unexpected %c in %.60q", r, text[start:])
			} else if depth == 0 {
				cut(at+1, at+1)
			}
		case depth == 0 && (r == ',' || unicode.IsSpace(r)):
			cut(at, at+len(string(r)))
		}
	}
	if depth > 0 {
		return nil, fmt.Errorf("a bracket is never closed in %.60q", text[start:])
	}
	cut(len(text), len(text))
	return items, nil
}

// legalMoves holds what each role may do in one state.
type legalMoves struct {
	rules *reasoner.Rules
	legal [][]reasoner.Term
}

// read takes one joint move from the front of items. It may be a list, a move
// for every role, or a move for each role that has a choice.
func (t legalMoves) read(items []string) (joint []reasoner.Term, rest []string, err error) {
	if inner, isList := strings.CutPrefix(items[0], "("); isList {
		if parts, err := splitMoves(strings.TrimSuffix(inner, ")")); err == nil && len(parts) == len(t.legal) {
			if joint, ok := t.everyRole(parts); ok {
				return joint, items[1:], nil
			}
		}
	}
	if joint, ok := t.everyRole(items); ok {
		return joint, items[len(joint):], nil
	}
	rest = items
	for role, legal := range t.legal {
		switch {
		case len(legal) == 0:
			return nil, nil, fmt.Errorf("%s has no legal move", t.roleName(role))
		case len(legal) == 1:
			joint = append(joint, legal[0])
		case len(rest) == 0:
			return nil, nil, fmt.Errorf("the move of %s is missing", t.roleName(role))
		default:
			move, ok := t.find(role, rest[0])
			if !ok {
				return nil, nil, fmt.Errorf("%.60q is not legal; %s", rest[0], t.choices(role))
			}
			joint, rest = append(joint, move), rest[1:]
		}
	}
	if len(rest) < len(items) {
		return joint, rest, nil
	}
	// No role has a choice, so any of their moves stands for the step.
	var forced []string
	for role := range t.legal {
		if _, ok := t.find(role, items[0]); ok {
			return joint, items[1:], nil
		}
		forced = append(forced, t.choices(role))
	}
	return nil, nil, fmt.Errorf("%.60q is not legal; %s", items[0], strings.Join(forced, ", and "))
}

func (t legalMoves) everyRole(items []string) (joint []reasoner.Term, ok bool) {
	if len(items) < len(t.legal) {
		return nil, false
	}
	for role := range t.legal {
		move, ok := t.find(role, items[role])
		if !ok {
			return nil, false
		}
		joint = append(joint, move)
	}
	return joint, true
}

func (t legalMoves) find(role int, text string) (reasoner.Term, bool) {
	move, err := t.rules.ParseTerm(text)
	return move, err == nil && slices.Contains(t.legal[role], move)
}

func (t legalMoves) roleName(role int) string { return t.rules.Format(t.rules.Roles()[role]) }

func (t legalMoves) choices(role int) string {
	const most = 12
	names := spell.All(t.rules, t.legal[role][:min(most, len(t.legal[role]))])
	if more := len(t.legal[role]) - most; more > 0 {
		names = append(names, fmt.Sprintf("and %d more", more))
	}
	return t.roleName(role) + " may play " + strings.Join(names, " ")
}
