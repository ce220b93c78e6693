package hidden

import (
	"slices"

	"throng/internal/engine"
)

// A feature is the hash of something that a role knows, and one of a net's inputs.
type feature = uint16

const featureCount = 2048

func featureOf(kind, word uint64) feature { return feature(mix(kind, word) % featureCount) }

// The kinds of feature, which keep their hashes apart.
const (
	biasKind uint64 = iota + 1
	factKind
	perceptKind
	outcomeKind
	latestKind
)

func mix(hash, word uint64) uint64 {
	hash = (hash*0xd6e8feb86659fd93 + word) * 0x9e3779b97f4a7c15
	return hash ^ hash>>32
}

// recall is what a role remembers of a match.
type recall struct {
	// hash stands for all of its moves and percepts, and so for its information set.
	hash uint64
	// features holds size distinct ones, oldest first. The last step gave the latest of them.
	features     [48]feature
	size, latest uint8
}

// lasting is how many of a match's first features are never forgotten, since they often tell of a deal.
const lasting = 6

// note takes in a step. Chose says that the role had more than one move.
func (r *recall) note(move engine.Move, chose bool, percepts []engine.Percept) {
	outcome := mix(outcomeKind, uint64(move))
	r.latest = 0
	for _, percept := range percepts {
		outcome = mix(outcome, uint64(percept))
		r.add(featureOf(perceptKind, uint64(percept)))
	}
	if chose {
		r.add(featureOf(outcomeKind, outcome))
	}
	r.hash = mix(r.hash, outcome)
}

func (r *recall) add(f feature) {
	held := r.features[:r.size]
	if i := slices.Index(held, f); i >= 0 {
		held = slices.Delete(held, i, i+1)
	} else if len(held) == len(r.features) {
		held = slices.Delete(held, lasting, lasting+1)
	}
	r.size = uint8(len(append(held, f)))
	r.latest = min(r.latest+1, r.size)
}
