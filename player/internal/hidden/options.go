package hidden

import (
	"slices"

	"throng/internal/engine"
)

// options is the moves that a role may have made in a state.
type options struct {
	list []option
	// chose says that it had more than one legal move.
	chose bool
}

type option struct {
	move engine.Move
	likelihood
	// echoes counts the move's symbols that are also in the percepts.
	echoes int
}

// manyMoves is the number above which there may be no time to try them all.
const manyMoves = 64

// options lists each role's options in a lane, given what the observer then learnt.
func (w *worker) options(lane, observer int, o *observation) []options {
	all := make([]options, w.roles)
	if w.batch.Terminal(lane) {
		return all
	}
	for role := range all {
		legal := w.legal(lane, role)
		if all[role].chose = len(legal) > 1; role == observer && slices.Contains(legal, o.move) {
			all[role].list = []option{{move: o.move, likelihood: likelihood{1, 1}}}
			continue
		}
		all[role].list = make([]option, len(legal))
		for i, l := range w.likelihoods(lane, role, observer) {
			all[role].list[i] = option{move: legal[i], likelihood: l}
		}
		if len(legal) > manyMoves {
			w.echoesFirst(all[role].list, role, o)
		}
	}
	return all
}

// echoesFirst shuffles options and then puts the most promising first. A percept
// often repeats the arguments of the move that caused it, as (hand 3 5) does (deal 3 5).
func (w *worker) echoesFirst(list []option, role int, o *observation) {
	w.random.Shuffle(len(list), func(i, j int) { list[i], list[j] = list[j], list[i] })
	if len(o.symbols) == 0 {
		return
	}
	for i := range list {
		for _, symbol := range symbols(w.engine.Term(role, list[i].move)) {
			if slices.Contains(o.symbols, symbol) {
				list[i].echoes++
			}
		}
	}
	slices.SortFunc(list, func(a, b option) int { return b.echoes - a.echoes })
}
