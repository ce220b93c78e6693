package web

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"time"

	"throng/cmd/throng/internal/board"
	"throng/cmd/throng/internal/spell"
	"throng/games"
	"throng/reasoner"
)

// nobody stands for no role.
const nobody = -1

// gameInfo is what the page knows of a game.
type gameInfo struct {
	ID   string `json:"id"`
	Text string `json:"text"`
	// Prelude is the rules that come before an answer to the exercise.
	Prelude string   `json:"prelude"`
	Roles   []string `json:"roles"`
	// Chance is the role that moves at random, or nobody.
	Chance int           `json:"chance"`
	Hidden bool          `json:"hidden"`
	Layout *board.Layout `json:"layout"`
	// Views holds, by role, the board of what it knows in a game of hidden information.
	Views []*board.View `json:"views"`
	// Sample is a position from the middle of a game, for a picture.
	Sample []board.Piece `json:"sample"`
}

// game is a sheet that has been loaded. It is safe for concurrent use.
type game struct {
	gameInfo
	sheet sheet
	rules *reasoner.Rules
	// turn is held by the call that is searching the game.
	turn chan struct{}
}

// At most maxGames are kept, and fewer if they are large. The page loads a forgotten one again.
const (
	maxGames = 24
	// parsedSize is about how many bytes a byte of a sheet takes once it is parsed.
	parsedSize = 32
)

// sheet is a text of the user's, which may follow rules that they do not see.
type sheet struct{ prelude, text string }

func (s sheet) whole() []byte { return []byte(s.prelude + s.text) }

type loadRequest struct {
	// Name is an embedded game, if there is no Text.
	Name     string  `json:"name"`
	Text     *string `json:"text"`
	Exercise bool    `json:"exercise"`
	// Strict refuses every error in the text, also one that play can get past.
	Strict bool `json:"strict"`
}

func (s *Server) load(ctx context.Context, request loadRequest) (gameInfo, error) {
	source, err := request.sheet(ctx)
	if err != nil {
		return gameInfo{}, err
	}
	g, err := s.open(ctx, source)
	if err != nil {
		return gameInfo{}, err
	}
	if request.Strict && len(g.rules.Breaches()) > 0 {
		return g.gameInfo, source.refuse(ctx, nil)
	}
	return g.gameInfo, nil
}

func (r loadRequest) sheet(ctx context.Context) (source sheet, err error) {
	if r.Text == nil {
		source.text, err = embedded(ctx, r.Name)
		return source, err
	}
	source.text = *r.Text
	if r.Exercise {
		source.prelude, err = exerciseRules(ctx)
	}
	return source, err
}

// embedded never reads a file or a URL, as games.Read would for another name.
func embedded(ctx context.Context, name string) (string, error) {
	if !slices.Contains(games.Names(), name) {
		return "", fmt.Errorf("there is no embedded game %.80q", name)
	}
	_, text, err := games.Read(ctx, name)
	return string(text), err
}

// loaded finds a game by the id that the page was given.
func (s *Server) loaded(id string) (*game, error) {
	g, found := s.games.get(id)
	if !found {
		return nil, &refusal{Message: "The game is not loaded.", Forgotten: true}
	}
	return g, nil
}

// open loads a sheet, unless it is loaded already.
func (s *Server) open(ctx context.Context, source sheet) (*game, error) {
	id := fmt.Sprintf("%d-%x", len(source.prelude), sha256.Sum256(source.whole()))
	if g, found := s.games.get(id); found {
		return g, nil
	}
	g := &game{gameInfo: gameInfo{ID: id, Text: source.text, Prelude: source.prelude, Chance: nobody, Sample: []board.Piece{}}, sheet: source, turn: make(chan struct{}, 1)}
	if source.prelude != "" {
		// Half-written effects say little about the board, so borrow the real game's.
		reference, err := s.exerciseReference(ctx)
		if err != nil {
			return nil, err
		}
		g.Layout = reference.Layout
	}
	if err := s.read(ctx, g); err != nil {
		return nil, err
	}
	return s.games.add(id, g, max(int64(len(source.text))*parsedSize, s.games.capacity/maxGames)), nil
}

// read parses a game's sheet, and infers its board.
func (s *Server) read(ctx context.Context, g *game) error {
	work, err := s.provers.take(ctx, nil)
	if err != nil {
		return err
	}
	defer work.release()
	ctx, cancel := context.WithTimeout(ctx, s.clocks.rules)
	defer cancel()
	if g.rules, err = reasoner.Parse("rules", g.sheet.whole()); err != nil {
		return g.sheet.refuse(ctx, err)
	}
	g.Roles, g.Hidden = spell.All(g.rules, g.rules.Roles()), g.rules.Hidden()
	if role, ok := g.rules.Chance(); ok {
		g.Chance = role
	}
	if g.sheet.prelude == "" {
		g.Layout, g.Views = board.FromRules(ctx, g.rules), board.Views(ctx, g.rules)
	}
	if g.Layout != nil {
		g.Sample = list(g.Layout.Example)
	} else if err := s.tryOut(ctx, g.rules); err != nil {
		return err
	}
	return ctx.Err() // a board from a sample that was cut short must not be kept
}

// tryOut plays a few steps, so that rules whose terms explode are refused before a match begins.
func (s *Server) tryOut(ctx context.Context, rules *reasoner.Rules) error {
	const steps, patience = 32, time.Second
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	game, err := newProver(ctx, rules, s.budget.provers.each)
	c := &cursor{game: game}
	if err == nil {
		defer game.Close()
		err = c.goTo(ctx, game.Initial())
	}
	for step := 0; step < steps && err == nil && c.playable(); step++ {
		var joint []reasoner.Term
		for _, legal := range c.legal {
			joint = append(joint, legal[0])
		}
		err = c.play(ctx, joint)
	}
	if ctx.Err() != nil || len(rules.Limits()) > 0 {
		return nil // slow rules can be played, and so can a counter that overflows only on this line
	}
	return err
}

// prove lends out the game on the prover, which needs no wait for compiling, for as long as rules may take.
func (s *Server) prove(ctx context.Context, g *game, use func(context.Context, *reasoner.Game) error) error {
	work, err := s.provers.take(ctx, g.ID)
	if err != nil {
		return err
	}
	defer work.release()
	ctx, cancel := context.WithTimeout(ctx, s.clocks.rules)
	defer cancel()
	if work.kept == nil {
		if work.kept, err = newProver(ctx, g.rules, s.budget.provers.each); err != nil {
			return err
		}
	}
	if err = use(ctx, work.kept); err != nil {
		work.kept = nil // it may have filled its memory
	}
	return err
}

func newProver(ctx context.Context, rules *reasoner.Rules, memory int64) (*reasoner.Game, error) {
	return reasoner.Compile(ctx, rules, reasoner.Options{Backend: "prover", Memory: memory})
}
