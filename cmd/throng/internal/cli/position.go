package cli

import (
	"context"
	"slices"
	"strings"

	"throng/cmd/throng/internal/spell"
	"throng/protocol"
	"throng/reasoner"
)

// position is where a command studies a game from.
type position struct {
	game  *reasoner.Game
	state reasoner.State
	// steps holds the joint moves that led there, with any percepts.
	steps []protocol.Step
	// waits lists the moves that a role has had to make while another had a choice.
	waits []reasoner.Term
}

func (p *position) legalMoves(ctx context.Context) (t legalMoves, err error) {
	t = legalMoves{p.game.Rules(), make([][]reasoner.Term, len(p.game.Roles()))}
	for role := 0; role < len(t.legal) && err == nil; role++ {
		t.legal[role], err = p.game.Legal(ctx, p.state, role)
	}
	return t, err
}

func (p *position) advance(ctx context.Context, t legalMoves, joint []reasoner.Term) (err error) {
	anyChoice := slices.ContainsFunc(t.legal, func(moves []reasoner.Term) bool { return len(moves) > 1 })
	for _, moves := range t.legal {
		if anyChoice && len(moves) == 1 && !slices.Contains(p.waits, moves[0]) {
			p.waits = append(slices.Clip(p.waits), moves[0])
		}
	}
	step := protocol.Step{Moves: joint}
	if t.rules.Hidden() {
		if step.Percepts, err = p.game.Percepts(ctx, p.state, joint); err != nil {
			return err
		}
	}
	p.state, err = p.game.Next(ctx, p.state, joint)
	p.steps = append(p.steps, step)
	return err
}

// last returns the joint move that led here, or nil.
func (p *position) last() []reasoner.Term {
	if len(p.steps) == 0 {
		return nil
	}
	return p.steps[len(p.steps)-1].Moves
}

// formatLine writes joint moves played from here as --moves reads them: the move of
// the one role that chooses or does not wait by itself, and any other step as a list.
func (p position) formatLine(line [][]reasoner.Term) string {
	p.steps = nil
	var steps []string
	for _, joint := range line {
		t, err := p.legalMoves(context.Background())
		if err != nil || p.advance(context.Background(), t, joint) != nil {
			break
		}
		var chosen, active []reasoner.Term
		for role, move := range joint {
			if len(t.legal[role]) > 1 {
				chosen = append(chosen, move)
			} else if !slices.Contains(p.waits, move) {
				active = append(active, move)
			}
		}
		if chosen == nil {
			chosen = active
		}
		if len(chosen) == 1 {
			steps = append(steps, t.rules.Format(chosen[0]))
		} else {
			steps = append(steps, "("+strings.Join(spell.All(t.rules, joint), " ")+")")
		}
	}
	return strings.Join(steps, " ")
}

func formatJoints(rules *reasoner.Rules, line [][]reasoner.Term) [][]string {
	texts := [][]string{}
	for _, joint := range line {
		texts = append(texts, spell.All(rules, joint))
	}
	return texts
}
