// Package entrant reads players as the command line names them, such as
// "fast=mcts:threads=1:nodes=20000", and seats them at a match.
package entrant

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"throng/cmd/throng/internal/bytesize"
	"throng/player"
	"throng/protocol"
)

// The kinds of entrant.
const (
	MCTS   = "mcts"
	UCT    = "uct"
	Random = "random"
	Human  = "human"
	Remote = "remote"
)

// Entrant is a player with its label and settings. A setting that is zero was not given.
type Entrant struct {
	// Label names it in results. Without one of its own, that is its Spec.
	Label string
	// Spec is the text after the label, which Parse reads back.
	Spec string
	Kind string
	// Address is where a Remote entrant listens.
	Address protocol.Remote

	player.Options
	// noKnowledge keeps the folder of the settings from it.
	noKnowledge bool
}

// Backends lists those of every machine, since another one may play the match.
var Backends = []string{"avx512", "avx2", "neon", "portable", "prover"}

var (
	labelled = regexp.MustCompile(`^([^:=]*)=(.*)$`)
	// driveLetter matches a colon that belongs to a Windows path.
	driveLetter = regexp.MustCompile(`^knowledge=[A-Za-z]:[\\/]`)
)

// Parse reads [LABEL=]KIND[:SETTING=VALUE…] or [LABEL=]URL.
func Parse(text string) (Entrant, error) {
	e := Entrant{Label: text, Spec: text}
	if parts := labelled.FindStringSubmatch(text); parts != nil {
		e.Label, e.Spec = parts[1], parts[2]
	}
	if err := e.readSpec(); err != nil {
		return Entrant{}, fmt.Errorf("player %q: %w", text, err)
	}
	return e, nil
}

// ParseAll reads a list of entrants.
func ParseAll(texts []string) ([]Entrant, error) {
	entrants := make([]Entrant, len(texts))
	for i, text := range texts {
		var err error
		if entrants[i], err = Parse(text); err != nil {
			return nil, err
		}
	}
	return entrants, nil
}

func (e *Entrant) readSpec() (err error) {
	if e.Label == "" {
		return errors.New("the label is empty")
	}
	if strings.Contains(e.Spec, "://") {
		e.Kind = Remote
		e.Address, err = ParseAddress(e.Spec)
		return err
	}
	parts := strings.Split(e.Spec, ":")
	switch e.Kind = strings.ToLower(parts[0]); e.Kind {
	case MCTS, UCT:
	case Random, Human:
		if len(parts) > 1 {
			return fmt.Errorf("%s has no settings", e.Kind)
		}
	default:
		return errors.New("want mcts, uct, random, human or an address such as http://127.0.0.1:9147")
	}
	for i := len(parts) - 1; i > 1; i-- {
		if driveLetter.MatchString(parts[i-1] + ":" + parts[i]) {
			parts = slices.Replace(parts, i-1, i+1, parts[i-1]+":"+parts[i])
		}
	}
	for _, setting := range parts[1:] {
		key, value, _ := strings.Cut(setting, "=")
		if err := e.set(key, value); err != nil {
			return fmt.Errorf("%s: %w", key, err)
		}
	}
	return e.Check()
}

func (e *Entrant) set(key, value string) (err error) {
	switch key {
	case "threads":
		e.Threads, err = count(value, 4096)
	case "nodes":
		e.Nodes, err = count(value, 1<<30)
	case "memory":
		e.Memory, err = bytesize.Parse(value)
	case "backend":
		if e.Backend = value; !slices.Contains(Backends, value) {
			err = fmt.Errorf("want one of %s", strings.Join(Backends, ", "))
		}
	case "seed":
		if e.Seed, err = strconv.ParseUint(value, 10, 64); err != nil || e.Seed == 0 {
			err = errors.New("want a whole number above 0")
		}
	default:
		if e.Kind != MCTS {
			return errors.New("unknown setting; there are threads, nodes, memory, backend and seed")
		}
		return e.setSearch(key, value)
	}
	return err
}

// setSearch takes the settings that the yardstick, being fixed, has not.
func (e *Entrant) setSearch(key, value string) (err error) {
	switch key {
	case "evaluator":
		if e.Evaluator = value; value == "auto" {
			e.Evaluator = ""
		} else if value == "" {
			err = errors.New("want auto, playouts or net")
		}
	case "solver":
		e.NoSolver, err = switchedOff(value)
	case "lead":
		e.OwnGoal, err = switchedOff(value)
	case "learn":
		e.NoLearning, err = switchedOff(value)
	case "knowledge":
		if e.noKnowledge = value == "" || value == "off"; !e.noKnowledge {
			e.Knowledge = value
		}
	case "c":
		e.Exploration, err = positive(value)
	case "clock":
		e.ClockShare, err = positive(value)
	default:
		err = errors.New("unknown setting; there are threads, nodes, memory, backend, seed, evaluator, solver, learn, lead, knowledge, c and clock")
	}
	return err
}

func switchedOff(text string) (bool, error) {
	on, err := strconv.ParseBool(text)
	if err != nil {
		return false, errors.New("want true or false")
	}
	return !on, nil
}

func positive(text string) (float64, error) {
	value, err := strconv.ParseFloat(text, 64)
	if err != nil || !(value > 0) {
		return 0, errors.New("want a number above 0, such as 0.5")
	}
	return value, nil
}

func count(text string, most int) (int, error) {
	value, err := strconv.Atoi(text)
	if err != nil || value < 1 || value > most {
		return 0, fmt.Errorf("want a whole number from 1 to %d", most)
	}
	return value, nil
}

// ParseAddress checks a player's URL.
func ParseAddress(text string) (protocol.Remote, error) {
	address, err := url.Parse(text)
	if err != nil || address.Hostname() == "" || address.Scheme != "http" && address.Scheme != "https" {
		return "", errors.New("want an address such as http://127.0.0.1:9147")
	}
	if address.User != nil {
		return "", errors.New("an address may not hold a password, which records would keep")
	}
	return protocol.Remote(strings.TrimSuffix(text, "/")), nil
}

// KnowledgeOr returns its folder of knowledge, which is the given one unless its spec says otherwise.
func (e Entrant) KnowledgeOr(folder string) string {
	if e.noKnowledge {
		return ""
	}
	return cmp.Or(e.Knowledge, folder)
}

// Untimed reports whether something other than the clock ends its thinking. The
// random player is among these, or load could change a match that a seed repeats.
func (e Entrant) Untimed() bool { return e.Kind != Remote && (e.Kind != MCTS || e.Nodes > 0) }

func (e Entrant) searches() bool { return e.Kind == MCTS || e.Kind == UCT }
