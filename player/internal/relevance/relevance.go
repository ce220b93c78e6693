// Package relevance finds the facts and moves of a game that a search can ignore.
package relevance

import (
	"context"
	"slices"

	"throng/internal/circuit"
	"throng/internal/engine"
	"throng/player/internal/sample"
	"throng/player/internal/ternary"
)

// Up to sampledGames of sampledSteps show whether idle moves run out.
const sampledGames, sampledSteps = 64, 200

// Analysis says what matters in a game. The zero value ignores nothing.
type Analysis struct {
	// Facts is a mask for states: two that are equal under it have the same future. It is nil if all facts count.
	Facts engine.State
	// Assumed says that idle moves are alike only while they do not run out, which
	// sampled games suggest but do not prove.
	Assumed bool
	// idle marks, by role, the moves that do nothing for the end or the goals. It is nil if there is nothing to thin.
	idle [][]bool
	// still says that nothing that matters changes, not even the turn, if all roles are idle.
	still bool
}

// Of analyses a game.
func Of(e engine.Engine) *Analysis {
	network := e.Network()
	if network == nil {
		return &Analysis{}
	}
	relevant := network.Relevant(true)
	a := &Analysis{idle: idleMoves(network, relevant)}
	if slices.Contains(relevant[1:1+len(network.Facts)], false) {
		a.Facts = make(engine.State, len(e.Initial()))
		for i, fact := range network.Facts {
			if relevant[fact.Now.Node()] {
				a.Facts[i/64] |= 1 << (i % 64)
			}
		}
	}
	narrow := network.Relevant(false)
	switch more := idleMoves(network, narrow); {
	case more == nil:
	case standsStill(network, narrow):
		a.idle, a.still = more, true
	case !slices.EqualFunc(more, a.idle, slices.Equal) && neverRunOut(e, more):
		a.idle, a.Assumed = more, true
	}
	return a
}

// idleMoves returns nil unless a role has several.
func idleMoves(network *circuit.Network, relevant []bool) (byRole [][]bool) {
	several := false
	for _, role := range network.Roles {
		idle, seen := make([]bool, len(role.Moves)), false
		for m, move := range role.Moves {
			idle[m] = !relevant[move.Does.Node()]
			several, seen = several || seen && idle[m], seen || idle[m]
		}
		byRole = append(byRole, idle)
	}
	if !several {
		return nil
	}
	return byRole
}

// standsStill reports whether each relevant fact's next value folds to the fact itself when no relevant move is played.
func standsStill(network *circuit.Network, relevant []bool) bool {
	folded := make([]circuit.Wire, len(network.Nodes))
	for _, fact := range network.Facts {
		folded[fact.Now.Node()] = fact.Now
	}
	ternary.Fold(network, folded)
	return !slices.ContainsFunc(network.Facts, func(f circuit.Fact) bool { return relevant[f.Now.Node()] && f.Next.Through(folded) != f.Now })
}

// neverRunOut reports whether, in random games, every role always has an idle move.
func neverRunOut(e engine.Engine, idle [][]bool) bool {
	batch, states := e.NewBatch(0), []engine.State{e.Initial()}
	for _, s := range slices.Concat(sample.Games(context.Background(), e, sampledGames, sampledSteps)...) {
		if !s.Ends {
			states = append(states, s.To)
		}
	}
	var legal []engine.Move
	for states := range slices.Chunk(states, batch.Lanes()) {
		batch.Load(states)
		for lane := range states {
			for role, marks := range idle {
				if legal = batch.Legal(lane, role, legal[:0]); !slices.ContainsFunc(legal, func(m engine.Move) bool { return marks[m] }) {
					return false
				}
			}
		}
	}
	return true
}

// Contested reports whether a position shows that it is only assumed that wasted steps
// do not matter: two roles have moves that count, so one may need an idle move to wait.
// The roles' legal moves follow one another, and counts says how many each has.
func (a *Analysis) Contested(legal []engine.Move, counts []int) bool {
	if !a.still {
		return false
	}
	active := 0
	for role, count := range counts {
		if a.active(role, legal[:count]) {
			active++
		}
		legal = legal[count:]
	}
	return active > 1
}

func (a *Analysis) active(role int, legal []engine.Move) bool {
	return slices.ContainsFunc(legal, func(m engine.Move) bool { return !a.idle[role][m] })
}

// ThinAlone removes in place all of a role's idle moves but the first, where that is sound whatever the others play.
func (a *Analysis) ThinAlone(role int, legal []engine.Move) []engine.Move {
	if a.still || a.Assumed {
		return legal
	}
	return a.Thin(role, legal, nil)
}

// Thin removes the mover's needless moves in place: all idle ones but the first, and
// that too if it only wastes a step. The other roles play their moves of joint.
func (a *Analysis) Thin(mover int, legal, joint []engine.Move) []engine.Move {
	if a.idle == nil {
		return legal
	}
	idle := a.idle[mover]
	needless := a.still && a.active(mover, legal)
	for role, move := range joint {
		needless = needless && (role == mover || a.idle[role][move])
	}
	if a.still && !needless {
		return legal // whether they run out may matter
	}
	return slices.DeleteFunc(legal, func(m engine.Move) bool {
		spare := needless && idle[m]
		needless = needless || idle[m]
		return spare
	})
}
