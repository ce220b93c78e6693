// Package games holds Throng's own rule sheets, and finds a game by its name,
// its file or its URL.
package games

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"throng/reasoner"
)

const maxSheet = reasoner.MaxSheetSize

//go:embed sheets
var sheets embed.FS

// embedded maps each game's name to its sheet.
var embedded = func() map[string]string {
	texts := map[string]string{}
	files, _ := sheets.ReadDir("sheets") // embedded files are always readable
	for _, file := range files {
		text, _ := sheets.ReadFile("sheets/" + file.Name())
		texts[strings.TrimSuffix(file.Name(), path.Ext(file.Name()))] = string(text)
	}
	return texts
}()

// Names returns the names of the embedded games, sorted.
func Names() []string {
	names := make([]string, 0, len(embedded))
	for name := range embedded {
		names = append(names, name)
	}
	slices.Sort(names)
	return names
}

// Summary describes an embedded game in one line. It is empty for any other name.
func Summary(name string) string {
	comment, _, _ := strings.Cut(embedded[name], "\n")
	return strings.Trim(comment, ";% \r")
}

// Read returns the sheet of a game, and the name by which errors should call
// it. The game is an embedded name, a file or a URL. An embedded name wins over
// a file of the same name, which can be reached as ./NAME.
func Read(ctx context.Context, game string) (name string, text []byte, err error) {
	if err := ctx.Err(); err != nil {
		return "", nil, err
	}
	if sheet, ok := embedded[game]; ok {
		return game, []byte(sheet), nil
	}
	if isURL(game) {
		return readURL(ctx, game)
	}
	if text, err = readFile(game); err != nil {
		return "", nil, err
	}
	return game, text, nil
}

// Load reads and parses the rules of a game, which is named as for [Read].
func Load(ctx context.Context, game string) (*reasoner.Rules, error) {
	name, text, err := Read(ctx, game)
	if err != nil {
		return nil, err
	}
	return reasoner.Parse(name, text)
}

func readFile(name string) ([]byte, error) {
	file, err := os.Open(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, unknownGame(name)
	} else if err != nil {
		return nil, err
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil && info.IsDir() {
		return nil, fmt.Errorf("%s is a folder; name the rule sheet in it", name)
	}
	return readSheet(name, file)
}

// readSheet stops at the size limit, so that even an endless source is refused quickly.
func readSheet(name string, source io.Reader) ([]byte, error) {
	text, err := io.ReadAll(io.LimitReader(source, maxSheet+1))
	if err != nil {
		return nil, err
	}
	if len(text) > maxSheet {
		return nil, fmt.Errorf("%s: the sheet is larger than %d MiB", name, maxSheet>>20)
	}
	return text, nil
}

func unknownGame(game string) error {
	if near := strings.NewReplacer("-", "", "_", "", " ", "").Replace(strings.ToLower(game)); embedded[near] != "" {
		return fmt.Errorf("%q is neither a file nor an embedded game; did you mean %s?", game, near)
	}
	if strings.ContainsAny(game, `./\`) {
		return fmt.Errorf("%s: %w", game, fs.ErrNotExist)
	}
	return fmt.Errorf("%q is neither a file nor an embedded game (%s)", game, strings.Join(Names(), ", "))
}
