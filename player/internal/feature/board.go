package feature

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"throng/internal/circuit"
	"throng/internal/term"
)

// maxBookkeeping is the most facts that a relation may have, if no move's legality reads it, and
// still be inputs. A larger one holds working, such as the group that each stone belongs to.
const maxBookkeeping = 1024

// board is what the terms and the samples show of the facts.
type board struct {
	// facts has those that are inputs.
	facts []input
	// rivals has, for a fact's wire, those of all that can stand on its square.
	rivals map[circuit.Wire][]circuit.Wire
	// coordinates has a fact's arguments, less the one in which it differs from its rivals.
	coordinates map[circuit.Wire][]term.Term
	// squares holds their coordinates, and the first few arguments of each fact that stands on one.
	squares map[string]bool
}

// symbols flattens a term.
func symbols(t term.Term) []term.Term {
	list := []term.Term{term.Term(t.Name())}
	for _, arg := range t.Args() {
		list = append(list, symbols(arg)...)
	}
	return list
}

// byRelation groups facts or moves by their name and their number of symbols.
func byRelation[T any](items []T, termOf func(T) term.Term) (groups [][]T) {
	found := map[string][]T{}
	for _, item := range items {
		words := symbols(termOf(item))
		relation := fmt.Sprint(words[0], " ", len(words))
		found[relation] = append(found[relation], item)
	}
	for _, relation := range slices.Sorted(maps.Keys(found)) {
		groups = append(groups, found[relation])
	}
	return groups
}

func (d *designer) findBoard(ctx context.Context) {
	d.board = board{rivals: map[circuit.Wire][]circuit.Wire{}, coordinates: map[circuit.Wire][]term.Term{}, squares: map[string]bool{}}
	relevant, forLegality := d.network.Relevant(true), circuit.Support(d.nodes, d.allLegality())
	facts := slices.DeleteFunc(slices.Clone(d.network.Facts), func(f circuit.Fact) bool { return !relevant[f.Now.Node()] })
	for _, relation := range byRelation(facts, func(f circuit.Fact) term.Term { return f.Term }) {
		if ctx.Err() != nil || len(relation) > maxBookkeeping && !slices.ContainsFunc(relation, func(f circuit.Fact) bool { return forLegality[f.Now.Node()] }) {
			continue
		}
		squares, at := d.squaresOf(relation)
		for _, fact := range relation {
			words := symbols(fact.Term)
			for end := 2; end < len(words) && squares != nil; end++ {
				d.squares[fmt.Sprint(words[1:end])] = true
			}
			d.facts = append(d.facts, input{fact.Term, fact.Now, string(words[0] + " " + words[at])})
			d.coordinates[fact.Now] = slices.Delete(words, at, at+1)[min(at, 1):]
		}
		for square, wires := range squares {
			d.squares[square] = true
			for _, w := range wires {
				d.rivals[w] = wires
			}
		}
	}
}

func (d *designer) allLegality() (wires []circuit.Wire) {
	for _, role := range d.network.Roles {
		wires = append(wires, legality(role.Moves)...)
	}
	return wires
}

func legality(moves []circuit.Move) (wires []circuit.Wire) {
	for _, move := range moves {
		wires = append(wires, move.Legal)
	}
	return wires
}

// squaresOf groups a relation's facts by all arguments but one, in which they exclude each other as pieces do.
func (d *designer) squaresOf(relation []circuit.Fact) (best map[string][]circuit.Wire, place int) {
	for at := 1; at < len(symbols(relation[0].Term)); at++ {
		squares, taken, exclusive := map[string][]circuit.Wire{}, map[string]column{}, true
		for _, fact := range relation {
			square, holds := fmt.Sprint(slices.Delete(symbols(fact.Term), at, at+1)[1:]), d.of(fact.Now)
			exclusive = exclusive && holds.and(taken[square]) == column{}
			squares[square], taken[square] = append(squares[square], fact.Now), holds.or(taken[square])
		}
		if exclusive && len(squares) < len(relation) && len(squares) >= len(best) {
			best, place = squares, at
		}
	}
	return best, place
}
