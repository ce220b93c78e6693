// Package record stores matches as ggp-base's match JSON, with additions that
// make a record stand alone.
package record

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"time"

	"throng/internal/host"
	"throng/internal/repository"
	"throng/protocol"
	"throng/reasoner"
)

// Version is the newest format that this program reads, and the one it writes.
const Version = 1

// Record is one match. Whatever is per role is in role order, and terms are KIF.
type Record struct {
	// FormatVersion is 0 in a record of ggp-base's.
	FormatVersion int `json:"formatVersion"`

	MatchID     string `json:"matchId"`
	RandomToken string `json:"randomToken"`
	// StartTime and StateTimes are milliseconds since 1970.
	StartTime    int64   `json:"startTime"`
	StartClock   float64 `json:"startClock"`
	PlayClock    float64 `json:"playClock"`
	PreviewClock float64 `json:"previewClock"`
	GameMetaURL  string  `json:"gameMetaURL,omitempty"`
	IsCompleted  bool    `json:"isCompleted"`
	IsAborted    bool    `json:"isAborted"`
	Scrambled    bool    `json:"scrambled"`

	Players []string `json:"playerNamesFromHost,omitempty"`
	Goals   []int    `json:"goalValues,omitempty"`
	// States, StateTimes and Errors start before the first of the Moves.
	Moves      [][]string `json:"moves"`
	States     []string   `json:"states"`
	StateTimes []int64    `json:"stateTimes"`
	Errors     [][]string `json:"errors,omitempty"`

	// The rest are Throng's additions.
	// ThrongVersion is that of the program that wrote the record.
	ThrongVersion string   `json:"throngVersion,omitempty"`
	GameName      string   `json:"gameName,omitempty"`
	Roles         []string `json:"roles,omitempty"`
	// Sheet is the rules in their author's notation.
	Sheet string `json:"rules,omitempty"`
	// Seed is a string, since JavaScript cannot hold 64 bits.
	Seed    uint64   `json:"seed,string,omitempty"`
	Machine *Machine `json:"machine,omitempty"`
	// Percepts holds what each role saw of each of the Moves, if the game hides anything.
	Percepts [][][]string `json:"percepts,omitempty"`
	// Reports is laid out like Errors, with null for a role of which nothing is known.
	Reports [][]*Report `json:"reports,omitempty"`
	// Absent lists the roles whose players could not be reached. In a completed match they forfeited.
	Absent []int `json:"absent,omitempty"`
	// Partial marks one player's record of a match whose manager hid the other roles' moves.
	// Those moves and percepts are empty, and so are all states but the first.
	Partial bool `json:"partial,omitempty"`
}

// New records a match that has reached at least its initial state.
func New(h protocol.History) *Record {
	spell := speller{h.Rules, map[string]string{}}
	r := &Record{
		FormatVersion: Version, MatchID: h.ID, RandomToken: rand.Text(), StartTime: cmp.Or(h.Began, h.Steps[0].Time).UnixMilli(),
		StartClock: h.StartClock.Seconds(), PlayClock: h.PlayClock.Seconds(), PreviewClock: -1,
		IsCompleted: h.Goals != nil || h.Stopped, IsAborted: h.Aborted, Players: h.Players, Goals: h.Goals, Moves: [][]string{},
		GameName: h.Rules.Name(), Roles: spell.terms(h.Rules.Roles()), Sheet: h.Rules.Text(),
		ThrongVersion: host.Version(), Machine: machineOf(h), Reports: reportsOf(h), Absent: h.Absent, Partial: h.Partial,
		GameMetaURL: metaURL(h.Rules.Name()),
	}
	for i, step := range h.Steps {
		if i > 0 {
			r.Moves = append(r.Moves, spell.terms(step.Moves))
		}
		if step.Percepts != nil {
			seen := make([][]string, len(step.Percepts))
			for role, percepts := range step.Percepts {
				seen[role] = spell.terms(percepts)
			}
			r.Percepts = append(r.Percepts, seen)
		}
		r.States = append(r.States, spell.state(step.Facts))
		r.StateTimes = append(r.StateTimes, step.Time.UnixMilli())
		r.Errors = append(r.Errors, step.Errors)
	}
	return r
}

// plainURL matches an address without a user's name, a query or a fragment.
var plainURL = regexp.MustCompile(`^(?i:https?)://[^@?#]+$`)

// metaURL returns the address from which ggp-base can load a game that has this name, if there is one.
func metaURL(name string) string {
	if plainURL.MatchString(name) && repository.IsGame(name) {
		return strings.TrimSuffix(name, "/") + "/"
	}
	return ""
}

// MarkScrambled notes that the rules were renamed for the match, so that no repository's fit its moves.
func (r *Record) MarkScrambled() { r.Scrambled, r.GameMetaURL = true, "" }

// ErrNoRules is the error of Rules for a record that holds none, as ggp-base's do not.
var ErrNoRules = errors.New("the record holds no rules")

// Rules parses the record's rules.
func (r *Record) Rules() (*reasoner.Rules, error) {
	if r.Sheet == "" {
		return nil, ErrNoRules
	}
	return reasoner.Parse(cmp.Or(r.GameName, "rules"), []byte(r.Sheet))
}

// Joint returns the joint move that leads from one step to the next; the initial state is step 0.
func (r *Record) Joint(step int) ([]reasoner.Term, error) {
	joint, err := parseEach(r.Moves[step], r.Partial)
	if err != nil {
		return nil, fmt.Errorf("move %d: %w", step+1, err)
	}
	return joint, nil
}

// Facts returns the state after so many joint moves.
func (r *Record) Facts(step int) ([]reasoner.Term, error) {
	facts, err := parseState(r.States[step])
	if err != nil {
		return nil, fmt.Errorf("state %d: %w", step, err)
	}
	return facts, nil
}

func (r *Record) percepts(step int) (seen [][]reasoner.Term, err error) {
	seen = make([][]reasoner.Term, len(r.Percepts[step]))
	for role, texts := range r.Percepts[step] {
		if seen[role], err = parseEach(texts, false); err != nil {
			return nil, fmt.Errorf("the percepts of move %d: %w", step+1, err)
		}
		slices.Sort(seen[role])
	}
	return seen, nil
}

// History turns the record back into a match. rules may be nil, and so then are the history's.
func (r *Record) History(rules *reasoner.Rules) (protocol.History, error) {
	roles := r.RoleCount()
	if rules != nil && roles == 0 {
		roles = len(rules.Roles())
	} else if rules != nil && roles != len(rules.Roles()) {
		return protocol.History{}, fmt.Errorf("the record has %d roles and %s has %d", roles, rules.Name(), len(rules.Roles()))
	}
	h := protocol.History{ID: r.MatchID, Rules: rules, StartClock: duration(r.StartClock), PlayClock: duration(r.PlayClock),
		Players: make([]string, roles), Goals: r.Goals, Aborted: r.IsAborted, Absent: r.Absent, Began: time.UnixMilli(r.StartTime),
		Partial: r.Partial, Stopped: r.Partial && r.IsCompleted}
	copy(h.Players, r.Players)
	for i := range r.States {
		step := protocol.Step{Errors: make([]string, roles)}
		var err error
		if step.Facts, err = r.Facts(i); err == nil && i > 0 {
			step.Moves, err = r.Joint(i - 1)
		}
		if err == nil && i > 0 && r.Percepts != nil {
			step.Percepts, err = r.percepts(i - 1)
		}
		if err != nil {
			return protocol.History{}, err
		}
		if i < len(r.Errors) {
			copy(step.Errors, r.Errors[i])
		}
		if i < len(r.Reports) {
			step.Reports, step.Substitutions = readReports(r.Reports[i], roles)
		}
		if i < len(r.StateTimes) {
			step.Time = time.UnixMilli(r.StateTimes[i])
		}
		h.Steps = append(h.Steps, step)
	}
	return h, nil
}

func duration(seconds float64) time.Duration {
	return time.Duration(math.Round(seconds * float64(time.Second)))
}

// RoleCount is 0 for a record that says nothing per role.
func (r *Record) RoleCount() int {
	count := max(len(r.Roles), len(r.Players), len(r.Goals))
	if len(r.Moves) > 0 {
		count = max(count, len(r.Moves[0]))
	}
	return count
}

// ErrorCounts says how many of each role's replies were late, failed or illegal.
func (r *Record) ErrorCounts() []int {
	counts := make([]int, r.RoleCount())
	for _, faults := range r.Errors {
		for role, fault := range faults {
			if fault != "" && role < len(counts) {
				counts[role]++
			}
		}
	}
	return counts
}
