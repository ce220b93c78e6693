// Package bridge makes the page that relays Gamemaster's messages, which pass
// between browser tabs through localStorage, to a player over HTTP.
package bridge

import (
	_ "embed"
	"fmt"
	"html/template"
	"net/url"
	"regexp"
	"strings"
)

var (
	//go:embed page.html
	layout string
	//go:embed relay.js
	script string

	page = template.Must(template.New("page").Parse(layout))

	// The manager reads the name as a term, so it must be a constant.
	constant = regexp.MustCompile(`^[a-z0-9][A-Za-z0-9_.+*/-]*$`)
)

// Page returns the bridge for the player of this name at this address.
func Page(name, player string) (string, error) {
	if !constant.MatchString(name) {
		return "", fmt.Errorf("the name %q will not do for Gamemaster: start with a small letter, and use only letters, digits and _ . -", name)
	}
	if address, err := url.Parse(player); err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https" {
		return "", fmt.Errorf("the player's address must look like http://127.0.0.1:9147, not %q", player)
	}
	var out strings.Builder
	err := page.Execute(&out, map[string]any{"Name": name, "Player": player, "Script": template.JS(script)})
	return out.String(), err
}
