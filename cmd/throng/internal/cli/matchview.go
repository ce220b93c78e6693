package cli

import (
	"fmt"
	"strconv"
	"strings"

	"throng/protocol"
	"throng/reasoner"
)

// matchSummary is the JSON of a match's result.
type matchSummary struct {
	Roles   []string `json:"roles"`
	Players []string `json:"players"`
	Goals   []int    `json:"goals"`
	Errors  []int    `json:"errors"`
	Steps   int      `json:"steps"`
}

func summarise(h protocol.History) matchSummary {
	summary := matchSummary{Roles: roleNames(h), Players: h.Players, Goals: h.Goals, Errors: make([]int, len(h.Players)), Steps: len(h.Steps) - 1}
	for _, step := range h.Steps {
		for role, fault := range step.Errors {
			if fault != "" {
				summary.Errors[role]++
			}
		}
	}
	return summary
}

// roleNames numbers the roles of a history that has no rules, as from a record of ggp-base's.
func roleNames(h protocol.History) []string {
	if h.Rules != nil {
		return spell(h.Rules, h.Rules.Roles())
	}
	names := make([]string, len(h.Players))
	for role := range names {
		names[role] = fmt.Sprintf("role%d", role+1)
	}
	return names
}

// spell writes terms as the rules' author does, or as they are if rules is nil.
func spell(rules *reasoner.Rules, terms []reasoner.Term) []string {
	texts := make([]string, len(terms))
	for i, t := range terms {
		if texts[i] = string(t); rules != nil {
			texts[i] = rules.Format(t)
		}
	}
	return texts
}

// matchView prints a match for people as it grows.
type matchView struct {
	*app
	// showStates prints the facts that a board does not show, after every move.
	showStates bool
	shown      int
	board      *matchBoard
}

// show prints the steps that are new, and the result once there is one.
func (v *matchView) show(h protocol.History) {
	for ; v.shown < len(h.Steps); v.shown++ {
		if v.shown == 0 {
			v.showHeading(h)
		}
		v.showStep(h, v.shown)
	}
	if h.Over() {
		v.showResult(h)
	}
}

func (v *matchView) showHeading(h protocol.History) {
	seats := roleNames(h)
	for role, name := range h.Players {
		if name != "" {
			seats[role] = name + " as " + seats[role]
		}
	}
	title := h.ID
	if h.Rules != nil {
		title = h.Rules.Name()
	}
	v.printf("%s: %s\n\n", safe(title), safe(strings.Join(seats, ", ")))
}

func (v *matchView) showStep(h protocol.History, number int) {
	step, roles := h.Steps[number], roleNames(h)
	var moves []string
	for role, move := range spell(h.Rules, step.Moves) {
		moves = append(moves, roles[role]+": "+move)
	}
	if number > 0 {
		v.printf("%3d. %s\n", number, safe(strings.Join(moves, "   ")))
	}
	for role, fault := range step.Errors {
		if fault != "" {
			v.printf("     %s %s\n", safe(roles[role]), safe(describeFault(fault, number == 0)))
		}
	}
	v.showPosition(h, number)
}

func (v *matchView) showPosition(h protocol.History, number int) {
	if v.json {
		return
	}
	if v.board == nil {
		v.board = newMatchBoard(h)
	}
	facts := h.Steps[number].Facts
	if v.board.layout != nil {
		var drawing string
		drawing, facts = v.board.layout.Text(facts, v.board.legal(facts))
		v.printf("\n")
		for line := range strings.Lines(drawing) {
			v.printf("%s\n", strings.TrimRight("     "+line, " \n"))
		}
		v.printf("\n")
	}
	if v.showStates && len(facts) > 0 {
		v.printf("%s\n", wrap(spell(h.Rules, facts), "     "))
	}
}

func describeFault(fault string, atStart bool) string {
	text := "had the error " + fault
	if move, illegal := strings.CutPrefix(fault, "IL "); illegal {
		text = "sent the illegal move " + move
	} else if fault == "TO" {
		text = "was late"
	} else if fault == "CE" {
		text = "failed to answer"
	}
	if atStart {
		return text + " at the start"
	}
	return text + ", so its move was made for it"
}

func (v *matchView) showResult(h protocol.History) {
	summary := summarise(h)
	if h.Goals == nil {
		v.printf("\nAborted after %s.\n", plural(summary.Steps, "step"))
		return
	}
	rows := [][]string{{"role", "player", "goal", "errors"}}
	for role, name := range summary.Roles {
		rows = append(rows, []string{name, h.Players[role], strconv.Itoa(h.Goals[role]), strconv.Itoa(summary.Errors[role])})
	}
	v.printf("\n")
	v.printTable("llr", rows)
}

// wrap sets items in lines that fit a terminal.
func wrap(items []string, indent string) string {
	const width = 80
	var text strings.Builder
	line := indent
	for _, item := range items {
		if item = safe(item); line != indent && len(line)+len(item) > width {
			text.WriteString(strings.TrimRight(line, " ") + "\n")
			line = indent
		}
		line += item + "  "
	}
	return text.String() + strings.TrimRight(line, " ") + "\n"
}
