package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

var methodNames = map[string]string{
	"solver": "the solver", "playouts": "a tree with playouts", "net": "a tree with a net",
	"blend": "a tree with a net and playouts", "lead": "a search for the lead", "puzzle": "the puzzle search",
	"split": "a search of each board", "equilibrium": "an equilibrium", "belief": "a search over the states thought possible",
}

func (a *app) printAnalysis(r analysis, mixed bool, line string) {
	a.printf("%s: by %s on %s, after %s leaves and %s playouts in %.2f s\n\n",
		safe(r.Game), cmp.Or(methodNames[r.Method], r.Method), r.Backend, grouped(r.Leaves), grouped(r.Playouts), r.Seconds)
	var values []string
	for role, value := range r.Value {
		values = append(values, fmt.Sprintf("%s %.1f", safe(r.Roles[role]), value))
	}
	if r.Proven {
		values = append(values, "proven")
	}
	a.printf("Value: %s\n", cmp.Or(strings.Join(values, ", "), "not known"))

	anyChoice := slices.ContainsFunc(r.Moves, func(moves []analyzedMove) bool { return len(moves) > 1 })
	for role, moves := range r.Moves {
		if len(moves) > 1 || len(moves) == 1 && !anyChoice {
			a.printf("\n")
			a.printCandidates(r.Roles[role], moves, mixed, r.Leaves)
		}
	}
	switch {
	case r.Belief != nil:
		a.printBelief(r.Belief)
	case line != "":
		a.printf("\nBest line: %s\n", safe(line))
	case len(slices.Concat(r.Moves...)) == 0:
		a.printf("\nThe game is over.\n")
	}
	if r.Played != nil {
		a.printf("Played: (%s)\n", safe(strings.Join(r.Played, " ")))
	}
}

func (a *app) printCandidates(role string, moves []analyzedMove, mixed bool, leaves int64) {
	rows := [][]string{{"move of " + role, "visits", "value", "proven"}}
	if mixed {
		rows[0] = append(rows[0], "probability")
	}
	var visits int64
	for _, m := range moves {
		row := []string{m.Move, "-", m.value(moves[0]), m.proof()}
		if visits += m.Visits; m.Visits > 0 {
			row[1] = grouped(m.Visits)
		}
		if mixed {
			row = append(row, fmt.Sprintf("%.3f", m.Probability))
		}
		rows = append(rows, row)
	}
	a.printTable("lrrlr", rows)
	if visits > leaves {
		a.printf("Visits outnumber leaves, since a return to a known position weighs as much as a batch of new ones.\n")
	}
}

// value shows no mean for a move that the search left when it proved the best to be as good.
func (m analyzedMove) value(best analyzedMove) string {
	switch {
	case !m.Proven && m.High <= best.Low && best.Searched:
		return fmt.Sprintf("at most %d", m.High)
	case !m.Searched:
		return "-"
	}
	return fmt.Sprintf("%.1f", m.Value)
}

func (m analyzedMove) proof() string {
	switch {
	case m.Steps != nil:
		return fmt.Sprintf("yes, ends in %d", *m.Steps)
	case m.Proven:
		return "yes"
	case m.Low > 0 || m.High < 100:
		return fmt.Sprintf("%d to %d", m.Low, m.High)
	}
	return "no"
}
