package player

import (
	"context"
	"fmt"
	"slices"

	"throng/internal/engine"
	"throng/internal/term"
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
	fast, slow := newPosition(compiled, seed), newPosition(reference, seed)
	steps := 0
	for lane := 0; lane < count && steps < checkedSteps; lane++ {
		var line [][]reasoner.Term
		for joint := range slices.Chunk(playouts.Line(lane, nil), roles) {
			line = append(line, fast.jointTerms(joint))
		}
		var scores []int
		for role := range roles {
			scores = append(scores, playouts.Score(lane, role))
		}
		if what := compareLine(ctx, fast, slow, line, scores); what != "" {
			return &difference{line[:fast.step], what}
		}
		steps += len(line)
	}
	return nil
}

// compareLine describes the first difference along a playout, and leaves fast standing there.
func compareLine(ctx context.Context, fast, slow *position, line [][]reasoner.Term, scores []int) string {
	for _, p := range []*position{fast, slow} {
		p.state, p.step = p.engine.Initial(), 0
	}
	for fast.step < 4*checkedSteps {
		last := fast.step == len(line)
		got, want := fast.describe(ctx, last), slow.describe(ctx, last)
		if fast.batch.Err() != nil || slow.batch.Err() != nil {
			break
		}
		for i := range min(len(got), len(want)) {
			if !slices.Equal(got[i].items, want[i].items) {
				return fmt.Sprintf("%s: %.300s only when compiled, %.300s only on the prover", got[i].name,
					fmt.Sprint(term.Without(got[i].items, want[i].items)), fmt.Sprint(term.Without(want[i].items, got[i].items)))
			}
		}
		if last {
			for role, score := range scores {
				if goal := slow.batch.Goal(0, role); goal != score && slow.batch.Err() == nil {
					return fmt.Sprintf("the playout scored %d for %s, but the prover %d", score, slow.engine.Roles()[role], goal)
				}
			}
			break
		}
		for _, p := range []*position{slow, fast} {
			if _, err := p.advance(ctx, line[p.step]); err != nil {
				if _, illegal := err.(illegalMove); illegal {
					return "in the playout " + err.Error()
				}
				return ""
			}
		}
	}
	return ""
}

// An aspect is one sorted answer about a position.
type aspect struct {
	name  string
	items []reasoner.Term
}

func (p *position) describe(ctx context.Context, goals bool) []aspect {
	p.load(ctx)
	over := p.batch.Terminal(0)
	aspects := []aspect{{"facts", p.engine.Facts(p.state)}, {"terminal", []reasoner.Term{reasoner.Term(fmt.Sprint(over))}}}
	for role, name := range p.engine.Roles() {
		if !over {
			if moves := p.batch.Legal(0, role, nil); p.batch.Err() == nil {
				aspects = append(aspects, aspect{"legal moves of " + string(name), slices.Sorted(slices.Values(p.terms(role, moves)))})
			}
		}
		if goals {
			aspects = append(aspects, aspect{"goal of " + string(name), []reasoner.Term{reasoner.Term(fmt.Sprint(p.batch.Goal(0, role)))}})
		}
	}
	return aspects
}
