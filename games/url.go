package games

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"throng/internal/repository"
)

const fetchTimeout = time.Minute

func isURL(game string) bool {
	scheme, _, found := strings.Cut(strings.ToLower(game), "://")
	return found && (scheme == "http" || scheme == "https")
}

// metadata is a repository's description of a game.
type metadata struct {
	Rulesheet string `json:"rulesheet"`
	Version   *int   `json:"version"`
}

// readURL fetches a sheet, or the sheet of a game in a repository.
func readURL(ctx context.Context, game string) (name string, text []byte, err error) {
	address, err := url.Parse(game)
	if err != nil || address.Host == "" {
		return "", nil, fmt.Errorf("%q is not a valid URL", game)
	}
	ctx, cancel := context.WithTimeout(ctx, fetchTimeout)
	defer cancel()
	name = address.Redacted()

	// A repository answers a game's path only with a slash at the end.
	if repository.IsGame(address.Path) && !strings.HasSuffix(address.Path, "/") {
		folder := address.JoinPath("/")
		if text, err := fetch(ctx, folder); err == nil {
			if about, ok := readMetadata(text); ok {
				text, err = fetchListed(ctx, folder, about)
				return name, text, err
			}
		}
	}
	if text, err = fetch(ctx, address); err != nil {
		return "", nil, err
	}
	if about, ok := readMetadata(text); ok {
		text, err = fetchListed(ctx, address.JoinPath("/"), about)
		return name, text, err
	}
	switch start := bytes.TrimSpace(text); {
	case bytes.HasPrefix(start, []byte("<")):
		return "", nil, fmt.Errorf("%s is a web page; give the address of the plain sheet", name)
	case json.Valid(start) && bytes.ContainsAny(start[:1], "[{"):
		return "", nil, fmt.Errorf("%s is not one game; in a repository, a game's address ends in /games/NAME/", name)
	}
	return name, text, nil
}

func readMetadata(text []byte) (about metadata, ok bool) {
	err := json.Unmarshal(bytes.TrimPrefix(text, []byte("\ufeff")), &about)
	return about, err == nil && about.Rulesheet != ""
}

// Pin returns the address of the version that a repository now gives for a game,
// such as http://games.ggp.org/base/games/nim/v2/. Any other game comes back as it is.
func Pin(ctx context.Context, game string) string {
	address, err := url.Parse(game)
	if err != nil || !isURL(game) || !repository.IsGame(address.Path) {
		return game
	}
	ctx, cancel := context.WithTimeout(ctx, fetchTimeout)
	defer cancel()
	folder := address.JoinPath("/")
	text, _ := fetch(ctx, folder) // Read reports a failure
	if about, ok := readMetadata(text); ok {
		return about.pin(folder).String()
	}
	return game
}

// pin returns the folder of the version that the metadata describes.
func (m metadata) pin(folder *url.URL) *url.URL {
	if _, pinned := repository.CutVersion(folder.Path); pinned || m.Version == nil {
		return folder
	}
	return folder.JoinPath(fmt.Sprintf("v%d/", *m.Version))
}

// fetchListed fetches the sheet that a game's metadata names, from the version that it describes.
func fetchListed(ctx context.Context, folder *url.URL, about metadata) ([]byte, error) {
	return fetch(ctx, about.pin(folder).JoinPath(url.PathEscape(about.Rulesheet)))
}

func fetch(ctx context.Context, address *url.URL) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address.String(), nil)
	if err != nil {
		return nil, err
	}
	response, err := http.DefaultClient.Do(request)
	if failure, ok := errors.AsType[*url.Error](err); ok {
		return nil, fmt.Errorf("%s: %w", address.Redacted(), failure.Err)
	} else if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("%s: HTTP status %d %s", address.Redacted(), response.StatusCode, http.StatusText(response.StatusCode))
	}
	return readSheet(address.Redacted(), response.Body)
}
