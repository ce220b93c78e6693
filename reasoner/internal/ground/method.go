package ground

import (
	"slices"

	"throng/reasoner/internal/gdl"
)

// Demand has a cost of its own, so grounding starts without any, and starts again
// whenever a relation turns out to be large.

const (
	// largeTable is the number of rows at which a relation, or the table of its demands, moves
	// it on to another method, unless memory is short. Smaller ones are not worth starting again for.
	largeTable = 3 << 19
	// largeChanging is that for a whole relation whose rows would all become gates.
	largeChanging = 300_000
)

// method says how a relation is grounded.
type method uint8

const (
	wholeIfSmall method = iota
	// inherited takes from a caller on demand only the arguments that it was given
	// itself. Such demands are few, and already keep out values that nobody uses.
	inherited
	// sideways takes also those that the conditions before the call have found.
	sideways
	whole
)

func (m method) onDemand() bool { return m == inherited || m == sideways }

// outgrown stops grounding, so that it can start again with another method for a relation.
type outgrown gdl.Relation

func (outgrown) Error() string { return "a relation has outgrown its method" }

// firstMethods leaves no choice for the keywords, nor for what the first state rests on.
func firstMethods(source *gdl.Program) []method {
	methods := make([]method, len(source.Relations))
	for id, needed := range neededBy(source, gdl.Init) {
		if needed || id <= int(gdl.Sees) {
			methods[id] = whole
		}
	}
	return methods
}

// changeMethod moves a large relation on. Its callers must go on demand too, or
// they would ask for all of it. Whatever else changes in play inherits their demands.
func changeMethod(source *gdl.Program, methods []method, large gdl.Relation) {
	methods[large] = max(methods[large]+1, sideways)
	leadsToLarge := func(r gdl.Rule) bool {
		return slices.ContainsFunc(r.Body, func(l gdl.Literal) bool { return methods[l.Relation] == sideways })
	}
	for _, stratum := range source.Strata {
		calls := slices.ContainsFunc(stratum.Relations, func(id gdl.Relation) bool {
			return slices.ContainsFunc(source.Relations[id].Rules, leadsToLarge)
		})
		for _, id := range stratum.Relations {
			if calls {
				methods[id] = max(methods[id], sideways)
			} else if source.Relations[id].Depends != gdl.Static {
				methods[id] = max(methods[id], inherited)
			}
		}
	}
}
