package cli

import (
	"fmt"
	"slices"
	"strings"
)

func (a *app) printAnalysis(r analysis, mixed bool, line string) {
	a.printf("%s: %s leaves and %s playouts in %.2f s on %s\n\n", safe(r.Game), grouped(r.Leaves), grouped(r.Playouts), r.Seconds, r.Backend)
	var values []string
	for role, name := range r.Roles {
		values = append(values, fmt.Sprintf("%s %.1f", safe(name), r.Value[role]))
	}
	if r.Proven {
		values = append(values, "proven")
	}
	a.printf("Value: %s\n", strings.Join(values, ", "))

	anyChoice := slices.ContainsFunc(r.Moves, func(moves []analyzedMove) bool { return len(moves) > 1 })
	for role, moves := range r.Moves {
		if len(moves) > 1 || len(moves) == 1 && !anyChoice {
			a.printf("\n")
			a.printCandidates(r.Roles[role], moves, mixed)
		}
	}
	if line == "" {
		a.printf("\nThe game is over.\n")
	} else {
		a.printf("\nBest line: %s\n", safe(line))
	}
	if r.Played != nil {
		a.printf("Played: (%s)\n", safe(strings.Join(r.Played, " ")))
	}
}

func (a *app) printCandidates(role string, moves []analyzedMove, mixed bool) {
	rows := [][]string{{"move of " + role, "visits", "value", "proven"}}
	if mixed {
		rows[0] = append(rows[0], "probability")
	}
	for _, m := range moves {
		row := []string{m.Move, grouped(m.Visits), fmt.Sprintf("%.1f", m.Value), m.proof()}
		if mixed {
			row = append(row, fmt.Sprintf("%.3f", m.Probability))
		}
		rows = append(rows, row)
	}
	a.printTable("lrrlr", rows)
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
