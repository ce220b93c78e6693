package cli

import (
	"fmt"
	"slices"

	"throng/cmd/throng/internal/record"
	"throng/cmd/throng/internal/spell"
	"throng/protocol"
)

// matchSummary is the JSON of a match's result.
type matchSummary struct {
	Roles   []string `json:"roles"`
	Players []string `json:"players"`
	Goals   []int    `json:"goals"`
	Errors  []int    `json:"errors"`
	Steps   int      `json:"steps"`
	// Forfeited names the roles whose players could not be reached.
	Forfeited []string `json:"forfeited,omitempty"`
	// Fallbacks says of each player that did not run on the best or the chosen back end where it ran, and why.
	Fallbacks []string `json:"fallbacks,omitempty"`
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
	for _, role := range h.Absent {
		if h.Goals != nil {
			summary.Forfeited = append(summary.Forfeited, summary.Roles[role])
		}
	}
	for role, name := range h.Players {
		if report := record.LastReport(h, role); report.Fallback != "" {
			summary.Fallbacks = append(summary.Fallbacks, fmt.Sprintf("%s fell back to the %s back end: %s", name, report.Backend, report.Fallback))
		}
	}
	return summary
}

// roleNames numbers the roles of a history that has no rules, as from a record of ggp-base's.
func roleNames(h protocol.History) []string {
	if h.Rules != nil {
		return spell.All(h.Rules, h.Rules.Roles())
	}
	names := make([]string, len(h.Players))
	for role := range names {
		names[role] = fmt.Sprintf("role%d", role+1)
	}
	return names
}

func isChance(h protocol.History, role int) bool {
	return h.Rules != nil && !slices.Contains(seatedRoles(h.Rules), role)
}
