package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"throng/cmd/throng/internal/board"
	"throng/cmd/throng/internal/spell"
	"throng/protocol"
	"throng/reasoner"
)

// maxShown is the length in bytes of the longest term that is printed whole.
const maxShown = 1000

// abridge spells terms for people, who have no use for all of a term that fills pages.
func abridge(rules *reasoner.Rules, terms []reasoner.Term) []string {
	texts := make([]string, len(terms))
	for i, t := range terms {
		if len(t) > maxShown {
			texts[i] = fmt.Sprintf("%.70s...", t)
		} else {
			texts[i] = spell.One(rules, t)
		}
	}
	return texts
}

// matchView prints a match for people as it grows.
type matchView struct {
	*app
	// showStates prints the facts that a board does not show, after every move.
	showStates bool
	// viewers, if there are any, are the roles whose moves and percepts are all that may be shown.
	viewers []int
	shown   int
	board   *matchBoard
	// views holds the board of what each role has been told, where there is one.
	views []*board.View
}

// showNew prints the steps that have not been printed.
func (v *matchView) showNew(ctx context.Context, h protocol.History) {
	for ; v.shown < len(h.Steps) && ctx.Err() == nil; v.shown++ {
		if v.shown == 0 {
			v.showHeading(h)
		}
		v.showStep(ctx, h, v.shown)
	}
}

// showUndo prints the position to which the match goes back.
func (v *matchView) showUndo(ctx context.Context, h protocol.History, step int) {
	v.printf("\nBack to step %d.\n", step)
	v.showStep(ctx, h, step)
	v.shown = step + 1
}

// showEnd prints what was hidden during the match, and the result.
func (v *matchView) showEnd(ctx context.Context, h protocol.History) {
	if v.viewers != nil && ctx.Err() == nil {
		v.viewers = nil
		v.printf("\nThe whole match:\n")
		for number := range h.Steps {
			v.showMoves(h, number)
		}
		v.showPosition(ctx, h, len(h.Steps)-1)
	}
	v.showResult(h)
}

func (v *matchView) showHeading(h protocol.History) {
	seats := roleNames(h)
	for role, name := range h.Players {
		if name != "" {
			seats[role] = name + " as " + seats[role]
		} else if isChance(h, role) {
			seats[role] = "chance as " + seats[role]
		}
	}
	title := h.ID
	if h.Rules != nil {
		title = h.Rules.Name()
	}
	v.printf("%s: %s\n\n", safe(title), safe(strings.Join(seats, ", ")))
}

func (v *matchView) showStep(ctx context.Context, h protocol.History, number int) {
	v.showMoves(h, number)
	if v.viewers == nil {
		v.showPosition(ctx, h, number)
	} else {
		v.showViews(ctx, h, number)
	}
}

func (v *matchView) mayShow(role int) bool {
	return v.viewers == nil || slices.Contains(v.viewers, role)
}

func (v *matchView) showMoves(h protocol.History, number int) {
	step, roles := h.Steps[number], roleNames(h)
	var moves []string
	for role, move := range abridge(h.Rules, step.Moves) {
		if v.mayShow(role) {
			moves = append(moves, roles[role]+": "+cmp.Or(move, "?"))
		}
	}
	if number > 0 {
		v.printf("%3d. %s\n", number, safe(strings.Join(moves, "   ")))
	}
	for role, name := range roles {
		if !v.mayShow(role) {
			continue
		}
		if step.Substitutions != nil && step.Substitutions[role] != "" {
			v.printf("     the server answered for %s: %s\n", safe(name), safe(step.Substitutions[role]))
		}
		if fault := step.Errors[role]; fault != "" {
			v.printf("     %s %s\n", safe(name), safe(describeFault(fault, number == 0)))
		}
		if step.Percepts != nil && len(step.Percepts[role]) > 0 {
			v.printf("%s", wrap(append([]string{name + " sees"}, abridge(h.Rules, step.Percepts[role])...), "     "))
		}
	}
}

func (v *matchView) showPosition(ctx context.Context, h protocol.History, number int) {
	if v.json {
		return
	}
	if v.board == nil {
		v.board = newMatchBoard(ctx, h)
	}
	drawing, facts := v.board.draw(ctx, h.Steps[number].Facts)
	v.showDrawing(drawing)
	if v.showStates && len(facts) > 0 {
		v.printf("%s\n", wrap(abridge(h.Rules, facts), "     "))
	}
}

// showViews draws what each viewer has been told.
func (v *matchView) showViews(ctx context.Context, h protocol.History, number int) {
	if v.json || h.Rules == nil {
		return
	}
	if v.views == nil {
		v.views = board.Views(ctx, h.Rules)
	}
	for _, role := range v.viewers {
		if view := v.views[role]; view != nil {
			drawing, _ := view.Text(view.Notes(h.Steps[:number+1])[number], nil)
			v.showDrawing(drawing)
		}
	}
}

func (v *matchView) showDrawing(drawing string) {
	if drawing == "" {
		return
	}
	v.printf("\n")
	for line := range strings.Lines(drawing) {
		v.printf("%s\n", strings.TrimRight("     "+line, " \n"))
	}
	v.printf("\n")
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
	switch {
	case h.Stopped:
		v.printf("\nThe match ended after %s. Its manager did not tell the goals.\n", plural(summary.Steps, "step"))
	case h.Aborted:
		v.printf("\nAborted after %s.\n", plural(summary.Steps, "step"))
	case h.Goals != nil:
		rows := [][]string{{"role", "player", "goal", "errors"}}
		for role, name := range summary.Roles {
			if !isChance(h, role) {
				rows = append(rows, []string{name, h.Players[role], strconv.Itoa(h.Goals[role]), strconv.Itoa(summary.Errors[role])})
			}
		}
		v.printf("\n")
		v.printTable("llr", rows)
	}
	for _, fallback := range summary.Fallbacks {
		v.printf("%s\n", safe(fallback))
	}
	for _, name := range summary.Forfeited {
		v.printf("%s could not be reached, and forfeited after %s.\n", safe(name), plural(summary.Steps, "step"))
	}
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
