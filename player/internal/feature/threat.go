package feature

import (
	"fmt"
	"slices"

	"throng/internal/circuit"
	"throng/internal/term"
)

// maxGoalNodes bounds the circuit of a goal whose threats are derived. Theirs is several times as large.
const maxGoalNodes = 5000

// maxStepNodes likewise bounds the network in which they are followed back to the moves.
const maxStepNodes = 15_000

// threats has an input for each fact that would by itself give a role its highest goal, while its
// square is free. Another says, for each role, that it has a move to make such a fact true.
func (d *designer) threats() (families []family) {
	var winners []term.Term
	var found []map[circuit.Wire]circuit.Wire
	pieces := map[circuit.Wire]bool{}
	for _, role := range d.network.Roles {
		if last := len(role.Goals) - 1; last > 0 && !role.Chance && d.isSudden(role.Goals[last].Holds) {
			completes := d.completing(map[circuit.Wire][]circuit.Wire{role.Goals[last].Holds: {circuit.True}})
			winners, found = append(winners, role.Name), append(found, completes)
			for w := range completes {
				pieces[w] = true
			}
		}
	}
	for i, completes := range found {
		var f family
		for _, fact := range d.facts {
			if w := completes[fact.wire]; w.Node() != 0 {
				needs := []circuit.Wire{w, fact.wire.Not()}
				for _, rival := range d.rivals[fact.wire] {
					if pieces[rival] {
						needs = append(needs, rival.Not())
					}
				}
				f = append(f, input{term.New("?threat", winners[i], fact.name), d.and(needs...), fmt.Sprint("?threat ", i, fact.class)})
			}
		}
		families = append(families, f, d.winsAtOnce(winners[i], completes))
	}
	return families
}

// isSudden reports whether a goal is small, and hardly holds before the end, unlike one for being ahead.
func (d *designer) isSudden(goal circuit.Wire) bool {
	nodes := slices.DeleteFunc(circuit.Support(d.nodes, []circuit.Wire{goal}), func(needed bool) bool { return !needed })
	return len(nodes) <= maxGoalNodes && d.of(goal).and(beforeSteps).count() < pairs/50
}

// winsAtOnce follows the completing facts back through the rules for next, to the moves.
func (d *designer) winsAtOnce(winner term.Term, completes map[circuit.Wire]circuit.Wire) (f family) {
	if len(d.network.Nodes) > maxStepNodes {
		return nil
	}
	wanted := map[circuit.Wire][]circuit.Wire{}
	for _, fact := range d.network.Facts {
		if w, ok := completes[fact.Now]; ok {
			wanted[fact.Next] = append(wanted[fact.Next], d.and(w, fact.Now.Not()))
		}
	}
	var noMoves []circuit.Wire
	for _, role := range d.network.Roles {
		for _, move := range role.Moves {
			noMoves = append(noMoves, move.Does.Not())
		}
	}
	winning, alone := d.completing(wanted), d.supposing(noMoves)
	for _, role := range d.network.Roles {
		var wins []circuit.Wire
		for _, move := range role.Moves {
			wins = append(wins, d.and(move.Legal, alone(winning[move.Does])))
		}
		if w := d.or(wins...); w != circuit.False {
			f = append(f, input{term.New("?wins", winner, role.Name), w, ""})
		}
	}
	return f
}
