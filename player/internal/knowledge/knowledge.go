// Package knowledge keeps trained nets in a folder, under the canonical forms of their games.
package knowledge

import (
	"errors"
	"io/fs"
	"slices"

	"throng/internal/engine"
	"throng/internal/term"
	"throng/player/internal/canonical"
	"throng/player/internal/neural"
	"throng/player/internal/strategy"
	"throng/reasoner"
)

// An Entry is the place of one compiled game in a folder. It goes by the names of
// inputs and roles, since another sheet of the same game numbers them otherwise.
type Entry struct {
	folder Folder
	form   canonical.Form
	game   string
	roles  []term.Term
}

// Entry fails for a game that cannot be stored.
func (f Folder) Entry(game *reasoner.Game) (*Entry, error) {
	if engine.Of(game).Network() == nil {
		return nil, errors.New("the game is not compiled, or only part by part, so it has no circuit for a net")
	}
	form, err := canonical.Of(game.Rules())
	if err != nil {
		return nil, err
	}
	e := &Entry{folder: f, form: form, game: game.Rules().Name()}
	for _, role := range game.Roles() {
		e.roles = append(e.roles, form.Rename(role))
	}
	return e, nil
}

// Path is that of the game's file, which may not exist.
func (e *Entry) Path() string { return e.folder.pathOf(e.form.Key) }

// Read returns the stored net, or the zero value if there is none.
func (e *Entry) Read() (l strategy.Learnt, err error) {
	r, err := e.folder.read(e.form.Key)
	if errors.Is(err, fs.ErrNotExist) {
		return l, nil
	} else if err != nil {
		return l, err
	}
	if !slices.Equal(slices.Sorted(slices.Values(r.Roles)), slices.Sorted(slices.Values(e.roles))) {
		return l, errors.New("it is damaged: its roles are not the game's")
	}
	e.folder.touch(e.form.Key)

	w := neural.Weights{Inputs: r.rows[:len(r.Facts)], Bias: r.rows[len(r.Facts)], Steps: r.Steps}
	for _, name := range r.Facts {
		w.Names = append(w.Names, e.form.Restore(name))
	}
	var stored []int
	for _, role := range e.roles {
		stored = append(stored, slices.Index(r.Roles, role))
	}
	heads := slices.Collect(slices.Chunk(r.rows[len(r.Facts)+1:], len(stored)))
	for _, mover := range append(stored, len(stored)) {
		var own [][]float32
		for _, role := range stored {
			own = append(own, heads[mover][role])
		}
		w.Heads = append(w.Heads, own)
	}
	return strategy.Learnt{Weights: w, Strong: r.Strong}, nil
}

// Write stores a net, unless the folder has one of this game with more steps behind it.
func (e *Entry) Write(l strategy.Learnt) error {
	r := &record{
		Key: e.form.Key, Game: e.game, Steps: l.Steps, Strong: l.Strong,
		Net: netKind, Width: len(l.Bias), Roles: e.roles, rows: l.Rows(),
	}
	for _, name := range l.Names {
		r.Facts = append(r.Facts, e.form.Rename(name))
	}
	return e.folder.write(r)
}
