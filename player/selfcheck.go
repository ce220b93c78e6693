package player

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"throng/internal/engine"
	"throng/internal/term"
	"throng/player/internal/insight"
	"throng/reasoner"
)

// The self-check replays this many playouts, or fewer once it has seen this many steps.
const (
	checkedPlayouts = 4
	checkedSteps    = 150
)

// difference says where a compiled game departs from the prover.
type difference struct {
	moves [][]reasoner.Term // from the initial state
	what  string
}

func (d *difference) Error() string { return fmt.Sprintf("%s after %d steps", d.what, len(d.moves)) }

// selfCheck replays some of a compiled game's playouts, step by step, on itself
// and on the prover. It finds nothing if the context ends or the prover fails first.
func selfCheck(ctx context.Context, compiled, reference *reasoner.Game, seed uint64) *difference {
	e := engine.Of(compiled)
	roles := len(e.Roles())
	playouts := e.NewBatch(seed)
	playouts.Watch(ctx)
	count := min(checkedPlayouts, playouts.Lanes())
	playouts.Load(slices.Repeat([]engine.State{e.Initial()}, count))
	if playouts.Playout(engine.Run{Lines: true}); playouts.Err() != nil {
		return nil
	}
	for lane, steps := 0, 0; lane < count && steps < checkedSteps; lane++ {
		line := insight.Line(e, slices.Collect(slices.Chunk(playouts.Line(lane, nil), roles)))
		var scores []int
		for role := range roles {
			scores = append(scores, playouts.Score(lane, role))
		}
		fast := newPosition(compiled, seed)
		if what := compareLine(ctx, fast, newPosition(reference, seed), line, scores); what != "" {
			return &difference{line[:fast.step], what}
		}
		steps += len(line)
	}
	return nil
}

// compareLine describes the first difference along a playout, and leaves fast standing there.
func compareLine(ctx context.Context, fast, slow *position, line [][]reasoner.Term, scores []int) string {
	for fast.step < 4*checkedSteps {
		var joint []reasoner.Term
		if fast.step < len(line) {
			joint = line[fast.step]
		}
		got, fastErr := fast.describe(ctx, joint)
		for role, move := range joint {
			if at := firstLegal + role; at < len(got) && !slices.Contains(got[at].items, move) {
				return fmt.Sprintf("the playout's %.80s is not legal", move)
			}
		}
		want, slowErr := slow.describe(ctx, joint)
		if fastErr != nil {
			break
		}
		for i := range min(len(got), len(want)) {
			if !slices.Equal(got[i].items, want[i].items) {
				return fmt.Sprintf("%s: %.300s only when compiled, %.300s only on the prover", got[i].name,
					fmt.Sprint(term.Without(got[i].items, want[i].items)), fmt.Sprint(term.Without(want[i].items, got[i].items)))
			}
		}
		if joint == nil {
			if goals, err := slow.game.Goals(ctx, slow.state); err == nil && !slices.Equal(goals, scores) {
				return fmt.Sprintf("the playout scored %v, but the prover %v", scores, goals)
			}
			break
		}
		if played := line[:fast.step+1]; slowErr != nil || errors.Join(slow.replay(ctx, played), fast.replay(ctx, played)) != nil {
			break
		}
	}
	return ""
}

// An aspect is one sorted answer about a position.
type aspect struct {
	name  string
	items []reasoner.Term
}

// firstLegal is the place of the first role's legal moves among a position's aspects.
const firstLegal = 2

// describe returns what the rules say of the position and the joint move, or of the
// goals if there is none. After an error it returns the answers before that.
func (p *position) describe(ctx context.Context, joint []reasoner.Term) ([]aspect, error) {
	aspects := []aspect{{"facts", p.game.Facts(p.state)}}
	add := func(name string, value any) {
		aspects = append(aspects, aspect{name, []reasoner.Term{reasoner.Term(fmt.Sprint(value))}})
	}
	over, err := p.game.Terminal(ctx, p.state)
	if err != nil {
		return aspects, err
	}
	add("terminal", over)
	for role, name := range p.game.Roles() {
		legal, err := p.game.Legal(ctx, p.state, role)
		if err != nil {
			return aspects, err
		}
		aspects = append(aspects, aspect{"legal moves of " + string(name), legal})
	}
	if joint == nil {
		goals, err := p.game.Goals(ctx, p.state)
		if err == nil {
			add("goals", goals)
		}
		return aspects, err
	}
	if !p.game.Rules().Hidden() {
		return aspects, nil
	}
	percepts, err := p.game.Percepts(ctx, p.state, joint)
	for role, seen := range percepts {
		aspects = append(aspects, aspect{"percepts of " + string(p.game.Roles()[role]), seen})
	}
	return aspects, err
}
