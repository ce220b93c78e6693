package protocol

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"throng/internal/term"
	"throng/reasoner"
)

// longestClock keeps one START from holding the player for ever.
const longestClock = 24 * time.Hour

// message is a manager's request, in any notation. Terms stay text until the
// match's rules can read them.
type message struct {
	// kind is info, ping, preview, start, play, stop or abort.
	kind                  string
	id, role, rules       string
	startClock, playClock time.Duration
	// moves is the last joint move, or nil.
	moves []string
	// infix marks Stanford's notation, in which the moves may instead be one
	// move alone. lastMove is then all of that argument.
	infix    bool
	lastMove string
}

// notation is one way of writing messages and their replies.
type notation interface {
	// read returns the message's kind even beside an error, if it got that far.
	read(text string) (message, error)
	info(name, status string) string
	move(*reasoner.Rules, reasoner.Term) string
	refusal(error) string
}

// notationOf tells how a message is written.
func notationOf(text string) notation {
	if infixMessage.MatchString(text) {
		return stanford{}
	}
	return kif{}
}

// kif is the notation of ggp-base, Tiltyard and the Dresden GameController.
type kif struct{}

// kifArguments gives the arguments that each kind of message needs.
var kifArguments = map[string][]string{
	"info": nil, "ping": nil,
	"preview": {"RULES", "CLOCK"},
	"start":   {"ID", "ROLE", "RULES", "STARTCLOCK", "PLAYCLOCK"},
	"play":    {"ID", "MOVES"},
	"stop":    {"ID", "MOVES"},
	"abort":   {"ID"},
}

func (kif) read(text string) (m message, err error) {
	items, err := term.Split(text)
	if err != nil {
		return m, fmt.Errorf("cannot read the message: %w", err)
	}
	if len(items) == 0 {
		return m, errors.New("the message is empty")
	}
	kind, args := term.Fold(items[0]), items[1:]
	needed, known := kifArguments[kind]
	if !known {
		return m, fmt.Errorf("unknown message %.40s", items[0])
	}
	m.kind = kind
	if len(args) < len(needed) {
		return m, fmt.Errorf("%s needs %s", strings.ToUpper(kind), strings.Join(needed, " "))
	}
	switch kind {
	case "start":
		m.id, m.role = args[0], args[1]
		if !strings.HasPrefix(args[2], "(") {
			return m, errors.New("the rules must be a list")
		}
		m.rules = args[2][1 : len(args[2])-1]
		err = m.readClocks(args[3], args[4])
	case "play", "stop":
		m.id = args[0]
		m.moves, err = readJointMove(args[1:])
	case "abort":
		m.id = args[0]
	}
	return m, err
}

func readJointMove(args []string) ([]string, error) {
	if term.Fold(args[0]) == "nil" {
		return nil, nil
	}
	moves, err := term.Split(args[0])
	switch {
	case err != nil && len(args) == 3:
		return nil, errors.New("this is a GDL-II message; register the player for GDL version 1")
	case err != nil:
		return nil, errors.New("the moves must be NIL or a list")
	}
	return moves, nil
}

func (m *message) readClocks(start, play string) (err error) {
	if m.startClock, err = readClock("start", start); err != nil {
		return err
	}
	if m.playClock, err = readClock("play", play); err == nil && m.playClock == 0 {
		err = errors.New("the play clock must be above 0")
	}
	return err
}

func readClock(which, text string) (time.Duration, error) {
	seconds, err := strconv.ParseFloat(text, 64)
	if err != nil || !(seconds >= 0 && seconds <= longestClock.Seconds()) {
		return 0, fmt.Errorf("the %s clock must be from 0 to %g seconds, not %.40s", which, longestClock.Seconds(), text)
	}
	return time.Duration(math.Round(seconds * float64(time.Second))), nil
}

func (kif) info(name, status string) string {
	return fmt.Sprintf("((name %s) (status %s) (species %s))", symbol(name), status, species)
}

func (kif) move(rules *reasoner.Rules, move reasoner.Term) string { return rules.FormatKIF(move) }

func (kif) refusal(err error) string { return fmt.Sprintf("(error %+q)", err) }

// symbol makes one KIF token of any text.
func symbol(text string) string {
	return strings.Map(func(r rune) rune {
		if r <= ' ' || r > '~' || strings.ContainsRune("();", r) {
			return '_'
		}
		return r
	}, text)
}
