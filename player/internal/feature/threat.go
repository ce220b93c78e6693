package feature

import (
	"context"
	"fmt"
	"maps"

	"throng/internal/circuit"
	"throng/internal/term"
)

const (
	// maxGoalNodes bounds the circuit of a goal whose threats are derived. Theirs is several times as large.
	maxGoalNodes = 5000
	// maxStepNodes likewise bounds the network in which they are followed back to the moves.
	maxStepNodes = 15_000
	// maxDensity is the share of its inputs that a family of threats may have true, on average.
	maxDensity = 0.125
	// minSetupSquares is the size of a board on which exploring no longer finds the answer to a double threat.
	minSetupSquares = 60
)

// threats has an input for each fact that would by itself give a role its highest goal, while its square
// is free, and on a large board one for each that would make such a threat. Another says that a role can win at once.
func (d *designer) threats(ctx context.Context) (families []family) {
	var winners []term.Term
	var found []map[circuit.Wire]circuit.Wire
	pieces := map[circuit.Wire]bool{}
	for _, role := range d.network.Roles {
		if last := len(role.Goals) - 1; last > 0 && !role.Chance && ctx.Err() == nil && d.isSudden(role.Goals[last].Holds) {
			winners, found = append(winners, role.Name), append(found, d.completing(wanting(role.Goals[last].Holds)))
			for w := range found[len(found)-1] {
				pieces[w] = true
			}
		}
	}
	for i, winner := range winners {
		if ctx.Err() != nil {
			return nil
		}
		if families = append(families, d.winsAtOnce(winner, found[i])); d.forRoom {
			continue // the last free square is taken long after the game is decided
		}
		threats, union := d.whileFree("?threat", winner, found[i], pieces)
		if families = append(families, threats); len(threats) >= minSetupSquares {
			makes := d.completing(wanting(union))
			maps.DeleteFunc(makes, func(fact, _ circuit.Wire) bool { return found[i][fact] == circuit.False })
			setups, _ := d.whileFree("?setup", winner, makes, pieces)
			families = append(families, setups)
		}
	}
	return families
}

func wanting(w circuit.Wire) map[circuit.Wire][]circuit.Wire {
	return map[circuit.Wire][]circuit.Wire{w: {circuit.True}}
}

// whileFree has an input for each fact's wire in completes, if none of the pieces is on its square, and also
// returns their union. It has none if they are true too often to be threats, or only once the game is over.
func (d *designer) whileFree(kind string, winner term.Term, completes map[circuit.Wire]circuit.Wire, pieces map[circuit.Wire]bool) (f family, union circuit.Wire) {
	var all []circuit.Wire
	ones := 0
	for _, fact := range d.facts {
		if w := completes[fact.wire]; w.Node() != 0 {
			needs := []circuit.Wire{w, fact.wire.Not()}
			for _, rival := range d.rivals[fact.wire] {
				if pieces[rival] {
					needs = append(needs, rival.Not())
				}
			}
			w = d.and(needs...)
			f, all = append(f, input{term.New(kind, winner, fact.name), w, fmt.Sprint(kind, " ", winner, " ", fact.class)}), append(all, w)
			ones += d.of(w).and(beforeSteps).count()
		}
	}
	if ones == 0 || float64(ones) > maxDensity*pairs*float64(len(f)) {
		return nil, circuit.False
	}
	return f, d.or(all...)
}

// isSudden reports whether a goal is small, and hardly holds before the end, unlike one for being ahead.
func (d *designer) isSudden(goal circuit.Wire) bool {
	return d.size(goal) <= maxGoalNodes && d.of(goal).and(beforeSteps).count() < pairs/50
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
			w := alone(winning[move.Does])
			if wins = append(wins, d.and(move.Legal, w)); w != circuit.False && role.Name == winner {
				d.winning[move.Does] = w
			}
		}
		if w := d.or(wins...); w != circuit.False {
			f = append(f, input{term.New("?wins", winner, role.Name), w, ""})
		}
	}
	return f
}
