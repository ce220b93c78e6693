package rivalry

import (
	"slices"

	"throng/internal/engine"
)

// Teams puts each player of a game in one of two teams, by role: 1 for that of the first player, and -1 for the
// other. Chance has 0. The players of a team get the same goal in every state.
type Teams []int8

// TeamsOf gives each of two players a team of its own. Of more, it takes those for a team whose goals are the same
// wires of the circuit, which is a proof. It returns nil unless that makes two teams.
func TeamsOf(e engine.Engine) Teams {
	players, teams := engine.Players(e), make(Teams, len(e.Roles()))
	alike := func(a, b int) bool {
		network := e.Network()
		return a == b || len(players) > 2 && network != nil && slices.Equal(network.Roles[a].Goals, network.Roles[b].Goals)
	}
	second := slices.IndexFunc(players, func(role int) bool { return !alike(role, players[0]) })
	if second < 0 {
		return nil
	}
	for _, role := range players {
		switch {
		case alike(role, players[0]):
			teams[role] = 1
		case alike(role, players[second]):
			teams[role] = -1
		default:
			return nil
		}
	}
	return teams
}

// Captains returns the first player of each team.
func (t Teams) Captains() (first, second int) { return slices.Index(t, 1), slices.Index(t, -1) }

// Allied reports whether two roles are one, or are in one team. There may be no teams.
func (t Teams) Allied(a, b int) bool { return a == b || t != nil && t[a] == t[b] }

// Rival returns the first player of the team that a player is not in.
func (t Teams) Rival(role int) int { return slices.Index(t, -t[role]) }
