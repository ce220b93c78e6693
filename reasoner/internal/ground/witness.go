package ground

import (
	"math/bits"
	"slices"

	"throng/internal/term"
	"throng/reasoner/internal/budget"
	"throng/reasoner/internal/gdl"
	"throng/reasoner/internal/prover"
)

// A witness of an atom is a least set of facts that makes it hold. A monotone atom holds
// wherever one of its witnesses does. So if the sheet's own rules derive the atom from each
// witness that looser rules give it, the two agree in every state.

// maxWitnesses bounds those that the prover is asked about.
const maxWitnesses = 20_000

// witnessed reports whether that is so of every row of these relations.
func (g *grounder) witnessed(limits budget.Limits, sheet *gdl.Program, doubtful []gdl.Relation) bool {
	reference, err := prover.New(limits.Context, sheet, limits.Memory/4)
	if err != nil {
		return false
	}
	g.LimitSteps(g.Steps() + maxSearch)
	rulesOf, asked := make([][]int, g.program.Atoms), 0
	for rule, head := range g.program.Heads {
		rulesOf[head] = append(rulesOf[head], rule)
	}
	for _, id := range doubtful {
		r := g.relations[id]
		for row := range r.rows {
			witnesses, found := g.witnesses(r.first+Atom(row), rulesOf)
			if asked += len(witnesses); !found || r.static || asked > maxWitnesses {
				return false
			}
			for _, facts := range witnesses {
				inquiry, err := reference.Inquire(limits.Context, facts)
				if err != nil {
					return false
				}
				if holds, err := inquiry.Holds(id, g.terms.texts(r.row(row))...); err != nil || !holds {
					return false
				}
			}
		}
	}
	return true
}

// factSet has a bit for each of the facts that an atom rests on.
type factSet uint64

// witnessSearch finds the witnesses of the atoms below one, smallest first, so that none is ever withdrawn.
type witnessSearch struct {
	*grounder
	facts   []term.Term
	readers map[Atom][]int
	found   map[Atom][]factSet
	// offers lists by size the sets that may be witnesses.
	offers [65][]offer
}

type offer struct {
	atom  Atom
	facts factSet
}

// witnesses fails if the atom rests on over 64 facts, or has too many witnesses. It ignores the signs of
// literals: relax has seen to it that only static atoms are negated, and those are folded away.
func (g *grounder) witnesses(atom Atom, rulesOf [][]int) (all [][]term.Term, found bool) {
	s := witnessSearch{grounder: g, readers: map[Atom][]int{}, found: map[Atom][]factSet{}}
	if s.start(atom, rulesOf); len(s.facts) > 64 {
		return nil, false
	}
	for size := range s.offers {
		for i := 0; i < len(s.offers[size]) && s.Err() == nil; i++ {
			s.consider(s.offers[size][i])
		}
	}
	for _, set := range s.found[atom] {
		var facts []term.Term
		for ; set != 0; set &= set - 1 {
			facts = append(facts, s.facts[bits.TrailingZeros64(uint64(set))])
		}
		all = append(all, facts)
	}
	return all, s.Err() == nil
}

// start offers each fact below an atom as its own witness, and the empty set for a rule without conditions.
func (s *witnessSearch) start(top Atom, rulesOf [][]int) {
	state := s.relations[gdl.True]
	for todo := []Atom{top}; len(todo) > 0; todo = todo[1:] {
		if row := int(todo[0] - state.first); row >= 0 && row < state.rows {
			s.offer(todo[0], 1<<len(s.facts))
			s.facts = append(s.facts, s.terms.text(state.row(row)[0]))
		}
		for _, rule := range rulesOf[todo[0]] {
			for _, l := range s.program.Body(rule) {
				if s.readers[l.Atom()] == nil && l.Atom() != top {
					todo = append(todo, l.Atom())
				}
				s.readers[l.Atom()] = append(s.readers[l.Atom()], rule)
			}
			s.combine(rule, s.program.Body(rule), offer{})
		}
	}
}

func (s *witnessSearch) offer(atom Atom, facts factSet) {
	size := bits.OnesCount64(uint64(facts))
	s.offers[size] = append(s.offers[size], offer{atom, facts})
	s.Take(16)
}

func (s *witnessSearch) consider(o offer) {
	if s.Work(1+len(s.found[o.atom])/16) && !slices.ContainsFunc(s.found[o.atom], func(old factSet) bool { return old&^o.facts == 0 }) {
		s.found[o.atom] = append(s.found[o.atom], o.facts)
		for _, rule := range s.readers[o.atom] {
			s.combine(rule, s.program.Body(rule), o)
		}
	}
}

// combine offers a rule's head each union of an atom's new witness with one of every other atom of the body.
func (s *witnessSearch) combine(rule int, body []Literal, latest offer) {
	switch {
	case !s.Work(1):
	case len(body) == 0:
		s.offer(s.program.Heads[rule], latest.facts)
	case body[0].Atom() == latest.atom:
		s.combine(rule, body[1:], latest)
	default:
		for _, facts := range s.found[body[0].Atom()] {
			s.combine(rule, body[1:], offer{latest.atom, latest.facts | facts})
		}
	}
}
