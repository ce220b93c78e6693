// Package repository reads the addresses of games in a repository such as ggp.org's, which end in /games/NAME/ or /games/NAME/vN/.
package repository

import (
	"regexp"
	"strings"
)

var (
	version = regexp.MustCompile(`/v\d+$`)
	game    = regexp.MustCompile(`/games/[^/.?#]+$`)
)

// CutVersion returns an address or a path without its last slash and its version, and reports whether it had a version.
func CutVersion(address string) (folder string, found bool) {
	address = strings.TrimSuffix(address, "/")
	folder = version.ReplaceAllString(address, "")
	return folder, folder != address
}

// IsGame reports whether an address or a path ends as a game's does, with or without the last slash.
func IsGame(address string) bool {
	folder, _ := CutVersion(address)
	return game.MatchString(folder)
}
