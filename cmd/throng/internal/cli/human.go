package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"throng/cmd/throng/internal/spell"
	"throng/cmd/throng/internal/tournament/entrant"
	"throng/internal/serial"
	"throng/protocol"
	"throng/protocol/manager"
	"throng/reasoner"
)

var errInputEnded = errors.New("the input ended before the match did")

// keyboard reads lines without keeping a command from being interrupted.
type keyboard struct {
	lines *bufio.Scanner
	reads serial.Queue
}

func newKeyboard(in io.Reader) *keyboard { return &keyboard{lines: bufio.NewScanner(in)} }

func (k *keyboard) readLine(ctx context.Context) (string, error) {
	return serial.Call(&k.reads, func() (string, error) {
		if !k.lines.Scan() {
			return "", errors.Join(errInputEnded, k.lines.Err())
		}
		return strings.TrimSpace(strings.TrimPrefix(k.lines.Text(), "\ufeff")), nil
	}).Wait(ctx)
}

// human is the player at the terminal, who may have several roles.
type human struct {
	keys  *keyboard
	out   io.Writer
	roles []int
	// hints is what the search for a hint may use.
	hints  entrant.Table
	config manager.Config
	// interrupt ends the match, which would otherwise go on with random moves.
	interrupt context.CancelCauseFunc

	// history is the referee's, since a person need not work out the legal moves from percepts.
	history atomic.Pointer[protocol.History]
	// asking is held by the role that has the terminal. It guards choices, the steps after which the person chose.
	asking  sync.Mutex
	choices []int
}

func newHuman(a *app) *human {
	h := &human{keys: newKeyboard(a.in), out: a.out}
	if a.json {
		h.out = a.errOut
	}
	return h
}

func (h *human) follow(history protocol.History) { h.history.Store(&history) }

func (h *human) Start(ctx context.Context, setup protocol.Setup) (protocol.Match, error) {
	game, err := reasoner.Compile(ctx, setup.Rules, reasoner.Options{Backend: "prover", Memory: h.config.Memory})
	if err != nil {
		return nil, err
	}
	return &humanMatch{h, setup, game, h.interrupt}, nil
}

type humanMatch struct {
	*human
	protocol.Setup
	game *reasoner.Game
	end  context.CancelCauseFunc
}

func (m *humanMatch) Play(ctx context.Context, _ []reasoner.Term) (reasoner.Term, error) {
	history := *m.history.Load()
	state, err := m.game.State(history.Steps[len(history.Steps)-1].Facts)
	if err != nil {
		return "", err
	}
	legal, err := m.game.Legal(ctx, state, m.Role)
	if err != nil {
		return "", err
	}
	if len(legal) == 1 {
		return legal[0], nil
	}
	m.asking.Lock()
	defer m.asking.Unlock()
	move, err := m.ask(ctx, history, legal)
	if err == nil {
		m.choices = append(m.choices, len(history.Steps)-1)
	} else if ctx.Err() == nil {
		m.end(err)
	}
	return move, err
}

func (m *humanMatch) ask(ctx context.Context, history protocol.History, legal []reasoner.Term) (reasoner.Term, error) {
	if ctx.Err() != nil { // the person has ended the match in another role
		return "", ctx.Err()
	}
	menu, numbers := spell.All(m.Rules, legal), menuNumbers(legal)
	for i, move := range menu {
		menu[i] = fmt.Sprintf("[%s] %s", numbers[i], move)
	}
	fmt.Fprint(m.out, wrap(menu, "     "))
	for {
		fmt.Fprintf(m.out, "Your move as %s: ", safe(m.Rules.Format(m.Rules.Roles()[m.Role])))
		line, err := m.keys.readLine(ctx)
		if err != nil {
			fmt.Fprintln(m.out)
			return "", err
		}
		if i := slices.Index(numbers, line); i >= 0 {
			return legal[i], nil
		}
		if move, found := m.findMove(legal, line); found {
			return move, nil
		}
		if err := m.obey(ctx, line, history); err != nil {
			return "", err
		}
	}
}

func (m *humanMatch) findMove(legal []reasoner.Term, line string) (reasoner.Term, bool) {
	for _, text := range []string{line, "(" + line + ")"} {
		if move, err := m.Rules.ParseTerm(text); err == nil && slices.Contains(legal, move) {
			return move, true
		}
	}
	if named := withArguments(legal, line); len(named) == 1 {
		return named[0], true
	}
	return "", false
}

// obey deals with a line that is no move. Its error ends the match.
func (m *humanMatch) obey(ctx context.Context, line string, history protocol.History) error {
	switch strings.ToLower(line) {
	case "quit", "q", "exit":
		return errQuit
	case "undo":
		if back := m.takeBack(len(history.Steps) - 1); back != nil {
			return back
		}
		fmt.Fprintln(m.out, "You have made no move to take back.")
	case "hint":
		if hint, err := m.hint(ctx, m.Role, history); err != nil {
			fmt.Fprintf(m.out, "There is no hint: %s.\n", safe(err.Error()))
		} else {
			fmt.Fprintf(m.out, "Hint: %s.\n", safe(hint))
		}
	default:
		fmt.Fprintln(m.out, "Type a move from the list, or the number before it; or undo, hint or quit.")
	}
	return nil
}

// menuNumbers counts from 1, unless each move has a number of its own. Otherwise
// 4 would stop meaning (drop 4) as soon as column 3 is full.
func menuNumbers(legal []reasoner.Term) []string {
	var counted, own []string
	for i, move := range legal {
		counted = append(counted, strconv.Itoa(i+1))
		if args := moveArguments(move); len(args) == 1 && strings.Trim(args[0], "0123456789") == "" && !slices.Contains(own, args[0]) {
			own = append(own, args[0])
		}
	}
	if len(own) == len(legal) {
		return own
	}
	return counted
}

// withArguments finds the moves that a line such as "2 3" gives without their name.
func withArguments(legal []reasoner.Term, line string) []reasoner.Term {
	words := splitWords(strings.ToLower(line))
	return slices.DeleteFunc(slices.Clone(legal), func(move reasoner.Term) bool {
		return len(words) == 0 || !slices.Equal(moveArguments(move), words)
	})
}

func moveArguments(move reasoner.Term) []string {
	words := splitWords(string(move))
	return words[min(1, len(words)):]
}

func splitWords(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune("(), \t", r) })
}

func (m *humanMatch) Stop(ctx context.Context, _ []reasoner.Term) error { return m.Abort(ctx) }

func (m *humanMatch) Abort(context.Context) error {
	m.game.Close()
	return nil
}
