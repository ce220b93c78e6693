package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/spf13/cobra"

	"throng/internal/engine"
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

// play returns the state after the moves, and the last joint move, which is nil if there were none.
func (o *opening) play(ctx context.Context, game *reasoner.Game, args []string) (state engine.State, last []engine.Move, err error) {
	items, err := splitMoves(strings.Join(slices.Concat(o.texts, args[1:]), " "))
	if err != nil {
		return nil, nil, usagef("--moves: %w", err)
	}
	e := engine.Of(game)
	batch := e.NewBatch(0)
	batch.Watch(ctx)
	batch.Load([]engine.State{e.Initial()})
	for step := 1; len(items) > 0; step++ {
		over, t := batch.Terminal(0), turnAt(game, batch)
		if err := batch.Err(); err != nil {
			return nil, nil, err
		}
		if over {
			return nil, nil, fmt.Errorf("--moves: the game is over before step %d, %.60q", step, items[0])
		}
		if last, items, err = t.read(items); err != nil {
			return nil, nil, fmt.Errorf("--moves: at step %d, %w", step, err)
		}
		batch.Apply(last)
	}
	return batch.State(0, nil), last, batch.Err()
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
	game  *reasoner.Game
	legal [][]engine.Move
}

func turnAt(game *reasoner.Game, batch engine.Batch) legalMoves {
	t := legalMoves{game, make([][]engine.Move, len(game.Roles()))}
	for role := range t.legal {
		t.legal[role] = batch.Legal(0, role, nil)
	}
	return t
}

// read takes one joint move from the front of items. It may be a list, a move
// for every role, or a move for each role that has a choice.
func (t legalMoves) read(items []string) (joint []engine.Move, rest []string, err error) {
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

func (t legalMoves) everyRole(items []string) (joint []engine.Move, ok bool) {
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

func (t legalMoves) find(role int, text string) (engine.Move, bool) {
	parsed, err := t.game.Rules().ParseTerm(text)
	if err != nil {
		return 0, false
	}
	move, known := engine.Of(t.game).Move(role, parsed)
	return move, known && slices.Contains(t.legal[role], move)
}

func (t legalMoves) roleName(role int) string { return t.game.Rules().Format(t.game.Roles()[role]) }

func (t legalMoves) choices(role int) string {
	const most = 12
	var names []string
	for _, move := range t.legal[role][:min(most, len(t.legal[role]))] {
		names = append(names, formatMove(t.game, role, move))
	}
	if more := len(t.legal[role]) - most; more > 0 {
		names = append(names, fmt.Sprintf("and %d more", more))
	}
	return t.roleName(role) + " may play " + strings.Join(names, " ")
}

func formatMove(game *reasoner.Game, role int, move engine.Move) string {
	return game.Rules().Format(engine.Of(game).Term(role, move))
}

// formatJoint writes a joint move in role order.
func formatJoint(game *reasoner.Game, joint []engine.Move) []string {
	texts := make([]string, len(joint))
	for role, move := range joint {
		texts[role] = formatMove(game, role, move)
	}
	return texts
}

// formatLine writes joint moves played from a state as --moves reads them:
// a lone chooser's move by itself, and any other step as a list.
func formatLine(game *reasoner.Game, state engine.State, line [][]engine.Move) string {
	batch := engine.Of(game).NewBatch(0)
	batch.Load([]engine.State{state})
	var steps []string
	for _, joint := range line {
		texts := formatJoint(game, joint)
		var chosen []string
		for role, legal := range turnAt(game, batch).legal {
			if len(legal) > 1 || len(joint) == 1 {
				chosen = append(chosen, texts[role])
			}
		}
		if len(chosen) != 1 {
			chosen = []string{"(" + strings.Join(texts, " ") + ")"}
		}
		steps = append(steps, chosen...)
		batch.Apply(joint)
	}
	return strings.Join(steps, " ")
}
