package split

import (
	"context"
	"slices"

	"throng/internal/circuit"
	"throng/internal/engine"
	"throng/player/internal/ternary"
)

// A part is one board's share of the whole game's circuit.
type part struct {
	network *circuit.Network
	// own holds the facts that choices were seen to decide on this board. Those in kept can change, and include them.
	own, kept factSet
	// start is where play on the board begins. The facts that are not kept are as in held, which is
	// a step later, when what is true only at first has gone. The goals read them from scoring instead.
	start, held, scoring engine.State
	// ends holds, for each sampled game, the state after the last change on this board.
	ends []engine.State
	// By role: each move's effect, the move that stands for each effect, and the effects that are passes.
	effects [][]effect
	chosen  []map[effect]int
	passes  []map[effect]bool
}

func newPart(ctx context.Context, p *Plan, own factSet) *part {
	b := &part{network: p.engine.Network(), own: own}
	earliest := sampledSteps
	for _, game := range p.games {
		end := game[len(game)-1].to
		for i, s := range slices.Backward(game) {
			if !s.changes(own) {
				if slices.Equal(end, s.to) {
					end = s.from
				}
			} else if i < earliest {
				earliest, b.start, b.held = i, s.from, s.to
			}
		}
		b.ends = append(b.ends, end)
	}
	if b.start == nil {
		return nil
	}
	for role := range b.network.Roles {
		b.effects = append(b.effects, effects(b.network, role, own))
		b.chosen, b.passes = append(b.chosen, map[effect]int{}), append(b.passes, map[effect]bool{})
	}
	b.findPasses(slices.Concat(p.games...))
	b.keep(ctx, p.boards)
	return b
}

// findPasses marks the moves that have left the board alone, unless they have also changed it with nothing else to blame.
func (b *part) findPasses(steps []step) {
	for _, changed := range []bool{false, true} {
		for _, s := range steps {
			quiet := true
			for role, move := range s.joint {
				quiet = quiet && b.isPass(role, move)
			}
			for role, move := range s.joint {
				if s.changes(b.own) == changed && (quiet || !changed) {
					b.passes[role][b.effects[role][move]] = !changed
				}
			}
		}
	}
}

func (b *part) isPass(role int, move engine.Move) bool { return b.passes[role][b.effects[role][move]] }

// keep finds the facts that can change while the other boards stand still, such as the
// turn, and for each effect a move that can then be legal.
func (b *part) keep(ctx context.Context, boards []factSet) {
	b.kept = slices.Clone(b.own)
	clock := b.network.Clock()
	for i, fact := range b.network.Facts {
		if clock[fact.Now.Node()] {
			add(b.kept, i)
		}
	}
	for grown := true; grown && ctx.Err() == nil; {
		grown = false
		folded := b.fold(b.held)
		for i, fact := range b.network.Facts {
			changes := fact.Next.Through(folded) != fact.Now.Through(folded) || has(b.start, i) != has(b.held, i)
			if changes && !has(b.kept, i) && !slices.ContainsFunc(boards, func(own factSet) bool { return has(own, i) }) {
				add(b.kept, i)
				grown = true
			}
		}
		for r, role := range b.network.Roles {
			for m, move := range role.Moves {
				if _, known := b.chosen[r][b.effects[r][m]]; !known && move.Legal.Through(folded) != circuit.False {
					b.chosen[r][b.effects[r][m]], grown = m, true
				}
			}
		}
	}
}

// fold returns the wire or the constant that each node equals, if only the chosen
// moves are played and the facts that are not kept are as in a state.
func (b *part) fold(held engine.State) []circuit.Wire {
	folded := make([]circuit.Wire, len(b.network.Nodes))
	for i, fact := range b.network.Facts {
		if has(b.kept, i) {
			folded[fact.Now.Node()] = fact.Now
		} else if has(held, i) {
			folded[fact.Now.Node()] = circuit.True
		}
	}
	for r, role := range b.network.Roles {
		for _, m := range b.chosen[r] {
			folded[role.Moves[m].Does.Node()] = role.Moves[m].Does
		}
	}
	ternary.Fold(b.network, folded)
	return folded
}

// findScoring holds the other boards as they start or as they end in one of some states, whichever
// makes the goals depend most on this board. It reports whether they do at all.
func (b *part) findScoring(e engine.Engine, ends []engine.State, solved engine.State) bool {
	batch, widest, results := e.NewBatch(0), 0.0, b.ends
	if solved != nil {
		ends, results = append([]engine.State{solved}, ends...), append([]engine.State{solved}, results[1:]...)
	}
	for _, held := range append([]engine.State{b.held}, ends...) {
		var played, unplayed []engine.State
		for _, end := range results {
			state := splice(b.kept, end, held)
			played, unplayed = append(played, state), append(unplayed, splice(b.own, b.start, state))
		}
		without, goals, spread := goalsAt(e, batch, unplayed), goalsAt(e, batch, played), 0.0
		if slices.EqualFunc(without, goals, slices.Equal) {
			continue // they may yet vary, as with whose turn it is
		}
		for _, own := range goals {
			var sound []float64
			for lane, goal := range own {
				if batch.GoalFaults(lane) == 0 {
					sound = append(sound, goal)
				}
			}
			spread += covariance(sound, sound)
		}
		if spread > widest {
			widest, b.scoring = spread, held
		}
	}
	return widest > 0
}
