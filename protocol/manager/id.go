package manager

import (
	"fmt"
	"math/rand/v2"
	"regexp"

	"throng/internal/repository"
)

var (
	// gameInName finds the game's own name in that of its file or its folder.
	gameInName = regexp.MustCompile(`([^/\\.]*)(\.[^/\\]*)?$`)
	notInID    = regexp.MustCompile(`[^\w-]`)
)

// newID has the form of Tiltyard's ids, HOST.GAME.NUMBER, from which a player can name its record.
func newID(name string) string {
	name, _ = repository.CutVersion(name)
	game := notInID.ReplaceAllString(gameInName.FindStringSubmatch(name)[1], "_")
	return fmt.Sprintf("throng.%.40s.%018d", game, rand.Int64N(1e18))
}
