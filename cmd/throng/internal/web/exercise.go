package web

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"throng/cmd/throng/internal/spell"
	"throng/internal/term"
	"throng/reasoner"
)

// In the exercise the learner writes the effects of one game's move.
const (
	exerciseGame     = "nineboard-epilog"
	exerciseEffects  = "mark("
	exerciseNoEffect = "mark(I,J,K,L) :: true\n"
	comparedPlayouts = 100
)

// exerciseRules returns the game with a move that does nothing.
func exerciseRules(ctx context.Context) (string, error) {
	text, err := embedded(ctx, exerciseGame)
	lines := slices.DeleteFunc(strings.Split(text, "\n"), func(line string) bool { return strings.HasPrefix(line, exerciseEffects) })
	return exerciseNoEffect + strings.Join(lines, "\n") + "\n", err
}

func (s *Server) exerciseReference(ctx context.Context) (*game, error) {
	text, err := embedded(ctx, exerciseGame)
	if err != nil {
		return nil, err
	}
	return s.open(ctx, sheet{text: text})
}

type compareReply struct {
	Playouts int `json:"playouts"`
	Steps    int `json:"steps"`
	difference
}

// difference is where the learner's game leaves ours. What is empty if it never does.
type difference struct {
	Moves   [][]reasoner.Term `json:"moves"`
	What    string            `json:"what"`
	Missing []string          `json:"missing"`
	Extra   []string          `json:"extra"`
}

// compare plays the same random games by both sets of rules, and reports the earliest difference.
func (s *Server) compare(ctx context.Context, request positionRequest) (reply compareReply, err error) {
	g, err := s.loaded(request.Game)
	if err != nil {
		return reply, err
	}
	reference, err := s.exerciseReference(ctx)
	if err != nil {
		return reply, err
	}
	work, err := s.searches.take(ctx, nil)
	if err != nil {
		return reply, err
	}
	defer work.release()
	ctx, cancel := context.WithTimeout(ctx, 4*s.clocks.rules)
	defer cancel()
	ours, theirs := new(cursor), new(cursor)
	if ours.game, err = newProver(ctx, reference.rules, s.budget.searches.each/2); err != nil {
		return reply, err
	}
	if theirs.game, err = newProver(ctx, g.rules, s.budget.searches.each/2); err != nil {
		return reply, err
	}
	random := rand.New(rand.NewPCG(1, 1))
	for longest := math.MaxInt; reply.Playouts < comparedPlayouts && longest >= 0; reply.Playouts++ {
		found, err := comparePlayout(ctx, ours, theirs, random, longest)
		if err != nil {
			return reply, err
		}
		if reply.Steps += len(found.Moves); found.What != "" {
			reply.difference, longest = found, len(found.Moves)-1
		}
	}
	return reply, nil
}

func comparePlayout(ctx context.Context, ours, theirs *cursor, random *rand.Rand, longest int) (found difference, err error) {
	found.Moves = [][]reasoner.Term{}
	for _, c := range []*cursor{ours, theirs} {
		if err := c.goTo(ctx, c.game.Initial()); err != nil {
			return found, err
		}
	}
	for found.note(ours, theirs); found.What == "" && ours.goals == nil && len(found.Moves) < longest; found.note(ours, theirs) {
		var joint []reasoner.Term
		for _, legal := range ours.legal {
			joint = append(joint, legal[random.IntN(len(legal))])
		}
		found.Moves = append(found.Moves, joint)
		for _, c := range []*cursor{ours, theirs} {
			if err := c.play(ctx, joint); err != nil {
				return found, err
			}
		}
	}
	return found, nil
}

// note describes how two positions differ, if they do.
func (d *difference) note(ours, theirs *cursor) {
	when := "At the start"
	if n := len(d.Moves); n > 0 {
		when = fmt.Sprintf("After move %d, %s", n, describe(ours.game.Rules(), d.Moves[n-1]))
	}
	for _, part := range []struct {
		what      string
		want, got []reasoner.Term
	}{
		{"your state differs from ours", ours.facts, theirs.facts},
		{"your legal moves differ from ours", slices.Concat(ours.legal...), slices.Concat(theirs.legal...)},
	} {
		if !slices.Equal(part.want, part.got) {
			d.What = when + ", " + part.what + "."
			d.Missing, d.Extra = spell.All(ours.game.Rules(), term.Without(part.want, part.got)), spell.All(theirs.game.Rules(), term.Without(part.got, part.want))
			return
		}
	}
	if !slices.Equal(ours.goals, theirs.goals) {
		d.What, d.Missing, d.Extra = fmt.Sprintf("%s, your goals are %v and ours %v.", when, theirs.goals, ours.goals), []string{}, []string{}
	}
}
